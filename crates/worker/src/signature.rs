//! Compile-time checks of the learner's signatures, with one clear error for each that is wrong.
//!
//! Each trait is implemented for the functions that can be called as the brief specifies, whatever
//! their generic parameters and lifetimes. [`attempt!`](crate::attempt!) passes every call through
//! a [`Verified`], so that after a failed check rustc has no type to report further errors about.

#![allow(clippy::unused_unit, reason = "each row of the table has a return type")]

use std::collections::BTreeMap;
use std::ops::{Deref, RangeInclusive};

use crate::CountingItem;

/// The result of a successful check.
pub struct Verified;

impl Verified {
    #[inline]
    pub fn pass<V>(self, value: V) -> V {
        value
    }
}

/// What a path resolves to if the learner's crate has no public function of that name.
#[derive(Clone, Copy)]
pub struct NoPublicFunction;

pub trait Unimplemented {}

macro_rules! define_fallbacks {
    ($($function:ident)* ; $($method:ident)*) => {
        /// A glob import of the learner's crate shadows these.
        #[allow(non_upper_case_globals)]
        pub mod fallback {
            use super::NoPublicFunction;

            $(pub const $function: NoPublicFunction = NoPublicFunction;)*

            /// A type's inherent functions take precedence over these.
            pub trait Fallback {
                $(const $method: NoPublicFunction = NoPublicFunction;)*
            }

            impl<T> Fallback for T {}
        }
    };
}

define_fallbacks! {
    position successor;
    new with_virtual_nodes add_node add_weighted_node remove_node get_node get_nodes
    acquire release load migration ownership
}

/// Defines a trait for each signature. `T` is the learner's type, and `E` another type of theirs.
/// The brackets list a method's accepted receivers.
/// `Form` is inferred, and keeps the implementations from overlapping.
macro_rules! define_signatures {
    ($($name:ident $message:literal $receivers:tt $parameters:tt -> $output:ty;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "your function is missing, is not `pub`, or has another signature",
            note = "change your code in `src`, not this file",
            // Repeated, because the first line of the error scrolls off a small terminal.
            note = $message
        )]
        pub trait $name<T, E, Form>: Sized {
            type Outcome;

            fn verify(self) -> Self::Outcome;
        }

        define_signatures!(@forms $name $receivers $parameters -> $output);
        // With only one candidate, rustc would select it and report its bound instead of `$message`.
        define_signatures!(@impl $name<()> for F, [T, E, F: Unimplemented]);
    )*};
    (@forms $name:ident [$($receiver:ty),+] $parameters:tt -> $output:ty) => {
        $(define_signatures!(@method $name $receiver, $parameters -> $output);)+
        // Only the call itself can check a method that `Deref` provides.
        define_signatures!(@impl $name<NoPublicFunction> for NoPublicFunction, [T: Deref, E]);
    };
    (@method $name:ident $receiver:ty, ($($parameter:ty),*) -> $output:ty) => {
        define_signatures!(@forms $name [] ($receiver $(, $parameter)*) -> $output);
    };
    (@forms $name:ident [] ($($parameter:ty),*) -> $output:ty) => {
        define_signatures!(
            @impl $name<fn($($parameter),*)> for F,
            ['a, T: 'a, E, F: FnOnce($($parameter),*) -> $output]
        );
    };
    (@impl $name:ident<$form:ty> for $function:ty, [$($generics:tt)*]) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $name<T, E, $form> for $function {
            type Outcome = Verified;

            fn verify(self) -> Verified {
                Verified
            }
        }
    };
}

define_signatures! {
    Position "expected `pub fn position(label: &str) -> u32`"
        [] (&'a str) -> u32;
    Successor "expected `pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize>`"
        [] (&'a [CountingItem<'a>], &'a CountingItem<'a>) -> Option<usize>;
    New "expected `pub fn new(nodes: &[&str]) -> Self`"
        [] (&'a [&'a str]) -> T;
    NewWithPercent "expected `pub fn new(nodes: &[&str], percent: u32) -> Self`"
        [] (&'a [&'a str], u32) -> T;
    NewWithWeights "expected `pub fn new(servers: &[(&str, u32)]) -> Self`"
        [] (&'a [(&'a str, u32)]) -> T;
    WithVirtualNodes
        "expected `pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self`"
        [] (&'a [&'a str], usize) -> T;
    AddNode "expected `pub fn add_node(&mut self, node: &str)`"
        [&'a mut T, &'a T] (&'a str) -> ();
    AddWeightedNode "expected `pub fn add_weighted_node(&mut self, node: &str, weight: u32)`"
        [&'a mut T, &'a T] (&'a str, u32) -> ();
    RemoveNode "expected `pub fn remove_node(&mut self, node: &str)`"
        [&'a mut T, &'a T] (&'a str) -> ();
    GetNode "expected `pub fn get_node(&self, key: &str) -> Option<&str>`"
        [&'a T] (&'a str) -> Option<&'a str>;
    GetNodes "expected `pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str>`"
        [&'a T] (&'a str, usize) -> Vec<&'a str>;
    Acquire "expected `pub fn acquire(&mut self, key: &str) -> Option<String>`"
        [&'a mut T, &'a T] (&'a str) -> Option<String>;
    Release "expected `pub fn release(&mut self, node: &str)`"
        [&'a mut T, &'a T] (&'a str) -> ();
    Load "expected `pub fn load(&self, node: &str) -> usize`"
        [&'a T] (&'a str) -> usize;
    Migration "expected `pub fn migration(&self, after: &Self) -> Vec<Move>`"
        [&'a T] (&'a T) -> Vec<E>;
    Ownership "expected `pub fn ownership(&self) -> BTreeMap<String, u64>`"
        [&'a T] () -> BTreeMap<String, u64>;
    SharedNew "expected `pub fn new() -> Self`"
        [] () -> T;
    SharedWithVirtualNodes
        "expected `pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes>`"
        [] (usize) -> Result<T, E>;
    SharedGetNode "expected `pub fn get_node(&self, key: &str) -> Option<String>`"
        [&'a T] (&'a str) -> Option<String>;
    SharedAddNode "expected `pub fn add_node(&self, node: &str)`"
        [&'a T] (&'a str) -> ();
    SharedRemoveNode "expected `pub fn remove_node(&self, node: &str)`"
        [&'a T] (&'a str) -> ();
}

/// References to the fields of the learner's `Move`.
#[diagnostic::on_unimplemented(
    message = "expected `Move` to have `range: RangeInclusive<u32>`, `from: String` and `to: String`",
    label = "a field of your `Move` has another type"
)]
pub trait MoveFields {
    fn to_move(self) -> crate::Move;
}

#[diagnostic::do_not_recommend]
impl MoveFields for (&RangeInclusive<u32>, &String, &String) {
    fn to_move(self) -> crate::Move {
        let (range, from, to) = self;
        crate::Move { start: *range.start(), end: *range.end(), from: from.clone(), to: to.clone() }
    }
}
