//! What the hygiene tests share.

use four_scene::{Scene, SceneComponent, serde_json};

/// Checks how a component is spelled, and that both formats bring it back.
#[track_caller]
pub fn assert_saved_as<T: SceneComponent>(component: T, expected: &str) {
    let mut scene = Scene::new();
    scene.set_global(component);
    let text = scene.to_json().unwrap();
    let file: serde_json::Value = serde_json::from_str(&text).unwrap();
    let expected: serde_json::Value = serde_json::from_str(expected).unwrap();
    assert_eq!(file["globals"], expected);
    for loaded in [Scene::from_json(&text), Scene::from_bytes(&scene.to_bytes().unwrap())] {
        let loaded = loaded.unwrap();
        assert!(loaded.global::<T>().is_some());
        assert_eq!(loaded.to_json().unwrap(), text);
    }
}

/// Declares types that between them take every path through the derive, and a test of them. It
/// names nothing that a scope could shadow.
macro_rules! every_kind_of_output {
    ($name:literal, $retired:literal) => {
        #[derive(::four_scene::SceneComponent)]
        #[scene(name = $name, version = 2, migrate = Self::upgrade, validate = Self::check)]
        #[scene(lenient, default = Self::new, discard = "old")]
        struct Everything {
            modes: [Mode<::std::primitive::u8>; 3],
            #[scene(serde)]
            note: ::std::option::Option<::std::primitive::u8>,
            #[scene(via = Marker)]
            address: ::std::net::Ipv4Addr,
            #[scene(transient = Self::one)]
            _cache: ::std::primitive::u8,
            #[scene(flatten)]
            more: More,
        }

        #[derive(::four_scene::SceneValue)]
        struct More {
            part: ::std::boxed::Box<dyn Part>,
            #[scene(via = Marker)]
            pair: (::std::net::Ipv4Addr, ()),
        }

        #[derive(::four_scene::SceneValue)]
        #[scene(transparent, version = 2, migrate = Everything::upgrade)]
        struct Wheel {
            size: ::std::primitive::u8,
        }

        #[::four_scene::scene_trait]
        trait Part {}

        #[::four_scene::scene_impl(alias = "tyre")]
        impl Part for Wheel {}

        #[derive(::four_scene::SceneValue)]
        enum Mode<T> {
            Off,
            Pair(T, #[scene(default)] T, ::std::marker::PhantomData<T>),
            Tagged { inner: Tagged, never: ::std::option::Option<Never> },
        }

        #[derive(::four_scene::SceneValue)]
        #[scene(tag = "type")]
        enum Tagged {
            Only(#[scene(transient)] ()),
        }

        #[derive(::four_scene::SceneValue)]
        enum Never {}

        #[derive(::four_scene::SceneValue)]
        struct Marker;

        ::four_scene::retire!($retired);

        impl ::four_scene::Via<::std::net::Ipv4Addr> for Marker {
            fn save(_: &::std::net::Ipv4Addr, _: &::four_scene::Context) -> $crate::support::Fallible<Self> {
                ::std::result::Result::Ok(Self)
            }

            fn load(self, _: &::four_scene::Context) -> $crate::support::Fallible<::std::net::Ipv4Addr> {
                ::std::result::Result::Ok(::std::net::Ipv4Addr::LOCALHOST)
            }
        }

        #[allow(clippy::unnecessary_wraps, clippy::unused_self, reason = "the derive sets these signatures")]
        impl Everything {
            fn new() -> Self {
                let never = ::std::option::Option::None;
                let tagged = Mode::Tagged { inner: Tagged::Only(()), never };
                Self {
                    modes: [Mode::Off, Mode::Pair(1, 2, ::std::marker::PhantomData), tagged],
                    note: ::std::option::Option::Some(3),
                    address: ::std::net::Ipv4Addr::LOCALHOST,
                    _cache: 0,
                    more: More {
                        part: ::std::boxed::Box::new(Wheel { size: 4 }),
                        pair: (::std::net::Ipv4Addr::LOCALHOST, ()),
                    },
                }
            }

            const fn one() -> ::std::primitive::u8 {
                1
            }

            const fn check(&self) -> $crate::support::Fallible<()> {
                ::std::result::Result::Ok(())
            }

            const fn upgrade(
                _: ::std::primitive::u32,
                _: &mut ::four_scene::serde_json::Value,
            ) -> $crate::support::Fallible<()> {
                ::std::result::Result::Ok(())
            }
        }

        #[::std::prelude::v1::test]
        fn everything_saves_and_loads() {
            $crate::support::assert_saved_as(
                Everything::new(),
                ::std::concat!(
                    r#"{""#,
                    $name,
                    r#"@2": {"note": 3, "address": {}, "modes": [
                        "Off", {"Pair": [1, 2]}, {"Tagged": {"inner": {"type": "Only"}, "never": null}}
                    ], "part": {"wheel": {"$version@2": 4}}, "pair": [{}, null]}}"#
                ),
            );
        }
    };
}

pub type Fallible<T> = Result<T, four_scene::BoxError>;
