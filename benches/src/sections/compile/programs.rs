//! Two programs with the same components, each able to save and load all of them both ways.
//!
//! Both use every type, since generic code costs nothing until it is instantiated.

use std::fmt::Write;

pub const COMPONENTS: usize = 200;

const FIELD_TYPES: [&str; 6] = ["f32", "u32", "bool", "String", "[f32; 3]", "Option<f32>"];

pub struct Program {
    pub name: &'static str,
    pub label: &'static str,
    pub source: String,
    dependencies: String,
}

impl Program {
    pub fn manifest(&self) -> String {
        format!(
            "[package]\nname = \"{}\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{}",
            self.name, self.dependencies
        )
    }
}

pub fn with_serde() -> Program {
    const DEPENDENCIES: &str = r#"
postcard = { version = "1", default-features = false, features = ["use-std"] }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#;
    const MAIN: &str = r#"
type State = String;

fn exercise<T: serde::Serialize + serde::de::DeserializeOwned>(text: &mut State) {
    let value: T = serde_json::from_str(text).unwrap();
    let value: T = postcard::from_bytes(&postcard::to_stdvec(&value).unwrap()).unwrap();
    *text = serde_json::to_string(&value).unwrap();
}

fn main() {
    let mut text = std::env::args().nth(1).unwrap();
    exercise_all(&mut text);
    println!("{text}");
}
"#;
    Program {
        name: "with-serde",
        label: "serde, used with JSON and postcard",
        source: components("serde::Serialize, serde::Deserialize") + MAIN,
        dependencies: DEPENDENCIES.into(),
    }
}

pub fn with_four_scene() -> Program {
    const MAIN: &str = r#"
type State = four_scene::Scene;

fn exercise<T: four_scene::SceneComponent>(scene: &mut State) {
    let node = scene.find("node").unwrap();
    let value: T = scene.remove::<T>(node).unwrap();
    scene.insert(node, value).unwrap();
}

fn main() {
    let scene = State::from_json(&std::env::args().nth(1).unwrap()).unwrap();
    let mut scene = State::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    exercise_all(&mut scene);
    println!("{}", scene.to_json().unwrap());
}
"#;
    // A JSON string is a TOML string too.
    let path = serde_json::json!(concat!(env!("CARGO_MANIFEST_DIR"), "/../four-scene"));
    Program {
        name: "with-four-scene",
        label: "four-scene",
        source: components("four_scene::SceneComponent") + MAIN,
        dependencies: format!("four-scene = {{ path = {path} }}\n"),
    }
}

/// The structs, and a function that calls `exercise` with each.
fn components(derives: &str) -> String {
    let mut structs = String::new();
    let mut calls = String::new();
    for index in 0..COMPONENTS {
        writeln!(structs, "#[derive({derives})]\nstruct Component{index} {{").unwrap();
        for field in 0..FIELD_TYPES.len() {
            let ty = FIELD_TYPES[(index + field) % FIELD_TYPES.len()];
            writeln!(structs, "    field_{index}_{field}: {ty},").unwrap();
        }
        structs.push_str("}\n\n");
        writeln!(calls, "    exercise::<Component{index}>(state);").unwrap();
    }
    format!("{structs}fn exercise_all(state: &mut State) {{\n{calls}}}\n")
}
