//! `snapshot` beside the other attributes.

use std::net::Ipv4Addr;

use four_scene::{BoxError, Context, LoadOptions, NodeId, Scene, SceneComponent, SceneValue, Via};

use crate::support::*;

#[derive(SceneValue)]
struct Dotted(String);

impl Via<Ipv4Addr> for Dotted {
    fn save(address: &Ipv4Addr, _: &Context) -> Result<Self, BoxError> {
        match address.is_unspecified() {
            true => Err("there is no address yet".into()),
            false => Ok(Self(address.to_string())),
        }
    }

    fn load(self, _: &Context) -> Result<Ipv4Addr, BoxError> {
        Ok(self.0.parse()?)
    }
}

#[derive(serde::Serialize, serde::Deserialize, Debug, Default, PartialEq)]
struct Stats {
    sent: u8,
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(rename_all = "camelCase", validate = Self::check)]
struct Link {
    #[scene(transient = Self::most_retries, snapshot, alias = "tries")]
    retries_left: u8,
    #[scene(transient, snapshot, via = Dotted, name = "to")]
    peer: Option<Ipv4Addr>,
    #[scene(transient, snapshot, serde)]
    stats: Stats,
}

impl Link {
    fn new(retries_left: u8, peer: Option<Ipv4Addr>, sent: u8) -> Self {
        Self { retries_left, peer, stats: Stats { sent } }
    }

    fn most_retries() -> u8 {
        5
    }

    fn check(&self) -> Result<(), &'static str> {
        if self.retries_left > Self::most_retries() { Err("too many retries") } else { Ok(()) }
    }
}

#[test]
fn names_and_codecs_apply() {
    let link = || Link::new(2, Some(Ipv4Addr::LOCALHOST), 7);
    let scene = scene_with(link());
    assert_eq!(
        states_of(&scene),
        r#""link":{"retriesLeft":2,"to":"127.0.0.1","stats":{"sent":7}}"#
    );
    for resumed in resumed(&scene) {
        assert_eq!(resumed.get(id("n")), Some(&link()));
    }
}

#[test]
fn an_alias_is_read_and_a_missing_field_is_as_after_a_plain_load() {
    for (state, link) in [(r#"{"tries": 1}"#, Link::new(1, None, 0)), ("{}", Link::new(5, None, 0))]
    {
        let text = file_with(r#""link": {}"#, &format!(r#""link": {state}"#));
        let scene = Scene::from_json(&text).unwrap();
        assert_eq!((scene.get(id("n")), scene.warnings()), (Some(&link), &[][..]));
    }
}

#[test]
fn a_key_that_a_serde_field_skips_is_reported() {
    let text = file_with(r#""link": {}"#, r#""link": {"stats": {"sent": 1, "lost": 2}}"#);
    let scene = Scene::from_json(&text).unwrap();
    assert_eq!(scene.get(id("n")), Some(&Link::new(5, None, 1)));
    assert_eq!(
        summary(scene.warnings()),
        [r#"NotKept state: unknown field "lost" in a `serde` field; it is dropped"#]
    );
}

#[test]
fn a_codec_that_refuses_fails_the_snapshot_alone() {
    let scene = scene_with(Link::new(2, Some(Ipv4Addr::UNSPECIFIED), 0));
    let error = scene.to_bytes_with(&snapshot()).unwrap_err();
    assert_eq!(summary(error.diagnostics()), ["InvalidValue state.to: there is no address yet"]);
    assert_eq!(error.diagnostics()[0].node(), Some(id("n")));
    scene.to_bytes().unwrap();
}

#[test]
fn refused_state_fails_the_load_or_sets_no_field() {
    for (state, problem) in [
        (r#"{"retriesLeft": 6, "to": "10.0.0.1"}"#, "InvalidValue state: too many retries"),
        (r#"{"retriesLeft": 1, "to": "x"}"#, "InvalidValue state.to: invalid IPv4 address syntax"),
    ] {
        let text = file_with(r#""link": {}"#, &format!(r#""link": {state}"#));
        assert_eq!(summary(Scene::from_json(&text).unwrap_err().diagnostics()), [problem]);
        let scene = Scene::from_json_with(&text, &LoadOptions::new().keep_invalid(true)).unwrap();
        assert_eq!(scene.get(id("n")), Some(&Link::new(5, None, 0)));
        assert_eq!(
            summary(scene.warnings()),
            [format!("{problem}; the component's state is dropped")]
        );
    }
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(register(name = "queue-of-bytes", ty = Queue<u8>))]
#[scene(register(name = "queue-of-nodes", ty = Queue<NodeId>))]
struct Queue<T> {
    #[scene(transient, snapshot)]
    waiting: Vec<T>,
}

#[test]
fn each_instantiation_has_its_state() {
    let mut scene = scene_with(Queue { waiting: vec![1_u8] });
    scene.insert(id("n"), Queue { waiting: vec![id("n")] }).unwrap();
    assert_eq!(
        states_of(&scene),
        r#""queue-of-bytes":{"waiting":[1]},"queue-of-nodes":{"waiting":[{"$node":"n"}]}"#
    );
    for resumed in resumed(&scene) {
        assert_eq!(resumed.get(id("n")), Some(&Queue { waiting: vec![id("n")] }));
    }
}

#[test]
fn a_dangling_reference_in_state_is_reported_both_ways() {
    let scene = scene_with(Queue { waiting: vec![NodeId::from_bits(1)] });
    let (text, report) = scene.to_json_with(&snapshot()).unwrap();
    assert_eq!(
        summary(report.warnings()),
        [
            "DanglingReference state.waiting[0]: refers to node 0000000000001, which is not in the scene"
        ]
    );
    assert_eq!(
        summary(Scene::from_json(&text).unwrap().warnings()),
        ["DanglingReference state.nodes[0].components.queue-of-nodes.waiting[0]: \
          refers to node 0000000000001, which is not in the file"]
    );
}
