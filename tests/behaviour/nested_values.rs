//! Seeded random values, in which every kind of field type can hold every other.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use std::mem::discriminant;
use std::net::{IpAddr, SocketAddr};
use std::num::{Saturating, Wrapping};
use std::ops::Bound;
use std::sync::atomic::{AtomicI8, AtomicU64};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fastrand::Rng;
use four_scene::serde_json::Value;
use four_scene::{
    BoxError, Context, LoadOptions, NodeId, Registry, Scene, SceneComponent, SceneValue, Via,
    scene_impl, scene_trait,
};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(SceneValue, Debug, Default)]
enum Any {
    #[default]
    Nothing,
    Node(NodeId),
    Numbers(Wrapping<u64>, Saturating<i16>, Reverse<u8>, AtomicU64, AtomicI8),
    Time(SystemTime),
    Addresses(BTreeMap<IpAddr, SocketAddr>),
    Slice(Cow<'static, [Option<Counted<()>>]>),
    Foreign(Foreign),
    Result(Box<Result<Any, Option<Any>>>),
    Bound(Bound<Box<Any>>),
    Locks(Arc<Mutex<Any>>, Box<RwLock<Any>>),
    Versioned(Option<Box<Counted<Any>>>),
    VersionedKeys(BTreeMap<Key, Any>),
    Boxed(Vec<Box<dyn Part>>),
    Shared(Option<Arc<dyn Part>>),
    Flattened {
        #[scene(flatten)]
        pair: Box<Pair>,
        last: bool,
    },
    Via(#[scene(via = Digits)] BTreeMap<Opaque, (bool, Opaque)>),
    #[cfg(feature = "field-crates")]
    Flags(crate::flags_and_slots::Terrain),
    #[cfg(feature = "field-crates")]
    Slots(Slots),
}

const KINDS: u8 = if cfg!(feature = "field-crates") { 18 } else { 16 };

/// It prints what a program can see of the map.
#[cfg(feature = "field-crates")]
#[derive(SceneValue)]
struct Slots(slotmap::SlotMap<slotmap::DefaultKey, Counted<u8>>);

#[cfg(feature = "field-crates")]
impl Debug for Slots {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (Vec::from_iter(&self.0), self.0.clone().insert(Counted::default())).fmt(f)
    }
}

fn never(_: u32, _: &mut Value) -> Result<(), BoxError> {
    Err("a value of this build was taken for an older one".into())
}

#[derive(SceneValue, Debug, Clone, Default)]
#[scene(version = 3, migrate = never)]
struct Counted<T> {
    value: T,
}

#[derive(SceneValue, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[scene(version = 2, migrate = never)]
struct Key(String);

#[derive(SceneValue, Serialize, Deserialize, Debug, PartialEq)]
#[scene(serde)]
struct Foreign(BTreeMap<String, Option<i64>>);

#[derive(SceneValue, Debug)]
#[scene(transparent)]
struct Transparent {
    inner: Option<Any>,
}

#[derive(SceneValue, Debug)]
struct Pair {
    #[scene(name = "$version@2")]
    first: Any,
    second: Transparent,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Opaque(u8);

#[derive(SceneValue)]
struct Digits(String);

impl Via<Opaque> for Digits {
    fn save(value: &Opaque, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(value.0.to_string()))
    }

    fn load(self, _: &Context) -> Result<Opaque, BoxError> {
        Ok(Opaque(self.0.parse()?))
    }
}

#[scene_trait]
trait Part: Debug {}

#[scene_impl]
impl Part for Transparent {}

#[scene_impl(name = "counted")]
impl Part for Counted<Any> {}

#[scene_impl(name = "unit")]
impl Part for () {}

#[derive(SceneComponent, Debug)]
struct Nested(Any);

struct Generator {
    rng: Rng,
    depth: u8,
    kinds: HashSet<std::mem::Discriminant<Any>>,
}

impl Generator {
    fn several<T, C: FromIterator<T>>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.rng.u8(..3)).map(|_| make(self)).collect()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.rng.u8(..4) > 0).then(|| make(self))
    }

    /// Some of these look like the format's own keys.
    fn text(&mut self) -> String {
        self.rng.choice(["", "a", "7", "$version@2", "$some", "$$", "é\n"]).unwrap().into()
    }

    fn address(&mut self) -> IpAddr {
        match self.rng.bool() {
            true => IpAddr::V4(self.rng.u32(..).into()),
            false => IpAddr::V6((self.rng.u128(..) >> self.rng.u8(..128)).into()),
        }
    }

    fn part(&mut self) -> Box<dyn Part> {
        match self.rng.u8(..3) {
            0 => Box::new(Transparent { inner: self.maybe(Self::any) }),
            1 => Box::new(Counted { value: self.any() }),
            _ => Box::new(()),
        }
    }

    fn any(&mut self) -> Any {
        self.depth += 1;
        let kind = self.rng.u8(..if self.depth < 6 { KINDS } else { 7 });
        let value = self.of_kind(kind);
        self.depth -= 1;
        self.kinds.insert(discriminant(&value));
        value
    }

    fn of_kind(&mut self, kind: u8) -> Any {
        let rng = &mut self.rng;
        match kind {
            0 => Any::Nothing,
            1 => Any::Node(node()),
            2 => Any::Numbers(
                Wrapping(rng.u64(..)),
                Saturating(rng.i16(..)),
                Reverse(rng.u8(..)),
                rng.u64(..).into(),
                rng.i8(..).into(),
            ),
            3 => {
                // Windows counts in steps of 100 ns, from the year 1601.
                let span = Duration::new(rng.u64(..1 << 33), 100 * rng.u32(..10_000_000));
                Any::Time(if rng.bool() { UNIX_EPOCH + span } else { UNIX_EPOCH - span })
            }
            4 => Any::Addresses(
                self.several(|it| (it.address(), (it.address(), it.rng.u16(..)).into())),
            ),
            5 => Any::Slice(self.several(|it| it.maybe(|_| Counted { value: () }))),
            6 => {
                Any::Foreign(Foreign(self.several(|it| (it.text(), it.maybe(|it| it.rng.i64(..))))))
            }
            7 if rng.bool() => Any::Result(Box::new(Ok(self.any()))),
            7 => Any::Result(Box::new(Err(self.maybe(Self::any)))),
            8 => Any::Bound(match rng.u8(..3) {
                0 => Bound::Included(self.any().into()),
                1 => Bound::Excluded(self.any().into()),
                _ => Bound::Unbounded,
            }),
            9 => Any::Locks(Arc::new(self.any().into()), Box::new(self.any().into())),
            10 => Any::Versioned(self.maybe(|it| Box::new(Counted { value: it.any() }))),
            11 => Any::VersionedKeys(self.several(|it| (Key(it.text()), it.any()))),
            12 => Any::Boxed(self.several(Self::part)),
            13 => Any::Shared(self.maybe(|it| it.part().into())),
            14 => {
                let (last, second) = (rng.bool(), Transparent { inner: self.maybe(Self::any) });
                Any::Flattened { pair: Box::new(Pair { first: self.any(), second }), last }
            }
            #[cfg(feature = "field-crates")]
            16 => Any::Flags(bitflags::Flags::from_bits_truncate(rng.u8(..))),
            #[cfg(feature = "field-crates")]
            17 => {
                let mut map = slotmap::SlotMap::new();
                for value in 0..rng.u8(..6) {
                    map.insert(Counted { value });
                    map.retain(|_, _| rng.u8(..4) > 0);
                }
                Any::Slots(Slots(map))
            }
            _ => Any::Via(
                self.several(|it| (Opaque(it.rng.u8(..)), (it.rng.bool(), Opaque(it.rng.u8(..))))),
            ),
        }
    }
}

#[test]
fn they_survive_both_formats_and_a_build_without_their_types() {
    let mut generator = Generator { rng: Rng::with_seed(0), depth: 0, kinds: HashSet::new() };
    let without_types = LoadOptions::new().registry(Registry::new());
    for seed in 0..1500 {
        generator.rng.seed(seed);
        let value = Nested(generator.any());
        let expected = format!("{value:?}");
        let mut scene = scene_with(value);
        let mut scenes = reloads(&scene);
        let passed_on = Scene::from_bytes_with(&scene.to_bytes().unwrap(), &without_types).unwrap();
        scenes.push(Scene::from_bytes(&passed_on.to_bytes().unwrap()).unwrap());
        // With its keys sorted, a payload takes the reader's thorough path.
        let sorted: Value = scene.to_json().unwrap().parse().unwrap();
        scenes.push(Scene::from_json(&sorted.to_string()).unwrap());
        let json = scene.component_json(node(), "nested").unwrap().unwrap();
        scene.remove::<Nested>(node());
        scene.set_component_json(node(), "nested", &json).unwrap();
        scenes.push(scene);
        for (way, scene) in scenes.iter().enumerate() {
            let loaded = format!("{:?}", scene.get::<Nested>(node()).unwrap());
            assert_eq!((&loaded, scene.warnings()), (&expected, &[][..]), "seed {seed}, way {way}");
        }
    }
    assert_eq!(generator.kinds.len(), usize::from(KINDS));
}
