//! The cost of an edit is that of the edit. These tests count encoded components and allocated bytes,
//! which unlike time are the same on every run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use four_scene::serde_json::json;
use four_scene::{BoxError, NodeId, Scene, SceneComponent, Skin};

use crate::game::{Prefabs, instance, node, nodes};
use crate::support::id;

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
    static CHECKED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator as it is.
#[expect(unsafe_code, reason = "an allocator cannot be written without")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Its validator runs whenever it is encoded or decoded.
#[derive(SceneComponent)]
#[scene(validate = Meter::count)]
struct Meter {
    reading: u8,
}

impl Meter {
    fn count(&self) -> Result<(), BoxError> {
        CHECKED.set(CHECKED.get() + 1);
        Ok(())
    }
}

/// A scene at save version 3 with `size` of everything: roots, instances, members of the instance
/// `city`, embedded assets, skins and warnings.
fn scene_of(size: usize) -> Scene {
    let meter = r#""components": {"meter": {"reading": 1}}"#;
    let each = |entry: &dyn Fn(usize) -> String| Vec::from_iter((0..size).map(entry)).join(",");
    let plain = each(&|at| node(&format!("n{at}"), meter));
    let prefabs = Prefabs::default();
    prefabs.write("shed", nodes(&node("door", meter)));
    let shed = instance("shed", "shed", r#""lazy": true"#);
    prefabs.write("house", nodes(&[node("door", meter), shed].join(",")));
    prefabs.write("city", nodes(&plain));
    let houses = each(&|at| instance(&format!("h{at}"), "house", ""));
    let city = instance("city", "city", r#""overrides": {"n5": {"name": "hall"}}"#);
    let file = nodes(&[plain, houses, city].join(","));
    let mut scene = Scene::from_bytes_with(file.as_bytes(), &prefabs.options()).unwrap();
    scene.load_subtree(id("h6/shed")).unwrap();
    scene.set_meta(&json!({"save_version": 3})).unwrap();
    for at in 0..size {
        scene.embed_bytes(&format!("blob{at}"), [0; 64]);
        scene.add_skin(Skin::new("skin", [id("n0")])).unwrap();
        let odd = nodes(&node(&format!("odd{at}"), r#""colour": "red""#));
        scene.append(id("n1"), Scene::from_json(&odd).unwrap()).unwrap();
    }
    assert!(scene.warnings().len() >= size);
    scene
}

/// What recording an edit, undoing it and redoing it cost: encodings and decodings, and bytes.
fn cost(scene: &mut Scene, edit: &dyn Fn(&mut Scene)) -> [usize; 2] {
    let before = scene.to_document().unwrap();
    let mut round = || {
        let start = [CHECKED.get(), ALLOCATED.get()];
        scene.start_recording();
        edit(scene);
        let patch = scene.finish_recording().unwrap();
        assert!(!patch.is_empty());
        for patch in [&patch.inverse(), &patch, &patch.inverse()] {
            scene.apply_patch(patch).unwrap();
        }
        [CHECKED.get() - start[0], ALLOCATED.get() - start[1]]
    };
    // The first round may have to grow the scene's own arrays.
    let cost = [round(), round()][1];
    assert_eq!(scene.to_document().unwrap(), before);
    cost
}

fn read(scene: &mut Scene, node: NodeId) {
    scene.get_mut::<Meter>(node).unwrap().reading += 1;
}

#[test]
fn recording_undoing_and_redoing_cost_the_same_in_a_scene_of_any_size() {
    type Edit = fn(&mut Scene);
    let edits: [(&str, Edit); 12] = [
        ("a field", |scene| read(scene, id("n5"))),
        ("a member's field", |scene| read(scene, id("h5/door"))),
        ("a field in a large instance", |scene| read(scene, id("city/n5"))),
        ("a placeholder's member", |scene| read(scene, id("h6/shed/door"))),
        ("a large instance's name", |scene| scene.rename(id("city"), "town").unwrap()),
        ("a global", |scene| scene.set_global(Meter { reading: 1 })),
        ("a spawn", |scene| _ = scene.spawn("new")),
        ("a spawn among many", |scene| _ = scene.spawn_child(id("n1"), "new").unwrap()),
        ("a despawn", |scene| scene.despawn(id("n5")).unwrap()),
        ("a despawned instance", |scene| scene.despawn(id("h5")).unwrap()),
        ("a move", |scene| scene.move_before(id("n5"), id("h7")).unwrap()),
        ("a member that leaves", |scene| scene.reparent(id("h5/door"), id("n7")).unwrap()),
    ];
    let mut scenes = [20, 1000].map(scene_of);
    for (name, edit) in edits {
        let [small, large] = scenes.each_mut().map(|scene| cost(scene, &edit));
        assert_eq!(large[0], small[0], "encodings for {name}");
        assert!(large[1] <= small[1] + small[1] / 20, "bytes for {name}: {small:?}, {large:?}");
    }
}
