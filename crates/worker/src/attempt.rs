//! A learner's code behind one trait, so that the rest is compiled only once.

use std::any::Any;
use std::cell::Cell;
use std::cmp::Ordering;

use crate::{Call, Move};

/// A value of the learner's type.
pub type Ring = Box<dyn Any>;

/// Executes a call on a ring from any thread, and returns a lookup's result.
pub type SharedRing<'a> = Box<dyn Fn(&Call) -> Option<String> + Sync + 'a>;

/// Declares methods that a stage may omit.
macro_rules! optional {
    ($(fn $name:ident($($argument:ty),*) -> $output:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> $output {
            panic!("this stage has no `{}`", stringify!($name))
        })*
    };
}

/// Every function of every stage. [`attempt!`](crate::attempt!) implements one stage's.
pub trait Attempt {
    optional! {
        fn position(&str) -> u32;
        fn successor(&[CountingItem], &CountingItem) -> Option<usize>;
        fn with_nodes(&[&str]) -> Ring;
        fn with_virtual_nodes(&[&str], usize) -> Option<Ring>;
        fn with_percent(&[&str], u32) -> Ring;
        fn with_weights(&[(&str, u32)]) -> Ring;
        fn add_node(&mut Ring, &str) -> ();
        fn add_weighted_node(&mut Ring, &str, u32) -> ();
        fn remove_node(&mut Ring, &str) -> ();
        fn get_node(&Ring, &str) -> Option<String>;
        fn get_nodes(&Ring, &str, usize) -> Vec<String>;
        fn migration(&Ring, &Ring) -> Vec<Move>;
        fn ownership(&Ring) -> Vec<(String, u64)>;
        fn acquire(&mut Ring, &str) -> Option<String>;
        fn release(&mut Ring, &str) -> ();
        fn load(&Ring, &str) -> usize;
    }

    /// The directory of the package that cargo compiled the attempt from.
    fn get_package_directory(&self) -> Option<&'static str>;

    fn share_ring<'a>(&self, _: &'a Ring) -> SharedRing<'a> {
        panic!("this stage has no threads")
    }
}

/// The element type for `successor`: it implements only `Ord`, and counts its comparisons.
pub struct CountingItem<'a> {
    pub(crate) value: u32,
    pub(crate) comparisons: &'a Cell<u64>,
}

impl Ord for CountingItem<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.comparisons.set(self.comparisons.get() + 1);
        self.value.cmp(&other.value)
    }
}

impl PartialOrd for CountingItem<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for CountingItem<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for CountingItem<'_> {}
