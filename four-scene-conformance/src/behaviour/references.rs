//! Entities in fields.

use four_scene::world::{self, Host, HostEntity};
use four_scene::{DiagnosticKind, NodeId, SaveOptions};
use serde_json::json;

use crate::game::Game;
use crate::levels::{as_saved, file, kinds, wire_to};
use crate::samples::{Order, Squad, WIRE, Wire};
use crate::subject::Subject;

#[track_caller]
pub(super) fn target<S: Subject>(game: &Game<S>, holder: S::Entity) -> S::Entity {
    game.get::<Wire<S::Entity>>(holder).expect("the entity has its wire").to
}

pub fn references_are_mapped_at_any_depth<S: Subject>() {
    let squad = |a, b| Squad {
        captain: Some(b),
        members: vec![b, a, b],
        threats: [(a, 1), (b, 2)].into(),
        orders: vec![Order::Rest, Order::Guard { post: Some(Box::new(a)) }],
    };
    let mut game = Game::<S>::new();
    let [a, b] = ["a", "b"].map(|name| game.spawn(name));
    game.insert(a, squad(a, b));
    for save in game.saves(&SaveOptions::new().strict(true)) {
        let mut other = Game::<S>::new();
        other.churn();
        (0..5).for_each(|_| _ = other.spawn_transient("busy"));
        other.load(save);
        let (a, b) = (other.one("a"), other.one("b"));
        assert_eq!(other.get(a), Some(squad(a, b)));
        assert_eq!(other.text(), game.text());
    }
}

pub fn a_reference_to_any_id_passes_through_a_scene<S: Subject>() {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = [1, 0x9E37_79B9_0000_0001, 0x1234_5678_7F4A_7C15, u64::MAX];
    let ids = edges.into_iter().chain((0..60).map(|_| random.u64(..)));
    let node = |id: String| json!({"id": id, "components": {WIRE: wire_to(&id)}});
    let level = file(ids.map(|bits| node(NodeId::from_bits(bits).to_string())).collect());
    let mut game = Game::<S>::new();
    let roots = game.add(&level).roots().to_vec();
    assert_eq!(Vec::from_iter(roots.iter().map(|&it| target(&game, it))), roots);
    assert_eq!(world::to_scene(&mut game.host).unwrap().to_json().unwrap(), as_saved(level));
}

pub fn a_dangling_reference_is_dead_and_is_saved_as_it_was_read<S: Subject>() {
    let level = file(json!([{"id": "a", "name": "a", "components": {WIRE: wire_to("gone")}}]));
    let mut game = Game::<S>::new();
    assert_eq!(kinds(game.load(&level).warnings()), [DiagnosticKind::DanglingReference]);
    (0..300).for_each(|_| _ = game.spawn_transient("newcomer"));
    assert!(!game.host.contains(target(&game, game.one("a"))));
    assert_eq!(game.text(), as_saved(level));
}

pub fn a_despawned_target_is_not_taken_for_the_heir_of_its_index<S: Subject>() {
    let mut game = Game::<S>::new();
    let herd = game.churn();
    let heir = game.spawn("heir");
    let prey = herd.iter().find(|prey| prey.index() == heir.index()).unwrap_or(&herd[0]);
    game.spawn_with("hunter", Wire { to: *prey });
    let (saved, report) = world::capture(&mut game.host).unwrap().to_json().unwrap();
    assert_eq!(kinds(report.warnings()), [DiagnosticKind::DanglingReference]);
    assert_eq!(game.text(), saved);

    let loaded = Game::<S>::of(saved);
    assert!(!loaded.host.contains(target(&loaded, loaded.one("hunter"))));
}

pub fn a_placeholder_is_loaded_as_itself<S: Subject>() {
    let squad =
        |captain| Squad { captain, members: vec![], threats: [].into(), orders: Vec::new() };
    let mut game = Game::<S>::new();
    game.spawn_with("idle", squad(S::Entity::placeholder()));
    for save in game.saves(&SaveOptions::new()) {
        let loaded = Game::<S>::of(save);
        assert_eq!(loaded.get(loaded.one("idle")), Some(squad(S::Entity::placeholder())));
    }
}

pub fn a_reference_to_a_transient_entity_is_reported_and_outlasts_a_quickload<S: Subject>() {
    let mut game = Game::<S>::new();
    let camera = game.spawn_transient("camera");
    let player = game.spawn_with("player", Wire { to: camera });
    let (saved, report) = world::capture(&mut game.host).unwrap().to_json().unwrap();
    let places = report.warnings().iter().map(|it| (it.kind(), it.component(), it.field()));
    assert_eq!(
        Vec::from_iter(places),
        [(DiagnosticKind::DanglingReference, Some(WIRE), Some("to"))]
    );
    game.insert(player, Wire { to: player });
    game.load(saved);
    assert_eq!(target(&game, player), camera);
}
