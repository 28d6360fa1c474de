//! Scenarios that acquire and release requests.

use judge::{ConstructorKind, create_node_names};
use worker::Call;

use crate::builder::SequenceBuilder;
use crate::checks;
use crate::keys::LETTERS;
use crate::stages::stage4::scenarios::LONG_RUN_NODES;

pub const HOT_KEY: &str = "k1";

/// In the order that a walk from [`HOT_KEY`] visits them, after a tenth of the ring without them.
const DISTANT_NODES: [&str; 3] = ["f24340791", "f14066299", "f34246866"];

/// A percent, a number of nodes, and a request whose capacity some floating-point formula gets wrong.
const ROUNDING_CASES: [(u32, usize, usize); 11] = [
    (110, 5, 50),
    (220, 5, 25),
    (210, 3, 10),
    (350, 7, 18),
    (140, 5, 25),
    (140, 7, 5),
    (120, 2, 25),
    (490, 7, 10),
    (350, 7, 2),
    (195, 3, 20),
    (100, 7, 21),
];

impl SequenceBuilder<'_> {
    pub fn build_bounded_ring(&mut self, nodes: usize, percent: u32) -> &mut Self {
        let names = if nodes <= LETTERS.len() {
            LETTERS[..nodes].iter().map(|node| node.to_string()).collect()
        } else {
            create_node_names(nodes)
        };
        self.push_call(Call::NewWithPercent(names, percent))
    }

    pub fn send_requests(&mut self, key: &str, count: usize) -> &mut Self {
        for _ in 0..count {
            self.look_up(key);
        }
        self
    }

    pub fn release_request(&mut self, node: &str) -> &mut Self {
        self.push_call(Call::Release(node.to_owned()))
    }

    /// Queries every member's load, and for that of `a` and `z` in any case.
    pub fn query_loads(&mut self) -> &mut Self {
        for node in [self.get_ring().names(), &["a".to_owned(), "z".to_owned()]].concat() {
            self.push_call(Call::Load(node));
        }
        self
    }
}

pub fn test_load_counts(builder: &mut SequenceBuilder) {
    builder
        .build_bounded_ring(3, ConstructorKind::UNBOUNDED)
        .query_loads()
        .sample_keys(9)
        .query_loads()
        .release_request("a")
        .release_request("b")
        .query_loads();
    builder
        .build_bounded_ring(2, ConstructorKind::UNBOUNDED)
        .release_request("a")
        .release_request("z")
        .query_loads()
        .sample_keys(4)
        .query_loads();
    builder
        .build_bounded_ring(0, 100)
        .look_up(HOT_KEY)
        .release_request("a")
        .query_loads()
        .add_node("a")
        .add_node("b")
        .send_requests(HOT_KEY, 4)
        .query_loads();
    builder
        .build_ring(&checks::placement::EDGE_CASE_NAMES[..8], 1)
        .sample_keys(30)
        .release_request("A")
        .release_request("a ")
        .release_request("#")
        .query_loads()
        .push_call(Call::Load("constructor".to_owned()));
    // These names are reordered or predefined as the keys of a JavaScript object.
    builder.build_ring(&["10", "2", "constructor"], 1).sample_keys(12).query_loads();
}

pub fn test_overflow(builder: &mut SequenceBuilder) {
    for (nodes, percent) in [(2, 100), (3, 100), (3, 125), (4, 150), (5, 199)] {
        builder
            .build_bounded_ring(nodes, percent)
            .send_requests(HOT_KEY, 12)
            .sample_keys(8)
            .query_loads();
    }
    // These walks cross zero, and pass many points of full nodes.
    builder.build_bounded_ring(16, 100).send_requests(checks::placement::KEY_AT_MAX, 17);
    let ring = builder.get_ring();
    let on_last_point = ring.points().last().map_or(String::new(), |last| ring.get_label(last));
    builder.send_requests(&on_last_point, 15).send_requests("k2", 16).send_requests("k3", 16);
    let pair = LONG_RUN_NODES.map(str::to_owned).to_vec();
    let key = builder.push_call(Call::NewWithPercent(pair, 100)).find_longest_run();
    builder.send_requests(&key, 2);
    for [low, high] in checks::ties::COLLIDING_PAIRS.into_iter().take(2) {
        builder.push_call(Call::NewWithPercent(
            [high, "a", "b", low].map(str::to_owned).to_vec(),
            100,
        ));
        builder.send_requests(&format!("{low}#0"), 4);
    }
}

/// The nodes below capacity are 200 points away, and the next is not the one that a shortcut would pick.
pub fn test_distant_capacity(builder: &mut SequenceBuilder) {
    let mut nodes = create_node_names(13);
    nodes.extend([DISTANT_NODES[1], DISTANT_NODES[0], DISTANT_NODES[2]].map(str::to_owned));
    builder.push_call(Call::NewWithPercent(nodes, 100)).send_requests(HOT_KEY, 16 + 13);
    builder.release_request(DISTANT_NODES[2]).send_requests(HOT_KEY, 3);
}

pub fn test_exact_capacities(builder: &mut SequenceBuilder) {
    for (percent, nodes, request) in ROUNDING_CASES {
        builder.build_bounded_ring(nodes, percent).send_requests(HOT_KEY, request);
    }
    for percent in [256 + 100, 65_536 + 100, 1 << 31, u32::MAX] {
        builder.build_bounded_ring(4, percent).send_requests(HOT_KEY, 12);
    }
    // The capacity itself is 2^31 at the 100th request, and 2^32 at the 200th.
    builder.build_bounded_ring(1, 1 << 31).send_requests(HOT_KEY, 200);
}

pub fn test_accounting(builder: &mut SequenceBuilder) {
    let changes: [fn(&mut SequenceBuilder, &str); 7] = [
        |builder, node| _ = builder.release_request(node).release_request(node),
        |builder, node| _ = builder.remove_node(node),
        |builder, node| _ = builder.remove_node(node).release_request(node).add_node(node),
        |builder, node| _ = builder.add_node(node),
        |builder, _| {
            _ = builder.release_request("z").release_request("z").remove_node("z").add_node("z")
        },
        |builder, _| _ = builder.add_node("y").release_request("y").release_request("y"),
        |builder, _| _ = builder.add_node("y").add_node("z"),
    ];
    for change in changes {
        let owner = builder
            .build_bounded_ring(3, 125)
            .send_requests(HOT_KEY, 7)
            .get_ring()
            .get_owner(HOT_KEY)
            .unwrap_or("a")
            .to_owned();
        change(builder, &owner);
        builder.query_loads().send_requests(HOT_KEY, 9).query_loads();
    }
    builder
        .push_call(Call::NewWithPercent(["a", "b", "a"].map(str::to_owned).to_vec(), 125))
        .send_requests(HOT_KEY, 9);
}
