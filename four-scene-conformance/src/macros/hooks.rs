//! The user's snippets, expanded for each type.

#[doc(hidden)]
#[macro_export]
macro_rules! __for_each {
    ($host:ident, |$world:pat_param, $alias:ident| $block:block, $($name:ident)*) => {$({
        #[allow(dead_code)]
        type $alias = conformance_types::$name;
        #[allow(unused_variables)]
        let $world = &mut $host;
        _ = $block;
    })*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __inserts {
    (|$world:ident, $entity:ident, $component:ident| $insert:expr) => {
        $crate::__inserts! {
            |$world, $entity, $component| $insert;
            Light = twin, Wire<ConformanceEntity> = twin, Armour = twin, Walk = twin, Swim = twin,
            Squad<ConformanceEntity> = twin, Cache = twin, Route = unit, Trail = unit
        }
    };
    (
        |$world:ident, $entity:ident, $component:ident| $insert:expr;
        $($name:ident $(<$reference:ty>)? = $kind:ident),*
    ) => {$(
        impl $crate::__private::Inserts<$crate::__private::samples::$name $(<$reference>)?>
            for ConformanceSubject
        {
            fn held_type() -> ::core::any::TypeId {
                ::core::any::TypeId::of::<conformance_types::$name>()
            }

            fn insert(
                $world: &mut Self::Host,
                $entity: ConformanceEntity,
                _plain: $crate::__private::samples::$name $(<$reference>)?,
            ) {
                let $component = $crate::__held!($kind $name, _plain);
                _ = $insert;
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __sets_globals {
    (|$world:ident, $global:ident| $set:expr) => {
        $crate::__sets_globals!(|$world, $global| $set; Score, Leader<ConformanceEntity>);

        impl $crate::__private::WithGlobals for ConformanceSubject {}
    };
    (|$world:ident, $global:ident| $set:expr; $($name:ident $(<$reference:ty>)?),*) => {$(
        impl $crate::__private::SetsGlobal<$crate::__private::samples::$name $(<$reference>)?>
            for ConformanceSubject
        {
            fn set_global(
                $world: &mut Self::Host,
                plain: $crate::__private::samples::$name $(<$reference>)?,
            ) {
                let $global = $crate::__held!(twin $name, plain);
                _ = $set;
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __held {
    (twin $name:ident, $plain:ident) => {
        <ConformanceSubject as $crate::__private::Twin<_>>::held($plain)
    };
    (unit $name:ident, $plain:ident) => {
        conformance_types::$name
    };
}
