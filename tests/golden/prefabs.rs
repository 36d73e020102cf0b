//! Links, with every kind of override.

use four_scene::{DiagnosticKind, SaveOptions, Scene};

use crate::types::{Health, Plan};
use crate::{debug, id, in_both_formats, path};

#[test]
fn prefab_instances_come_back_with_their_overrides() {
    let text = std::fs::read_to_string(path("v1-street.scene.json")).unwrap();
    for file in ["v1-street.scene.json", "v1-street.scene.bin"] {
        let mut scene = Scene::load(path(file)).unwrap();
        scene.load_subtree(id("far")).unwrap();
        assert_eq!((scene.warnings(), scene.to_json().unwrap()), (&[][..], text.clone()));
        let nodes: Vec<_> = scene.nodes().map(|node| scene.spelling(node)).collect();
        assert_eq!(
            nodes.join(" "),
            "near near/bulb moth near/post far far/post far/bulb far/switch"
        );
        assert_eq!(debug::<Health>(&scene, "near/bulb"), "Health { current: 60, regen: 0.5 }");
        assert_eq!(scene.component_names(id("near/post")), ["plan"]);
        assert_eq!(debug::<Plan>(&scene, "near/post"), format!("Visit({:?})", id("far/bulb")));
        assert_eq!(scene.name(id("far/bulb")), Some("globe"));
    }
}

#[test]
fn node_keys_and_inner_links_are_overridden() {
    for mut scene in in_both_formats("v1-square") {
        let counter = id("kiosk/counter");
        assert_eq!((scene.name(counter), scene.is_visible(counter)), (Some("till"), Some(false)));
        assert_eq!(scene.pivot(counter), Some([0.0, 0.5, 0.0]));
        assert_eq!(scene.matrix(counter).unwrap()[12..], [3.0, 4.0, 5.0, 1.0]);
        scene.set_matrix(counter, None).unwrap();
        assert_eq!(
            format!("{:?}", scene.transform(counter).unwrap()),
            "Transform { position: [1.0, 0.0, 0.0], rotation: [0.0, 1.0, 0.0, 0.0], scale: [2.0, 2.0, 2.0] }"
        );
        assert_eq!(scene.matrix(id("kiosk/roof")), None);
        assert_eq!(debug::<Health>(&scene, "kiosk/counter"), "Health { current: 9, regen: 0.0 }");

        assert_eq!(debug::<Plan>(&scene, "kiosk/counter"), "Idle");
        assert!(scene.warnings().iter().any(|it| it.kind() == DiagnosticKind::UnappliedOverride));

        scene.load_subtree(id("kiosk/lamp")).unwrap();
        let bulb = id("kiosk/lamp/bulb");
        assert_eq!(scene.name(bulb), Some("globe"));
        assert_eq!(scene.transform(bulb).unwrap().position, [0.0, 2.0, 0.0]);
        assert!(scene.contains(id("kiosk/socket/bulb")));
        assert!(scene.load_subtree(id("kiosk/spare")).is_err());
    }
}

#[test]
fn a_snapshot_has_its_rooms_with_what_was_undone_in_them_and_what_left_them() {
    let text = std::fs::read_to_string(path("v1-avenue.scene.json")).unwrap();
    for file in ["v1-avenue.scene.json", "v1-avenue.scene.bin"] {
        let scene = Scene::load(path(file)).unwrap();
        assert_eq!(scene.to_json_with(&SaveOptions::new().snapshot(true)).unwrap().0, text);
        let nodes: Vec<_> = scene.nodes().map(|node| scene.spelling(node)).collect();
        assert_eq!(
            nodes.join(" "),
            "north north/near north/near/post north/near/bulb north/far north/far/post north/far/bulb \
             north/far/switch south thief north/near/switch"
        );
        let name = |node| scene.name(id(node)).unwrap();
        assert_eq!(["north/near/post", "north/near/bulb"].map(name), ["pole", ""]);
        assert_eq!(scene.parent(id("north/far/bulb")), Some(id("north/far/post")));
        assert_eq!((name("north/near/switch"), scene.warnings()), ("loot", &[][..]));
    }
}
