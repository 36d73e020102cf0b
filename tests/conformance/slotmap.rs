//! The conformance suite on the example engine, whose scene graph is a slotmap.

#[path = "../../examples/own_engine/adapter.rs"]
mod adapter;
#[allow(dead_code, reason = "the example's game uses the rest")]
#[path = "../../examples/own_engine/engine.rs"]
mod engine;

use engine::Engine;
use four_scene::world::Transient;

four_scene_conformance::suite! {
    host: Engine,
    new: Engine::default(),
    insert: |engine, key, component| engine.node_mut(key).unwrap().components.insert(component),
    mark_transient: |engine, key| engine.node_mut(key).unwrap().components.insert(Transient),
    set_global: |engine, global| engine.globals.insert(global),
}
