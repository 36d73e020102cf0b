//! The types that a host holds, as they are defined in the user's crate.

#[doc(hidden)]
#[macro_export]
macro_rules! __twin {
    (
        { $($of_engine:tt)* }
        $(#[$of_type:meta])*
        struct $name:ident $(<$reference:ty>)? { $($(#[$of_field:meta])* $field:ident: $type:ty),* }
    ) => {
        #[derive(::four_scene::SceneComponent)]
        $($of_engine)*
        $(#[$of_type])*
        pub(super) struct $name {
            $($(#[$of_field])* $field: $type),*
        }

        const _: () = {
            type Plain = $crate::__private::samples::$name $(<$reference>)?;

            impl $crate::__private::Twin<Plain> for ConformanceSubject {
                type Held = $name;

                fn held(plain: Plain) -> $name {
                    $name { $($field: plain.$field),* }
                }

                fn plain(held: &$name) -> Plain {
                    Plain { $($field: ::core::clone::Clone::clone(&held.$field)),* }
                }
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __model_twins {
    ($reference:ty, $component:tt) => {
        use $crate::__private::samples::{check_armour, rename_points};

        $crate::__twin! {
            $component
            #[scene(name = "conformance:light")]
            struct Light { hue: u32, watts: u32, #[scene(transient, snapshot)] heat: u32 }
        }
        $crate::__twin! {
            $component
            #[scene(name = "conformance:wire")]
            struct Wire<$reference> { to: $reference }
        }
        $crate::__twin! {
            $component
            #[scene(name = "conformance:armour", version = 2)]
            #[scene(migrate = rename_points, validate = check_armour)]
            struct Armour { rating: u32 }
        }
        $crate::__twin! {
            $component
            #[scene(name = "conformance:walk")]
            struct Walk { speed: u32 }
        }
        $crate::__twin! {
            $component
            #[scene(name = "conformance:swim")]
            struct Swim { speed: u32 }
        }

        impl $crate::__private::ModelTwins<$reference> for ConformanceSubject {}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __world_twins {
    ({ $($component:tt)* }, $global:tt) => {
        $crate::__twin! {
            { $($component)* }
            #[scene(name = "conformance:squad")]
            struct Squad<ConformanceEntity> {
                captain: Option<ConformanceEntity>,
                members: Vec<ConformanceEntity>,
                threats: ::std::collections::HashMap<ConformanceEntity, u32>,
                orders: Vec<$crate::__private::samples::Order<ConformanceEntity>>
            }
        }
        $crate::__twin! {
            { $($component)* }
            #[scene(name = "conformance:cache")]
            struct Cache { hits: u32 }
        }
        $crate::__twin! {
            $global
            #[scene(name = "conformance:score")]
            struct Score { points: u32 }
        }
        $crate::__twin! {
            $global
            #[scene(name = "conformance:leader")]
            struct Leader<ConformanceEntity> { who: ConformanceEntity }
        }

        $($component)*
        pub(super) struct Route;

        $($component)*
        pub(super) struct Trail;

        ::four_scene::transient!(Cache, Trail);
    };
}
