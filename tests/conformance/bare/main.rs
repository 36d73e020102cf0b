//! The conformance suite on the least that an engine may offer, which takes the macro's other keys.

mod host;

use host::{Bare, Component, Table};

four_scene::bind!(Table);

four_scene_conformance::suite! {
    host: Bare,
    new: Bare::default(),
    insert: |bare, actor, component| bare.add(actor, component),
    mark_transient: |bare, actor| bare.hide(actor),
    for_each_component: |bare, T| {
        impl Component for T {}
        bare.register::<T>();
    },
    for_each_global: |_, T| {
        impl Component for T {}
    },
}
