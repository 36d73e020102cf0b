//! The public macro, and those that it is made of.

mod hooks;
mod list;
mod twins;

/// Defines the suite's types, and every test for one host.
///
/// Call it once in a test binary, since saved names are shared by a whole program. They start with
/// `conformance:`, so they do not clash with yours. If the host needs
/// [`bind!`](four_scene::bind), write that at the root of the same file.
///
/// The keys come in this order. The first four are required.
///
/// | Key | Gives |
/// |---|---|
/// | `host` | The type that implements `Host`. Its entity needs [`entity_field!`](four_scene::entity_field) |
/// | `new` | An empty host |
/// | `insert` | How the game gives an entity a component, in place of any of that type |
/// | `mark_transient` | How the game marks an entity as run-time only |
/// | `set_global` | How the game sets a global. Without it, the suite checks that a file's globals are kept unread |
/// | `component_attributes`, `global_attributes` | What to put on each type of component or of global |
/// | `for_each_component`, `for_each_global` | A block that runs on every new host, once for each type. It may also hold an `impl` for the type |
///
/// What looks like a closure is expanded for each type, and its result is dropped. `entity` is a
/// `Host::Entity`. Whether the engine keeps siblings in order, and whether a despawn takes the
/// descendants, is found out by the tests.
///
/// This is for an engine whose types have to be registered:
///
/// ```ignore
/// use my_adapter::{Component, Level, Table, VecStorage};
/// use four_scene::world::Transient;
///
/// four_scene::bind!(Table);
///
/// four_scene_conformance::suite! {
///     host: Level,
///     new: Level::new(),
///     insert: |level, entity, component| level.storage_mut().insert(entity.0, component),
///     mark_transient: |level, entity| level.storage_mut().insert(entity.0, Transient),
///     for_each_component: |level, T| {
///         impl Component for T {
///             type Storage = VecStorage<Self>;
///         }
///         level.register::<T>();
///     },
/// }
/// ```
#[macro_export]
macro_rules! suite {
    (
        host: $host:ty,
        new: $new:expr,
        insert: |$iw:ident, $ie:ident, $ic:ident| $insert:expr,
        mark_transient: |$mw:ident, $me:ident| $mark:expr
        $(, set_global: |$gw:ident, $gg:ident| $set_global:expr)?
        $(, component_attributes: { $($component_attributes:tt)* })?
        $(, global_attributes: { $($global_attributes:tt)* })?
        $(, for_each_component: |$cw:pat_param, $ct:ident| $for_component:block)?
        $(, for_each_global: |$fw:pat_param, $ft:ident| $for_global:block)?
        $(,)?
    ) => {
        struct ConformanceSubject;

        type ConformanceEntity = <$host as ::four_scene::world::Host>::Entity;

        mod conformance_types {
            // The attributes are written in terms of the caller's imports.
            #[allow(unused_imports)]
            use super::*;

            $crate::__model_twins!(ConformanceEntity, { $($($component_attributes)*)? });
            $crate::__world_twins!(
                { $($($component_attributes)*)? },
                { $($($global_attributes)*)? }
            );
        }

        impl $crate::__private::Engine for ConformanceSubject {
            type Entity = ConformanceEntity;
            type Host = $host;

            #[allow(non_local_definitions, unused_mut, clippy::let_and_return)]
            fn empty() -> $host {
                let mut host: $host = $new;
                $($crate::__for_each!(
                    host, |$cw, $ct| $for_component,
                    Light Wire Armour Walk Swim Squad Cache Route Trail
                );)?
                $($crate::__for_each!(host, |$fw, $ft| $for_global, Score Leader);)?
                host
            }

            fn mark_transient($mw: &mut $host, $me: ConformanceEntity) {
                _ = $mark;
            }
        }

        $crate::__inserts!(|$iw, $ie, $ic| $insert);
        $($crate::__sets_globals!(|$gw, $gg| $set_global);)?

        impl $crate::__private::Subject for ConformanceSubject {}

        $crate::__tests!(globals: [$($gg)?]);
    };
}

/// Defines the model test for a `Scene`, which is no `Host`.
#[doc(hidden)]
#[macro_export]
macro_rules! __scene_suite {
    () => {
        struct ConformanceSubject;

        mod conformance_types {
            use super::ConformanceSubject;

            $crate::__model_twins!(::four_scene::NodeId, {});
        }

        $crate::__model_tests!(quick_on_scene, long_on_scene);
    };
}
