//! The project's files as trees. This reads only as much of the text format as they use.

use serde_json::Value as Json;

use super::node::{Link, Node, Override};
use super::tree::Tree;
use super::values::{Id, Kind, Part, Unit, Value, Values, blank};

pub fn tree(nodes: &Json) -> Tree {
    Tree { nodes: items(nodes).map(node).collect(), ..Tree::default() }
}

fn node(json: &Json) -> Node {
    let mut values = blank(json["name"].as_str().unwrap());
    members(&json["components"]).for_each(|(key, payload)| values.extend(fields(key, payload)));
    let (id, parent) = (text(&json["id"]), json.get("parent").map(text));
    Node { id, parent, values, heat: 0, link: json.get("instance").map(link) }
}

fn link(json: &Json) -> Link {
    let overrides = members(&json["overrides"]).map(|(id, it)| (id.clone(), overriding(it)));
    let (source, is_lazy) = (text(&json["source"]), json["lazy"] == true);
    Link { source, is_lazy, overrides: overrides.collect(), ..Link::default() }
}

fn overriding(json: &Json) -> Override {
    let children = items(&json["children"]).map(|child| text(&child["$node"])).collect();
    let mut it = Override { is_removed: json["removed"] == true, children, ..Override::default() };
    for (key, change) in members(&json["components"]) {
        let values = fields(key, change.get("set").unwrap_or(&change["value"]));
        match change.get("set") {
            Some(_) => it.parts.extend(values.keys().copied().map(Part::Unit)),
            None => _ = it.parts.insert(Part::Component(kind(key))),
        }
        it.values.extend(values);
    }
    it
}

fn kind(key: &str) -> Kind {
    match key {
        "light" => Kind::Light,
        "wire" => Kind::Wire,
        "armour" | "armour@2" => Kind::Armour,
        "walk" => Kind::Walk,
        "swim" => Kind::Swim,
        _ => panic!("no component is called {key}"),
    }
}

fn fields(key: &str, payload: &Json) -> Values {
    let field = |(name, value): (&String, &Json)| {
        let unit = if name == "watts" { Unit::Watts } else { kind(key).units()[0] };
        match value.as_u64() {
            Some(number) => (unit, Value::Number(number as u32)),
            None => (unit, Value::Node(text(&value["$node"]))),
        }
    };
    members(payload).map(field).collect()
}

fn text(json: &Json) -> Id {
    json.as_str().unwrap().into()
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn members(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}
