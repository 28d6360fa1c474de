//! The macros that implement [`Attempt`](crate::Attempt) for a learner's crate.

/// Returns a `&dyn Attempt` for a crate's type and the listed functions.
///
/// Three names stand for other forms of a function: `new_with_percent` and
/// `new_with_weights` for `new`, and `shared` for a whole API on `&self`.
#[macro_export]
macro_rules! attempt {
    ($library:ident :: $type:ident : $($function:ident),+ $(,)?) => {{
        #[allow(unused_imports)]
        use {$library as learner, $library::$type as LearnerRing};

        struct Adapter;
        impl $crate::Attempt for Adapter {
            fn get_package_directory(&self) -> Option<&'static str> {
                option_env!("CARGO_MANIFEST_DIR")
            }
            $($crate::function!($function);)+
        }
        &Adapter
    }};
}

/// One function's part of [`attempt!`].
#[doc(hidden)]
#[macro_export]
macro_rules! function {
    (position) => {
        fn position(&self, label: &str) -> u32 {
            $crate::verified!(Position, fn position)(label)
        }
    };
    (successor) => {
        fn successor(
            &self,
            sorted: &[$crate::CountingItem],
            target: &$crate::CountingItem,
        ) -> Option<usize> {
            $crate::verified!(Successor, fn successor)(sorted, target)
        }
    };
    (new) => {
        fn with_nodes(&self, nodes: &[&str]) -> $crate::Ring {
            Box::new($crate::verified!(New, Self::new)(nodes))
        }
    };
    (with_virtual_nodes) => {
        fn with_virtual_nodes(&self, nodes: &[&str], count: usize) -> Option<$crate::Ring> {
            let construct = $crate::verified!(WithVirtualNodes, Self::with_virtual_nodes);
            Some(Box::new(construct(nodes, count)))
        }
    };
    (new_with_percent) => {
        fn with_percent(&self, nodes: &[&str], percent: u32) -> $crate::Ring {
            Box::new($crate::verified!(NewWithPercent, Self::new)(nodes, percent))
        }
    };
    (new_with_weights) => {
        fn with_weights(&self, servers: &[(&str, u32)]) -> $crate::Ring {
            Box::new($crate::verified!(NewWithWeights, Self::new)(servers))
        }
    };
    (add_node) => {
        $crate::function!(@mutate AddNode add_node(node: &str));
    };
    (add_weighted_node) => {
        $crate::function!(@mutate AddWeightedNode add_weighted_node(node: &str, weight: u32));
    };
    (remove_node) => {
        $crate::function!(@mutate RemoveNode remove_node(node: &str));
    };
    (release) => {
        $crate::function!(@mutate Release release(node: &str));
    };
    (acquire) => {
        $crate::function!(@mutate Acquire acquire(key: &str) -> Option<String>);
    };
    (@mutate $signature:ident $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?) => {
        fn $name(&self, ring: &mut $crate::Ring, $($argument: $type),*) $(-> $output)? {
            let ring: &mut LearnerRing = ring.downcast_mut().expect("all rings have one type");
            $crate::verified!($signature, ring.$name).$name($($argument),*)
        }
    };
    (get_node) => {
        fn get_node(&self, ring: &$crate::Ring, key: &str) -> Option<String> {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            let owner: Option<&str> = $crate::verified!(GetNode, ring.get_node).get_node(key);
            Some(owner?.to_owned())
        }
    };
    (get_nodes) => {
        fn get_nodes(&self, ring: &$crate::Ring, key: &str, count: usize) -> Vec<String> {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            let ring = $crate::verified!(GetNodes, ring.get_nodes);
            $crate::to_owned_names(ring.get_nodes(key, count))
        }
    };
    (load) => {
        fn load(&self, ring: &$crate::Ring, node: &str) -> usize {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            $crate::verified!(Load, ring.load).load(node)
        }
    };
    (migration) => {
        fn migration(&self, before: &$crate::Ring, after: &$crate::Ring) -> Vec<$crate::Move> {
            let before: &LearnerRing = $crate::downcast_ring(before);
            let after: &LearnerRing = $crate::downcast_ring(after);
            let before = $crate::verified!(Migration<learner::Move>, before.migration);
            let learner_moves: Vec<learner::Move> = before.migration(after);
            let mut moves = Vec::new();
            for change in &learner_moves {
                let fields = (&change.range, &change.from, &change.to);
                moves.push($crate::signature::MoveFields::to_move(fields));
            }
            moves
        }
    };
    (ownership) => {
        fn ownership(&self, ring: &$crate::Ring) -> Vec<(String, u64)> {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            $crate::collect_shares($crate::verified!(Ownership, ring.ownership).ownership())
        }
    };
    (shared) => {
        fn with_nodes(&self, _: &[&str]) -> $crate::Ring {
            Box::new($crate::verified!(SharedNew, Self::new)())
        }
        fn with_virtual_nodes(&self, _: &[&str], count: usize) -> Option<$crate::Ring> {
            let construct =
                $crate::verified!(SharedWithVirtualNodes<_>, Self::with_virtual_nodes);
            let result = construct(count);
            let _error_is_debug: Option<&dyn std::fmt::Debug> = result.as_ref().err().map(|e| e as _);
            Some(Box::new(result.ok()?))
        }
        fn get_node(&self, ring: &$crate::Ring, key: &str) -> Option<String> {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            $crate::verified!(SharedGetNode, ring.get_node).get_node(key)
        }
        $crate::function!(@mutate SharedAddNode add_node(node: &str));
        $crate::function!(@mutate SharedRemoveNode remove_node(node: &str));
        fn share_ring<'a>(&self, ring: &'a $crate::Ring) -> $crate::SharedRing<'a> {
            let ring: &LearnerRing = $crate::downcast_ring(ring);
            // rustc prints each of these errors once, though the methods above check them too.
            let ring = $crate::verified!(SharedGetNode, ring.get_node);
            let ring = $crate::verified!(SharedAddNode, ring.add_node);
            let ring = $crate::verified!(SharedRemoveNode, ring.remove_node);
            let _: &(dyn Send + Sync) = ring;
            Box::new(move |call| {
                match call {
                    $crate::Call::AddNode(node) => ring.add_node(node),
                    $crate::Call::RemoveNode(node) => ring.remove_node(node),
                    $crate::Call::GetNode(key) => return ring.get_node(key),
                    _ => panic!("{call:?} cannot race"),
                }
                None
            })
        }
    };
}

/// Checks a function against a trait of [`signature`](crate::signature). Evaluates to the function
/// or, for a method, to the receiver.
#[doc(hidden)]
#[macro_export]
macro_rules! verified {
    ($signature:ident, fn $name:ident) => {{
        #[allow(unused_imports)]
        let function = {
            use $crate::signature::fallback::$name;
            {
                use learner::*;
                $name
            }
        };
        $crate::signature::$signature::<(), (), _>::verify(function).pass(function)
    }};
    ($signature:ident, $($target:tt)+) => {
        $crate::verified!($signature<()>, $($target)+)
    };
    ($signature:ident<$other:ty>, Self::$name:ident) => {{
        let function = $crate::verified!(@resolve $name);
        $crate::signature::$signature::<LearnerRing, $other, _>::verify(function).pass(function)
    }};
    ($signature:ident<$other:ty>, $receiver:ident.$name:ident) => {{
        let function = $crate::verified!(@resolve $name);
        $crate::signature::$signature::<LearnerRing, $other, _>::verify(function).pass($receiver)
    }};
    (@resolve $name:ident) => {{
        #[allow(unused_imports)]
        use $crate::signature::fallback::Fallback;
        <LearnerRing>::$name
    }};
}

#[doc(hidden)]
pub fn downcast_ring<T: 'static>(ring: &crate::Ring) -> &T {
    ring.downcast_ref().expect("all rings have one type")
}

// The conversions below are functions so that they are not compiled again on each save.

#[doc(hidden)]
pub fn to_owned_names(names: Vec<&str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}

#[doc(hidden)]
pub fn collect_shares(shares: std::collections::BTreeMap<String, u64>) -> Vec<(String, u64)> {
    shares.into_iter().collect()
}
