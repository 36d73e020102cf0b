//! What the schema tells an editor. `validator.rs` covers what it accepts.

use four_scene::serde_json::{self, Value, json};
use four_scene::{Registry, SceneComponent, SceneValue};

use crate::support::{registry, unchanged};

/// Keeps a node alive.
#[derive(SceneComponent)]
#[scene(alias = "life", version = 2, migrate = unchanged)]
struct Health {
    /// Hit points left.
    #[scene(alias = "hp")]
    current: u8,
    small: Pair<u8>,
    large: Pair<String>,
}

#[derive(SceneValue)]
struct Pair<T>(T, T);

fn definitions(registry: &Registry) -> Value {
    serde_json::from_str::<Value>(&registry.json_schema()).unwrap()["definitions"].take()
}

#[test]
fn it_is_pretty_draft_7_with_a_final_newline() {
    let text = Registry::new().json_schema();
    assert!(text.starts_with("{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"));
    assert!(text.ends_with("\n}\n"));
}

#[test]
fn doc_comments_become_descriptions_and_aliases_are_deprecated() {
    let fields = &definitions(&registry!(Health))["Health"]["properties"];
    let byte = json!([{"$ref": "#/definitions/scene.u8"}]);
    assert_eq!(fields["current"], json!({"allOf": byte, "description": "Hit points left."}));
    assert_eq!(fields["hp"]["deprecationMessage"], "Now called \"current\".");
}

#[test]
fn only_the_current_name_and_version_is_suggested() {
    let mut registry = registry!(Health);
    registry.retire("stamina").unwrap();
    let keys = &definitions(&registry)["scene.components"]["properties"];
    assert_eq!(
        keys["health@2"],
        json!({"allOf": [{"$ref": "#/definitions/Health"}], "description": "Keeps a node alive."})
    );
    for (key, reason) in [
        ("health", "An older version, which loads as \"health@2\"."),
        ("life", "An older version, which loads as \"health@2\"."),
        ("life@2", "Now called \"health@2\"."),
        ("stamina", "Retired: loading drops it."),
    ] {
        assert_eq!(keys[key]["deprecationMessage"], reason);
        assert_eq!(keys[key]["doNotSuggest"], true);
    }
}

#[test]
fn each_instantiation_of_a_generic_type_has_a_definition() {
    let definitions = definitions(&registry!(Health));
    assert_eq!(definitions["Pair"]["items"][0], json!({"$ref": "#/definitions/scene.u8"}));
    assert_eq!(definitions["Pair-2"]["items"][0], json!({"type": "string"}));
}

#[test]
fn the_order_of_registration_does_not_matter() {
    #[derive(SceneComponent)]
    struct Armour(Pair<bool>);

    assert_eq!(registry!(Health, Armour).json_schema(), registry!(Armour, Health).json_schema());
}
