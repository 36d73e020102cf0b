//! The feature `rayon` changes nothing but the time. A pool of one thread shows what has to come out.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use fastrand::Rng;
use four_scene::{
    BoxError, Context, Limits, LoadOptions, NodeId, SaveOptions, Scene, SceneComponent, SceneValue,
    Via,
};
use rayon_core::ThreadPoolBuilder;

/// Their text is well above the size from which work is shared.
const NODES: usize = 4000;

/// The serial numbers that a codec has met, in order, and the thread that it ran on.
#[derive(Default)]
struct Calls(Mutex<Vec<(u32, ThreadId)>>);

#[derive(SceneValue)]
struct Serial(u32);

const UNSAVABLE: u32 = 1_000_001;
const UNLOADABLE: u32 = 1_000_002;

fn note(serial: u32, refused: u32, context: &Context) -> Result<u32, BoxError> {
    if let Some(Calls(calls)) = context.get() {
        calls.lock().unwrap().push((serial, thread::current().id()));
    }
    Some(serial).filter(|&it| it != refused).ok_or("this serial number is refused".into())
}

impl Via<u32> for Serial {
    fn save(serial: &u32, context: &Context) -> Result<Self, BoxError> {
        note(*serial, UNSAVABLE, context).map(Self)
    }

    fn load(self, context: &Context) -> Result<u32, BoxError> {
        note(self.0, UNLOADABLE, context)
    }
}

#[derive(SceneComponent)]
struct Cargo {
    #[scene(via = Serial)]
    serial: u32,
    label: Option<String>,
    bound_for: NodeId,
    boxes: Vec<Vec<Vec<u8>>>,
}

#[derive(SceneComponent)]
struct Hull {
    draught: f32,
    soundings: Vec<u16>,
}

fn fleet() -> Scene {
    let (mut scene, mut rng, mut ids) = (Scene::with_seed(1), Rng::with_seed(1), Vec::new());
    for serial in 0..NODES as u32 {
        let (id, parent) = (NodeId::from_bits(rng.u64(..)), rng.choice(&ids).copied());
        scene.spawn_with_id(id, parent, format!("båt {serial}")).unwrap();
        ids.push(id);
        scene.transform_mut(id).unwrap().position = [rng.f32(), -rng.f32(), 1e9];
        let label = rng.bool().then(|| "\"{\n      \"id\": ".repeat(rng.usize(..3)));
        let boxes = vec![vec![vec![1]; usize::from(serial % 700 == 0)]];
        let bound_for = *rng.choice(&ids).unwrap();
        scene.insert(id, Cargo { serial, label, bound_for, boxes }).unwrap();
        // A few nodes are longer than all that a thread looks at.
        let soundings = vec![500; [2, 5000, 70_000][rng.usize(..1500).saturating_sub(1497)]];
        scene.insert(id, Hull { draught: rng.f32(), soundings }).unwrap();
    }
    scene
}

/// What `work` gives on so many threads, and the calls of the codec, all of which were on the caller's.
fn on_threads(count: usize, work: &(dyn Fn(Context) -> String + Sync)) -> (String, Vec<u32>) {
    ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(|| {
        let context = Context::new().with(Calls::default());
        let outcome = work(context.clone());
        let calls = context.get::<Calls>().unwrap().0.lock().unwrap();
        assert!(calls.iter().all(|&(_, thread)| thread == thread::current().id()));
        (outcome, calls.iter().map(|&(serial, _)| serial).collect())
    })
}

#[track_caller]
fn alike(work: &(dyn Fn(Context) -> String + Sync)) -> String {
    let (alone, shared) = (on_threads(1, work), on_threads(3, work));
    assert_eq!(alone.0.lines().zip(shared.0.lines()).find(|(one, other)| one != other), None);
    assert!(alone == shared);
    alone.0
}

#[track_caller]
fn saved(scene: &Scene, limits: Limits) -> String {
    alike(
        &|context| match scene.to_json_with(&SaveOptions::new().context(context).limits(limits)) {
            Ok((text, report)) => format!("{text}{}", lines(report.warnings())),
            Err(error) => lines(error.diagnostics()),
        },
    )
}

/// The warnings and the scene, or the errors.
#[track_caller]
fn loaded(text: &str, options: &LoadOptions) -> String {
    alike(&|context| match Scene::from_json_with(text, &options.clone().context(context)) {
        Ok(scene) => {
            let options = SaveOptions::new().context(Context::new().with(Calls::default()));
            lines(scene.warnings()) + &scene.to_json_with(&options).unwrap().0
        }
        Err(error) => lines(error.diagnostics()),
    })
}

fn lines(diagnostics: &[four_scene::Diagnostic]) -> String {
    diagnostics.iter().map(|it| format!("{it}\n")).collect()
}

#[test]
fn a_save_gives_the_same_text_in_memory_and_in_a_file() {
    let (scene, folder) = (fleet(), tempfile::tempdir().unwrap());
    let (text, path) = (saved(&scene, Limits::default()), folder.path().join("fleet.scene.json"));
    assert!(text.len() > 2 << 20);
    let streamed = alike(&|context| {
        scene.save_with(&path, &SaveOptions::new().context(context)).unwrap();
        std::fs::read_to_string(&path).unwrap()
    });
    assert!(streamed == text);
}

#[test]
fn a_save_gives_the_same_errors_in_the_same_order() {
    let mut scene = fleet();
    for (_, cargo) in scene.query_mut::<Cargo>().filter(|(_, it)| it.serial % 1000 == 1) {
        cargo.serial = UNSAVABLE;
    }
    let errors = saved(&scene, Limits::default().max_nesting(3));
    assert_eq!((errors.matches("is refused").count(), errors.lines().count()), (4, 10), "{errors}");
}

#[test]
fn a_save_stops_at_the_limit_on_size() {
    let (scene, limits) = (fleet(), Limits::default().max_file_size(1 << 20));
    let error = alike(&|_| {
        lines(scene.to_json_with(&SaveOptions::new().limits(limits)).unwrap_err().diagnostics())
    });
    assert!(error.contains("max_file_size"), "{error}");
}

#[test]
fn any_layout_loads_as_the_same_scene() {
    let text = fleet().to_json().unwrap();
    let on_one_line: String = text.lines().map(str::trim_start).collect();
    for spelled in [&text, &text.replace('\n', "\r\n"), &text.replace("\n  ", "\n\t"), &on_one_line]
    {
        assert!(loaded(spelled, &LoadOptions::new()) == text);
    }
}

/// What is replaced, and by what. The first ones leave a file that loads.
const EDITS: [(&str, &str); 18] = [
    ("\"name\"", "// Ours.\n      \"name\""),
    ("},\n    {", "}, /* Between. */\n    {"),
    ("},\n    {", "}, /* {\n      \"id\": \"0000000000000\"\n    }, */ {"),
    ("\"name\"", "\"visible\": false, \"name\""),
    ("\"name\"", "\"colour\": 1, \"name\""),
    ("\"hull\"", "\"keel\": {\n      \"id\": \"0000000000001\"}, \"hull\""),
    ("\"draught\"", "\"paint\": 1, \"draught\""),
    ("\"$node\": \"", "\"$node\": \"harbour "),
    ("1000000000.0]", "1000000000.000001]"),
    ("\n      }\n    }", "\n      }, \"scale\": [2, 2, 2]\n    }"),
    ("500]", "500,]"),
    ("\"serial\": ", "\"serial\": 1000002, \"was\": "),
    ("\"serial\": ", "\"serial\": -"),
    ("\"name\"", "\"name\": \"twice\", \"name\""),
    ("\"hull\"", "\"hull\": {\"draught\": 1.0, \"soundings\": []}, \"hull\""),
    ("\"id\": \"", "\"id\": \"boat "),
    ("\"position\": [", "\"position\": [0, "),
    ("\"label\"", "label"),
];
const HARMLESS_EDITS: usize = 11;

#[test]
fn an_edited_file_gives_the_same_scene_warnings_and_errors() {
    let (original, mut rng) = (fleet().to_json().unwrap(), Rng::with_seed(2));
    let mut outcomes = BTreeSet::new();
    for choices in [HARMLESS_EDITS, HARMLESS_EDITS, EDITS.len() - 1, EDITS.len() - 1, EDITS.len()] {
        let mut text = original.clone();
        for (old, new) in EDITS[..choices].iter().cycle().take(3 * choices) {
            let from = text.floor_char_boundary(rng.usize(..text.len()));
            if let Some(at) = text[from..].find(old) {
                text.replace_range(from + at..from + at + old.len(), new);
            }
        }
        outcomes.insert(loaded(&text, &LoadOptions::new()).contains("\"nodes\": ["));
    }
    assert_eq!(outcomes.len(), 2, "some of the files load, and some do not");
}

#[test]
fn a_value_that_its_codec_refuses_is_reported_or_kept_alike() {
    let text = fleet().to_json().unwrap().replace(": 3333,", &format!(": {UNLOADABLE},"));
    assert_eq!(loaded(&text, &LoadOptions::new()).matches("is refused").count(), 1);
    let kept = loaded(&text, &LoadOptions::new().keep_invalid(true));
    assert!(kept.ends_with(&text) && kept.contains("is refused"));
}

#[test]
fn a_load_stops_at_the_same_place() {
    let text = fleet().to_json().unwrap();
    let few = LoadOptions::new().limits(Limits::default().max_nodes(3000));
    assert!(loaded(&text, &few).contains("max_nodes"));
    let start = &text[..text.floor_char_boundary(text.len() / 4 * 3)];
    assert!(!loaded(start, &LoadOptions::new()).contains("\"nodes\": ["));
}

#[test]
fn a_pool_whose_other_thread_is_saving_too_does_not_lock_up() {
    let (scene, pool) = (fleet(), ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let text = scene.to_json().unwrap();
    let copies = pool.broadcast(|_| Scene::from_json(&text).unwrap().to_json().unwrap());
    assert!(copies == [text.clone(), text]);
}
