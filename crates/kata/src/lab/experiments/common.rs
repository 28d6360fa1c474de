//! The stage numbers and chart columns that several experiments use.

use crate::lab::results::{Column, Unit};

pub const MODULO: u32 = 1;
pub const RING: u32 = 3;
pub const WEIGHTED: u32 = 5;
pub const MIGRATION: u32 = 7;
pub const RENDEZVOUS: u32 = 8;
pub const BOUNDED: u32 = 9;

pub const VARIATION: Column = Column("spread", "CV", Unit::Fraction);
pub const BUSIEST: Column = Column("busiest", "busiest", Unit::Ratio);
pub const VARIATION_NOTE: &str = "CV, the coefficient of variation, is the standard deviation of \
    the nodes' loads over their mean. Busiest is the peak-to-mean ratio.";
