//! The reference solutions. Each module is self-contained, and passes its stage
//! when it is copied over `katas/stageN/src/lib.rs`.

#![warn(missing_docs)]

pub mod stage1;
pub mod stage10;
pub mod stage11;
pub mod stage2;
pub mod stage3;
pub mod stage4;
pub mod stage5;
pub mod stage6;
pub mod stage7;
pub mod stage8;
pub mod stage9;
