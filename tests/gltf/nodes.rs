//! Hierarchy, poses, parts and scenes.

use four_scene::serde_json::{self, Value, json};
use four_scene::{Scene, Transform};

use crate::support::{Model, component, node, summaries};

#[test]
fn children_keep_their_order_and_their_transforms() {
    let scene = Model::new(json!({"nodes": [
        {"name": "b", "translation": [1, 2, 3], "rotation": [0, 1, 0, 0], "scale": [0.1, 2, 2]},
        {"name": "top", "children": [2, 0]},
        {"name": "a", "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]}))
    .import();
    assert_eq!(scene.warnings(), []);
    let names: Vec<_> = scene.nodes().map(|id| scene.name(id).unwrap()).collect();
    assert_eq!(names, ["top", "a", "b"]);
    let expected =
        Transform { position: [1., 2., 3.], rotation: [0., 1., 0., 0.], scale: [0.1, 2., 2.] };
    assert_eq!(scene.transform(node(&scene, "top/b")), Some(&expected));
    assert_eq!(scene.is_visible(node(&scene, "top/a")), Some(false));
}

fn has_matrix(scene: &Scene) -> bool {
    scene.to_json().unwrap().contains("\"matrix\"")
}

#[test]
fn a_matrix_that_was_rounded_becomes_a_transform() {
    let mut random = fastrand::Rng::with_seed(12);
    for round in 0..300 {
        let (decimals, smallest) = [(3, 0.5), (4, 0.05), (6, 0.001)][round % 3];
        let rotation = [(); 4].map(|()| random.f32() - 0.5);
        let length = rotation.iter().map(|it| it * it).sum::<f32>().sqrt();
        let rotation = rotation.map(|it| it / length);
        let scale = [(); 3].map(|()| smallest * random.choice([-1., 1., 1.5, 40.]).unwrap());
        let posed =
            json!({"name": "a", "translation": [5, 6, 7], "rotation": rotation, "scale": scale});
        let exact = Scene::from_bytes(&Model::new(json!({"nodes": [posed]})).glb()).unwrap();
        let exact = exact.world_matrix(node(&exact, "a")).unwrap();
        let rounded = exact.map(|it| format!("{it:.decimals$}").parse::<f64>().unwrap());

        let scene = Model::new(json!({"nodes": [{"name": "a", "matrix": rounded}]})).import();
        assert!(!has_matrix(&scene) && scene.warnings().is_empty(), "{rounded:?}");
        assert_eq!(scene.transform(node(&scene, "a")).unwrap().position, [5., 6., 7.]);
        let (world, slack) =
            (scene.world_matrix(node(&scene, "a")).unwrap(), 3. / 10f32.powi(decimals as i32));
        assert!(world.iter().zip(exact).all(|(a, b)| (a - b).abs() < slack), "{rounded:?}");
    }
}

#[test]
fn a_rounded_matrix_is_kept_beside_its_transform() {
    let matrix = json!([0.8192, 0.5736, 0, 0, -0.5735, 0.8192, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let scene = Model::new(json!({"nodes": [{"name": "a", "matrix": matrix}]})).import();
    assert_eq!(component(&scene, "a", "gltf:node"), json!({"/matrix": matrix}));
}

#[test]
fn digits_beyond_an_f32_are_kept() {
    let (far, tenth) = (6378137.123, f64::from(0.1f32));
    let matrix =
        |shear| json!([1., 0., 0., 0., shear, 1., 0., 0., 0., 0., 1., 0., far, 0.1, 0., 1.]);
    let nodes = json!([{"translation": [far, tenth, 0], "scale": [tenth, 1, 1]},
        {"matrix": matrix(0.)}, {"matrix": matrix(0.5)}]);
    let saved = Model::new(json!({"nodes": nodes})).import().to_json().unwrap();
    let nodes = &serde_json::from_str::<Value>(&saved).unwrap()["nodes"];
    assert_eq!([&nodes[0]["position"], &nodes[1]["position"]], [&json!([far, 0.1, 0.]); 2]);
    assert_eq!([&nodes[0]["scale"], &nodes[2]["matrix"]], [&json!([0.1, 1., 1.]), &matrix(0.5)]);
}

#[test]
fn a_scene_s_root_is_where_the_scene_puts_it_whatever_its_parent() {
    let model = Model::new(json!({"nodes": [
        {"name": "holder", "translation": [10, 0, 0], "children": [1, 2]},
        {"name": "crate", "translation": [1, 0, 0]},
        {"name": "spare"},
    ]}));
    let with_roots = |roots| model.clone().with("/scenes", json!([{"nodes": roots}])).import();
    let x = |scene: &Scene, path| scene.world_matrix(node(scene, path)).unwrap()[12];

    let scene = with_roots(vec![1]);
    assert_eq!([x(&scene, "crate"), x(&scene, "holder/spare")], [1., 10.]);
    let roots = scene.roots().map(|id| (scene.name(id).unwrap(), scene.is_visible(id).unwrap()));
    assert_eq!(Vec::from_iter(roots), [("crate", true), ("holder", false)]);
    assert_eq!(
        summaries(scene.warnings())[1],
        "nodes[1]: this root of the default scene is a child of node 0; it becomes a root, since \
         that is not in the scene"
    );

    let scene = with_roots(vec![1, 0]);
    assert_eq!((x(&scene, "holder/crate"), scene.len(), scene.warnings().len()), (11., 3, 1));
}

#[test]
fn a_matrix_becomes_a_transform_unless_none_does_the_same() {
    let mirrored = [0., 2., 0., 0., -3., 0., 0., 0., 0., 0., -4., 0., 5., 6., 7., 1f32];
    let sheared = [1., 0., 0., 0., 0.5, 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1f32];
    let flat = [1., 0., 0., 0., 0., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1f32];
    let slanted = [1., 0., 0., 0., 0.01, 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1f32];
    for (matrix, is_kept) in [(mirrored, false), (sheared, true), (flat, false), (slanted, true)] {
        let scene = Model::new(json!({"nodes": [{"name": "a", "matrix": matrix}]})).import();
        assert_eq!(has_matrix(&scene), is_kept);
        let world = scene.world_matrix(node(&scene, "a")).unwrap();
        assert!(world.iter().zip(matrix).all(|(a, b)| (a - b).abs() < 1e-5), "{world:?}");
    }
}

#[test]
fn meshes_cameras_and_lights_become_components() {
    let light = |index: u32| json!({"KHR_lights_punctual": {"light": index}});
    let scene = Model::new(json!({
        "nodes": [
            {"name": "a", "mesh": 0, "camera": 0, "extensions": light(0)},
            {"name": "b", "mesh": 0, "weights": [0.1], "camera": 1, "extensions": light(1)},
        ],
        "meshes": [{"name": "face", "primitives": [{"targets": [{}]}], "weights": [0.5]}],
        "cameras": [
            {"name": "eye", "type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}},
            {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 2, "znear": 0, "zfar": 9}},
        ],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "point", "range": 5},
            {"type": "spot", "color": [1, 0, 0], "intensity": 3, "spot": {"outerConeAngle": 0.5}},
        ]}},
    }))
    .import();
    assert_eq!(scene.warnings(), []);
    let mesh = |weight| json!({"mesh": {"$asset": "#Mesh0"}, "name": "face", "weights": [weight]});
    assert_eq!(component(&scene, "a", "gltf:mesh"), mesh(0.5));
    assert_eq!(component(&scene, "b", "gltf:mesh"), mesh(0.1));
    assert_eq!(
        component(&scene, "a", "gltf:camera"),
        json!({"name": "eye", "projection":
            {"perspective": {"yfov": 0.7, "aspect_ratio": null, "znear": 0.1, "zfar": null}}})
    );
    assert_eq!(
        component(&scene, "b", "gltf:camera")["projection"],
        json!({"orthographic": {"xmag": 1.0, "ymag": 2.0, "znear": 0.0, "zfar": 9.0}})
    );
    assert_eq!(
        component(&scene, "a", "gltf:light"),
        json!({"name": "", "kind": "point", "color": [1.0, 1.0, 1.0], "intensity": 1.0, "range": 5.0})
    );
    assert_eq!(
        component(&scene, "b", "gltf:light")["kind"],
        json!({"spot": {"inner_cone_angle": 0.0, "outer_cone_angle": 0.5}})
    );
}

#[test]
fn nodes_outside_the_default_scene_are_hidden_roots() {
    let scene = Model::new(json!({
        "scene": 1,
        "scenes": [{"name": "night", "nodes": [0, 2]}, {"nodes": [2]}, {"name": "empty"}],
        "nodes": [{"name": "moon"}, {"name": "spare"}, {"name": "house"}],
    }))
    .import();
    let roots = scene.roots().map(|id| (scene.name(id).unwrap(), scene.is_visible(id).unwrap()));
    assert_eq!(Vec::from_iter(roots), [("house", true), ("moon", false), ("spare", false)]);
    let hidden = "this node is not in the model's default scene; it becomes a hidden root";
    assert_eq!(summaries(scene.warnings()), [hidden; 2]);
    let reference = |name| json!({"$node": node(&scene, name).to_string()});
    assert_eq!(
        scene.component_json(None, "gltf:document").unwrap().unwrap()["scenes"][0],
        json!({"name": "night", "default": false, "nodes": [reference("moon"), reference("house")]})
    );
}

#[test]
fn extensions_for_renderers_do_not_matter() {
    let required =
        json!(["KHR_draco_mesh_compression", "KHR_texture_basisu", "KHR_mesh_quantization"]);
    let draco =
        json!([{"attributes": {"POSITION": 99}, "extensions": {"KHR_draco_mesh_compression": {}}}]);
    let model = Model::rigged().with("/extensionsRequired", required);
    assert_eq!(model.with("/meshes/0/primitives", draco).import().warnings(), []);
}

#[test]
fn what_is_not_carried_over_is_kept_and_reported() {
    let scene = Model::new(json!({
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}, "extras": 7}],
        "extensionsRequired": ["ACME_portals"],
        "nodes": [{"name": "a", "extensions": {"ACME_portals": {"to": 1}}, "scal": 2}],
    }))
    .with("/asset/copyright", json!("Ada"))
    .import();
    assert_eq!(
        summaries(scene.warnings()),
        [
            "cameras[0]: no node uses this; it is kept among the extras",
            "extensionsRequired[0]: the file requires the extension \"ACME_portals\", which is not \
             applied, so it may not mean what it seems to",
            "extensions.ACME_portals: this extension is not applied; it is kept among the extras",
            "scal: unknown key (did you mean \"scale\"?); it is kept among the extras",
        ]
    );
    let kept = json!({"/extensions/ACME_portals": {"to": 1}, "/scal": 2});
    assert_eq!(component(&scene, "a", "gltf:node"), kept);
    let document = scene.component_json(None, "gltf:document").unwrap().unwrap();
    assert_eq!(document["asset"]["copyright"], "Ada");
    assert_eq!(document["/cameras/0"]["extras"], 7);
}

#[test]
fn depth_costs_no_stack() {
    let chain = (1..20_000).map(|child| json!({"children": [child]})).chain([json!({})]);
    let model = Model::new(json!({"nodes": Vec::from_iter(chain)}));
    assert_eq!(Scene::from_bytes(&model.glb()).unwrap().len(), 20_000);
}
