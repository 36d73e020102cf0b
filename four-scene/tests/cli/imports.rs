use crate::Folder;

const FOURJS: &str = r#"{"formatVersion": 1, "nodes": [
  {"type": "group", "id": "ship", "name": "Ship", "tags": ["hero"], "children": [
    {"type": "group", "id": "lift", "components": [{"type": "kinematic-controller", "data": {}}]}
  ]}
]}"#;

const FSCENE: &str = r#"{"fscene": 2, "documentId": "X0YSK0FWY14EKA1VG12HZRWRTM",
  "nodes": {
    "n:00000SR000000": {"name": "Mast", "children": ["n:00000SR000002"]},
    "n:00000SR000002": {"name": "Lamp", "components": [{"type": "glow", "properties": {}}]}
  },
  "roots": ["n:00000SR000000"]
}"#;

const FOURJS_TREE: &str = "\
Ship (ship): fourjs:node
└─ (lift): four:kinematic-controller, fourjs:node
";

const FSCENE_TREE: &str = "\
(globals): fscene:document
Mast (n:00000SR000000)
└─ Lamp (n:00000SR000002): fscene:glow
";

#[test]
fn other_tools_documents_are_checked_listed_and_converted() {
    for (document, tree) in [(FOURJS, FOURJS_TREE), (FSCENE, FSCENE_TREE)] {
        let folder = Folder::with(&[("theirs", document)]);
        folder.run("check theirs").gives(0, "theirs: ok, 2 nodes\n", "");
        folder.run("convert theirs a.json").gives(0, "", "");
        folder.run("convert theirs a.bin").gives(0, "", "");
        for file in ["theirs", "a.json", "a.bin"] {
            folder.run(&format!("tree {file}")).gives(0, tree, "");
        }
        folder.run("fmt --check a.json").gives(0, "", "");
        folder.run("convert a.bin -").gives(0, &folder.text("a.json"), "");
    }
}

#[test]
fn they_are_never_rewritten() {
    for (document, whose) in [(FOURJS, "a fourJS"), (FSCENE, "an .fscene")] {
        let folder = Folder::with(&[("theirs", document)]);
        let note = format!(
            "note: theirs: left alone, as it is {whose} document; `convert` makes a scene file of it\n"
        );
        folder.assert_untouched("theirs", || {
            folder.run("fmt theirs").gives(0, "", &note);
            folder.run("upgrade theirs").gives(0, "[1/1] theirs: left alone\n", &note);
        });
    }
}

#[test]
fn a_converted_model_s_keys_lead_to_the_model() {
    let model = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{}]}"#;
    let level = crate::support::scene(r#"{"instance": {"source": "../models/rock.gltf"}}"#);
    let folder = Folder::with(&[("models/rock.gltf", model), ("levels/one.scene.json", &level)]);
    let cases = [
        ("models/rock.gltf", "models/rock.gltf#Mesh0"),
        ("--expand levels/one.scene.json", "models/rock.gltf#Mesh0"),
        ("--asset-root . models/rock.gltf", "/models/rock.gltf#Mesh0"),
    ];
    for (input, key) in cases {
        folder.run(&format!("convert {input} out.scene.json")).gives(0, "", "");
        assert!(folder.text("out.scene.json").contains(&format!("\"{key}\"")), "{input}");
    }
}
