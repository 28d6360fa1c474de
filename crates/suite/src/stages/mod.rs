//! One suite for each stage. A stage may use the ones before it, but no later one.

mod stage1;
pub mod stage10;
mod stage2;
mod stage3;
mod stage4;
mod stage5;
mod stage6;
mod stage7;
pub mod stage8;
mod stage9;

use crate::stage::StageSuite;

impl StageSuite {
    pub const ALL: &[&StageSuite] = &[
        &stage1::STAGE,
        &stage2::STAGE,
        &stage3::STAGE,
        &stage4::STAGE,
        &stage5::STAGE,
        &stage6::STAGE,
        &stage7::STAGE,
        &stage8::STAGE,
        &stage9::STAGE,
        &stage10::STAGE,
    ];

    pub fn find(number: u32) -> Option<&'static StageSuite> {
        StageSuite::ALL.iter().copied().find(|stage| stage.number == number)
    }
}
