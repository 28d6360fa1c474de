//! The learner's commands.

mod checking;
mod cli_conventions;
mod documentation;
mod handout_guards;
mod persistence;
mod snapshots;
mod stage_upgrade;
mod update;
mod upgrades;
#[cfg(unix)]
mod watching;
