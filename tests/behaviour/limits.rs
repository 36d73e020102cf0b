//! Limits refuse clearly, and saving refuses what loading would.

use four_scene::serde_json::{Value, json};
use four_scene::{
    DiagnosticKind, Document, Error, Limits, LoadOptions, SaveOptions, Scene, SceneComponent,
    SceneValue,
};

use crate::support::*;

#[derive(SceneValue)]
struct Link {
    next: Option<Box<Link>>,
}

impl Drop for Link {
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(mut link) = next {
            next = link.next.take();
        }
    }
}

#[derive(SceneComponent)]
struct Chain(Link);

fn chain(levels: usize) -> Scene {
    scene_with(Chain(
        (1..levels).fold(Link { next: None }, |rest, _| Link { next: Some(rest.into()) }),
    ))
}

#[track_caller]
fn assert_limit<T>(result: Result<T, Error>, setter: &str) {
    let error = result.err().expect("a limit is exceeded");
    assert_eq!(error.kind(), DiagnosticKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("the limit set by `Limits::{setter}`")), "{error}");
}

/// `at(amount)` must be just enough for both formats and both directions, and one less must not.
#[track_caller]
fn assert_exact(scene: &Scene, at: impl Fn(usize) -> Limits, amounts: [usize; 2], setter: &str) {
    let files = [scene.to_json().unwrap().into_bytes(), scene.to_bytes().unwrap()];
    let save = |is_binary, limits| match is_binary {
        true => scene.to_bytes_with(&SaveOptions::new().limits(limits)).map(drop),
        false => scene.to_json_with(&SaveOptions::new().limits(limits)).map(drop),
    };
    for ((file, amount), is_binary) in files.iter().zip(amounts).zip([false, true]) {
        save(is_binary, at(amount)).unwrap();
        Scene::from_bytes_with(file, &LoadOptions::new().limits(at(amount))).unwrap();
        Document::from_bytes_with(file, &LoadOptions::new().limits(at(amount))).unwrap();
        assert_limit(save(is_binary, at(amount - 1)), setter);
        assert_limit(
            Document::from_bytes_with(file, &LoadOptions::new().limits(at(amount - 1))),
            setter,
        );
        assert_limit(
            Scene::from_bytes_with(file, &LoadOptions::new().limits(at(amount - 1))),
            setter,
        );
    }
}

#[test]
fn file_size() {
    let scene = chain(2);
    let sizes = [scene.to_json().unwrap().len(), scene.to_bytes().unwrap().len()];
    assert_exact(&scene, |bytes| Limits::new().max_file_size(bytes as u64), sizes, "max_file_size");
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused_at_the_limit() {
    let options = LoadOptions::new().limits(Limits::new().max_file_size(1 << 20));
    assert_limit(Scene::load_with("/dev/zero", &options), "max_file_size");
}

#[test]
fn node_count() {
    let mut scene = Scene::new();
    (0..5).for_each(|_| _ = scene.spawn(""));
    assert_exact(&scene, |nodes| Limits::new().max_nodes(nodes as u32), [5, 5], "max_nodes");
}

#[test]
fn nesting_counts_the_same_levels_everywhere() {
    #[derive(SceneComponent)]
    struct Nest(Vec<Value>);
    #[derive(SceneComponent)]
    struct Pointer([Option<four_scene::NodeId>; 1]);
    let at = |levels| Limits::new().max_nesting(levels as u16);
    assert_exact(&chain(128), at, [128, 128], "max_nesting");
    assert_exact(&scene_with(Nest(vec![json!([{"a": []}])])), at, [4, 4], "max_nesting");
    assert_exact(&scene_with(Pointer([Some(node())])), at, [2, 2], "max_nesting");
    for members in [
        r#""meta": [[[]]]"#,
        r#""x": [[[]]]"#,
        r#""nodes": [{"x": [[[]]]}]"#,
        r#""globals": {"x": [[[]]]}"#,
    ] {
        assert_exact(&Scene::from_json(&file(members)).unwrap(), at, [3, 3], "max_nesting");
    }
}

#[test]
fn no_depth_overflows_the_stack() {
    let scene = chain(200_000);
    assert_limit(scene.to_json(), "max_nesting");
    assert_limit(scene.to_bytes(), "max_nesting");
    assert_limit(
        Scene::from_json(&file_with(&format!("\"chain\": {}", "{\"next\":".repeat(200_000)))),
        "max_nesting",
    );
    for key in ["meta", "nodes", "globals", "other"] {
        assert_limit(
            Scene::from_json(&file(&format!("\"{key}\": {}", "[".repeat(200_000)))),
            "max_nesting",
        );
    }
    let before_the_header = format!("{{\"x\": {}", "[".repeat(200_000));
    assert_eq!(Scene::from_json(&before_the_header).unwrap_err().kind(), DiagnosticKind::Syntax);
}

/// Windows gives a program's main thread 1 MiB.
#[test]
fn the_deepest_value_allowed_fits_a_small_stack() {
    let round_trips = || {
        let deep = (1..128).fold(json!([]), |inner, _| json!({"a": inner}));
        let unknown_at_the_bottom =
            format!("{}{{\"x\": 1}}{}", "{\"next\":".repeat(127), "}".repeat(127));
        let components =
            format!(r#""chain": {unknown_at_the_bottom}, "free": {deep}, "other": {deep}"#);
        let mut scene = Scene::from_json(&file_with(&components)).unwrap();
        scene.duplicate(node()).unwrap();
        reloads(&scene).len() + reloads(&chain(128)).len()
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(round_trips).unwrap();
    assert_eq!(thread.join().unwrap(), 10);
}

#[test]
fn a_type_that_recurses_without_nesting_still_stops() {
    #[derive(SceneComponent, serde::Serialize, serde::Deserialize)]
    struct Peano(Option<Box<Peano>>);
    #[derive(SceneComponent)]
    struct SerdePeano(#[scene(serde)] Peano);
    assert_eq!(load_problems(r#""peano": 1, "serde-peano": 1"#), ["expected null, found 1"; 2]);
}

#[test]
fn a_raised_limit_goes_on_applying_to_the_scene() {
    let limits = Limits::new().max_nesting(200);
    let (bytes, _) = chain(200).to_bytes_with(&SaveOptions::new().limits(limits)).unwrap();
    assert_limit(Document::from_bytes(&bytes), "max_nesting");
    let mut scene = Scene::from_bytes_with(&bytes, &LoadOptions::new().limits(limits)).unwrap();
    assert_eq!(scene.to_bytes().unwrap(), bytes);
    scene.duplicate(node()).unwrap();
}

#[derive(SceneComponent)]
struct Terrain(Vec<bool>);

#[test]
fn spelling_out_a_binary_file_counts_as_expanding_it() {
    let bytes = scene_with(Terrain(vec![false; 10_000])).to_bytes().unwrap();
    let options = LoadOptions::new().limits(Limits::new().max_expanded_size(20_000));
    Scene::from_bytes_with(&bytes, &options).unwrap();
    assert_limit(Document::from_bytes_with(&bytes, &options), "max_expanded_size");
}

#[cfg(feature = "lz4")]
#[test]
fn expanded_size() {
    let scene = scene_with(Terrain(vec![false; 1_000_000]));
    let (compressed, limits) = (
        SaveOptions::new().compression(four_scene::Compression::Lz4),
        Limits::new().max_expanded_size(100_000),
    );
    let (bytes, _) = scene.to_bytes_with(&compressed).unwrap();
    assert!(bytes.len() < 10_000);
    assert_limit(
        Scene::from_bytes_with(&bytes, &LoadOptions::new().limits(limits)),
        "max_expanded_size",
    );
    assert_limit(scene.to_bytes_with(&compressed.limits(limits)), "max_expanded_size");
}

#[test]
fn what_came_in_under_a_higher_limit_is_not_saved_beyond_this_one() {
    let deep = file_with(&format!("\"alien\": {}{}", "[".repeat(150), "]".repeat(150)));
    let roomy = LoadOptions::new().limits(Limits::new().max_nesting(150));
    let mut appended = Scene::new();
    appended.append(None, Scene::from_json_with(&deep, &roomy).unwrap()).unwrap();
    let converted = Scene::from_document(&Document::from_json_with(&deep, &roomy).unwrap());
    for scene in [appended, converted.unwrap()] {
        assert_limit(scene.to_json(), "max_nesting");
        assert_limit(scene.to_bytes(), "max_nesting");
    }
}

#[test]
fn a_long_key_is_not_copied_for_each_problem_below_it() {
    #[derive(SceneComponent)]
    struct Ledger(std::collections::BTreeMap<String, Vec<bool>>);
    let key = "k".repeat(100_000);
    let many = |item| vec![item; 2000].join(",");
    let references = many(r#"{"$node": "ghost"}"#);
    let scene = Scene::from_json(&file_with(&format!(r#""{key}": {{"{key}": [{references}]}}"#)));
    let error = Scene::from_json(&file_with(&format!(r#""ledger": {{"{key}": [{}]}}"#, many("0"))));
    for diagnostics in [scene.unwrap().warnings(), error.unwrap_err().diagnostics()] {
        assert!(format!("{diagnostics:?}").len() < 2_000_000);
        assert!(diagnostics[1].column().unwrap() > key.len());
    }
}

#[test]
fn a_label_has_at_most_1024_bytes() {
    let [longest, too_long] = ["", "x"].map(|more| "é".repeat(512) + more);
    let with_id = |label: &str| file(&format!(r#""nodes": [{{"id": "{label}"}}]"#));
    let scene = Scene::from_json(&with_id(&longest)).unwrap();
    assert_eq!(reloads(&scene)[2].spelling(longest.parse().unwrap()), longest);

    // No sections, one label, no nodes and no columns.
    let binary = binary_file(&[&[0, 1, 0x81, 8], too_long.as_bytes(), &[0, 0]].concat());
    for error in [
        Scene::from_json(&with_id(&too_long)).unwrap_err(),
        Scene::from_bytes(&binary).unwrap_err(),
        too_long.parse::<four_scene::NodeId>().unwrap_err(),
    ] {
        assert!(error.to_string().ends_with("has 1025 bytes, and the most is 1024"), "{error}");
    }
}
