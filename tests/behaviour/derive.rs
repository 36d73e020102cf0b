//! What the derives make of each kind of type, and of each attribute.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::time::Instant;

use four_scene::{
    BoxError, ComponentInfo, Context, DiagnosticKind, LoadOptions, Scene, SceneComponent,
    SceneValue, Via,
};

use crate::support::*;

#[test]
fn structs_of_every_kind() {
    #[derive(SceneComponent, Debug)]
    struct Marker;
    #[derive(SceneComponent, Debug)]
    struct Mass(f32);
    #[derive(SceneComponent, Debug)]
    struct Cell(i8, i8);
    #[derive(SceneComponent, Debug)]
    struct HTTPServer2D {
        mass: Mass,
        r#type: Marker,
    }
    assert_saved_as(Marker, "{}");
    assert_saved_as(Mass(2.5), "2.5");
    assert_saved_as(Cell(1, -1), "[1, -1]");
    assert_saved_as(
        HTTPServer2D { mass: Mass(1.0), r#type: Marker },
        r#"{"mass": 1.0, "type": {}}"#,
    );
    assert_eq!(ComponentInfo::of::<HTTPServer2D>().name(), "http-server2-d");
}

#[test]
fn enums_of_every_kind() {
    #[derive(SceneComponent, Debug)]
    enum Order {
        Hold,
        Wait(f32),
        Go(i8, i8),
        Guard { radius: f32 },
        Nothing {},
    }
    assert_saved_as(Order::Hold, r#""Hold""#);
    assert_saved_as(Order::Wait(1.0), r#"{"Wait": 1.0}"#);
    assert_saved_as(Order::Go(1, 2), r#"{"Go": [1, 2]}"#);
    assert_saved_as(Order::Guard { radius: 3.0 }, r#"{"Guard": {"radius": 3.0}}"#);
    assert_saved_as(Order::Nothing {}, r#""Nothing""#);

    #[derive(SceneValue, Debug)]
    enum Never {}
    #[derive(SceneComponent, Debug)]
    struct Impossible(Option<Never>);
    assert_saved_as(Impossible(None), "null");
}

#[test]
fn a_tag_puts_the_variant_among_its_fields() {
    #[derive(SceneValue, Debug, PartialEq)]
    #[scene(tag = "type", rename_all = "kebab-case")]
    enum Outline {
        SinglePoint,
        RoundRect { corner_radius: f32 },
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Outlines(Vec<Outline>);
    assert_saved_as(
        Outlines(vec![Outline::SinglePoint, Outline::RoundRect { corner_radius: 1.0 }]),
        r#"[{"type": "single-point"}, {"type": "round-rect", "corner_radius": 1.0}]"#,
    );
    assert_eq!(
        load::<Outlines>(r#""outlines": [{"corner_radius": 2, "type": "round-rect"}]"#).0,
        [Outline::RoundRect { corner_radius: 2.0 }]
    );
    assert_eq!(
        load_problems(r#""outlines": [{}]"#),
        [r#"[0].type: this field is missing; expected "single-point" or "round-rect""#]
    );
}

#[test]
fn transient_fields_are_left_out_wherever_they_are() {
    fn seven() -> u8 {
        7
    }
    #[derive(SceneValue, Debug, PartialEq)]
    struct Middle(u8, #[scene(transient)] Option<Instant>, u8);
    #[derive(SceneValue, Debug, PartialEq)]
    enum Gait {
        Walk {
            speed: u8,
            #[scene(transient = seven)]
            phase: u8,
        },
        Jump(#[scene(transient)] u8, u8),
        Fall(#[scene(transient)] u8),
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Walker {
        #[scene(transient)]
        started: Option<Instant>,
        middle: Middle,
        gaits: Vec<Gait>,
    }
    let walker = |time, phase, other| Walker {
        started: time,
        middle: Middle(1, time, 2),
        gaits: vec![Gait::Walk { speed: 3, phase }, Gait::Jump(other, 4), Gait::Fall(other)],
    };
    let mut scene = scene_with(walker(Some(Instant::now()), 99, 99));
    assert_eq!(
        saved_payload(&scene),
        r#"{"middle":[1,2],"gaits":[{"Walk":{"speed":3}},{"Jump":4},"Fall"]}"#
    );
    for reloaded in reloads(&scene) {
        assert_eq!(reloaded.get(node()), Some(&walker(None, 7, 0)));
    }
    let copy = scene.duplicate(node()).unwrap();
    assert_eq!(scene.get(copy), Some(&walker(None, 7, 0)));
}

#[test]
fn generics_are_registered_by_instantiation() {
    struct NoCodec;
    #[derive(SceneValue, Debug)]
    struct Tree<T> {
        value: T,
        branches: Vec<Tree<T>>,
    }
    #[derive(SceneValue)]
    struct Handle<T>(u32, PhantomData<T>);
    #[derive(SceneComponent, Debug)]
    #[scene(register(name = "byte-grid", alias = "bytes", ty = Grid<u8, 2>))]
    #[scene(register(name = "tree-grid", ty = Grid<Tree<bool>, 1>))]
    struct Grid<T, const N: usize>([T; N]);
    #[derive(SceneComponent)]
    struct Mesh(Handle<NoCodec>);

    assert_saved_as(Grid([1_u8, 2]), "[1, 2]");
    assert_saved_as(
        Grid([Tree { value: true, branches: vec![] }]),
        r#"[{"value": true, "branches": []}]"#,
    );
    assert_eq!(load::<Grid<u8, 2>>(r#""bytes": [3, 4]"#).0, [3, 4]);
    assert_eq!(saved_payload(&scene_with(Mesh(Handle(5, PhantomData)))), "5");
}

#[test]
fn names_can_be_chosen_and_former_ones_are_read() {
    #[derive(SceneValue, Debug, PartialEq)]
    enum Beam {
        #[scene(name = "wide", alias = "Flood", alias = "Broad")]
        Wide,
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(name = "game:torch", alias = "lamp", rename_all = "camelCase")]
    struct Torch {
        #[scene(alias = "fuel")]
        burn_time: u8,
        #[scene(name = "$beam")]
        beam: Beam,
    }
    let torch = || Torch { burn_time: 1, beam: Beam::Wide };
    assert_eq!(
        saved_components(&scene_with(torch())),
        r#""game:torch":{"burnTime":1,"$$beam":"wide"}"#
    );
    assert_eq!(load::<Torch>(r#""lamp": {"$$beam": "Broad", "fuel": 1}"#), torch());
}

#[test]
fn only_defaults_and_options_may_be_missing() {
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Gun {
        ammo: u8,
        #[scene(default)]
        heat: u8,
        #[scene(default = Self::standard_range)]
        range: u8,
        scope: Option<u8>,
    }
    impl Gun {
        fn standard_range() -> u8 {
            30
        }
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Grip(u8, #[scene(default)] u8, Option<u8>);

    assert_eq!(
        load::<Gun>(r#""gun": {"ammo": 6}"#),
        Gun { ammo: 6, heat: 0, range: 30, scope: None }
    );
    assert_eq!(load::<Grip>(r#""grip": [1]"#), Grip(1, 0, None));
    assert_eq!(load_problems(r#""gun": {}"#), ["ammo: this field is missing"]);
    assert_saved_as(
        Gun { ammo: 1, heat: 0, range: 30, scope: None },
        r#"{"ammo": 1, "heat": 0, "range": 30, "scope": null}"#,
    );
}

#[test]
fn a_type_default_fills_missing_and_transient_fields() {
    #[derive(Debug, PartialEq)]
    struct NoDefault(u8);
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(default)]
    struct Fog {
        name: String,
        #[scene(default)]
        density: u8,
        limit: Option<u8>,
        #[scene(transient)]
        cache: NoDefault,
    }
    impl Default for Fog {
        fn default() -> Self {
            Self { name: "mist".into(), density: 5, limit: Some(9), cache: NoDefault(3) }
        }
    }
    impl Drop for Fog {
        fn drop(&mut self) {}
    }
    let fog = load::<Fog>(r#""fog": {}"#);
    assert_eq!((fog.name.as_str(), fog.density, fog.limit, fog.cache.0), ("mist", 0, Some(9), 3));
    assert_eq!(load::<Fog>(r#""fog": {"limit": null}"#).limit, None);
}

#[test]
fn a_validator_guards_both_directions() {
    #[derive(SceneValue, Debug)]
    #[scene(validate = Self::is_ordered)]
    struct Span(u8, u8);
    impl Span {
        fn is_ordered(&self) -> Result<(), String> {
            if self.0 <= self.1 { Ok(()) } else { Err(format!("{} is after {}", self.0, self.1)) }
        }
    }
    #[derive(SceneComponent, Debug)]
    struct Shifts {
        by_day: HashMap<String, Vec<Span>>,
    }
    let scene =
        scene_with(Shifts { by_day: [("monday".into(), vec![Span(1, 2), Span(9, 5)])].into() });
    assert_eq!(problems(scene.to_json()), ["by_day.monday[1]: 9 is after 5"]);
    assert_eq!(problems(scene.to_bytes()), ["by_day.monday[1]: 9 is after 5"]);
    assert_eq!(
        load_problems(r#""shifts": {"by_day": {"monday": [[3, 2]]}}"#),
        ["by_day.monday[0]: 3 is after 2"]
    );
}

#[derive(SceneValue, PartialEq, Eq, Hash)]
struct Dotted(String);

impl Via<Ipv4Addr> for Dotted {
    fn save(address: &Ipv4Addr, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(address.to_string()))
    }

    fn load(self, _: &Context) -> Result<Ipv4Addr, BoxError> {
        Ok(self.0.parse()?)
    }
}

#[test]
fn via_is_forwarded_through_options_and_collections() {
    #[derive(SceneComponent, Debug)]
    struct Network {
        #[scene(via = Dotted)]
        own: Ipv4Addr,
        #[scene(via = Dotted)]
        routes: BTreeMap<u8, Vec<Option<[Ipv4Addr; 1]>>>,
        #[scene(via = Option<Dotted>)]
        gateway: Option<Ipv4Addr>,
        #[scene(via = Dotted)]
        banned: std::collections::HashSet<Ipv4Addr>,
    }
    let own = Ipv4Addr::LOCALHOST;
    assert_saved_as(
        Network {
            own,
            routes: [(1, vec![None, Some([own])])].into(),
            gateway: None,
            banned: [own].into(),
        },
        r#"{"own": "127.0.0.1", "routes": {"1": [null, ["127.0.0.1"]]}, "gateway": null, "banned": ["127.0.0.1"]}"#,
    );
    assert_eq!(
        load_problems(r#""network": {"own": "x", "routes": {}, "banned": []}"#),
        ["own: invalid IPv4 address syntax"]
    );
}

#[test]
fn via_on_a_type_sees_the_context() {
    struct Palette(Vec<&'static str>);
    #[derive(SceneComponent, Debug, PartialEq)]
    #[scene(via = ColourName)]
    struct Paint {
        index: usize,
    }
    #[derive(SceneValue)]
    struct ColourName(String);
    impl Via<Paint> for ColourName {
        fn save(paint: &Paint, context: &Context) -> Result<Self, BoxError> {
            Ok(Self(context.get::<Palette>().ok_or("no palette")?.0[paint.index].into()))
        }

        fn load(self, context: &Context) -> Result<Paint, BoxError> {
            let index = context
                .get::<Palette>()
                .ok_or("no palette")?
                .0
                .iter()
                .position(|name| *name == self.0);
            Ok(Paint { index: index.ok_or("no such colour")? })
        }
    }
    let mut scene = scene_with(Paint { index: 1 });
    assert_eq!(scene.to_json().unwrap_err().kind(), DiagnosticKind::InvalidValue);
    scene.set_context(Context::new().with(Palette(vec!["red", "green"])));
    assert_eq!(saved_payload(&scene), r#""green""#);

    let options = LoadOptions::new().context(Context::new().with(Palette(vec!["green"])));
    let mut loaded = Scene::from_bytes_with(&scene.to_bytes().unwrap(), &options).unwrap();
    assert_eq!(saved_payload(&loaded), r#""green""#);
    let copy = loaded.duplicate(node()).unwrap();
    assert_eq!(loaded.get(copy), Some(&Paint { index: 0 }));
}
