//! The files that every sequence starts with, all at `save_version` 1.

use serde_json::{Value, json};

pub const LEVEL: &str = "level";
pub const PREFABS: [&str; 5] = ["chair", "sofa", "inn", "study", "street"];

/// The nodes of each file. A file needs only those before it.
pub fn all() -> [(&'static str, Value); 6] {
    let chair = json!([
        {"id": "seat", "name": "seat", "components": {"light": {"hue": 1, "watts": 2}, "walk": {"speed": 100}}},
        {"id": "leg", "name": "leg", "parent": "seat", "components": {"armour": {"points": 1}}},
    ]);
    let sofa = json!([
        {"id": "seat", "name": "seat", "components": {"wire": {"to": {"$node": "cushion"}}, "armour@2": {"rating": 2}}},
        {"id": "cushion", "name": "cushion", "parent": "seat", "components": {"light": {"hue": 0, "watts": 1}}},
        {"id": "rug", "name": "rug", "components": {"swim": {"speed": 101}}},
    ]);
    // An eager instance within a prefab.
    let inn = json!([
        {"id": "room", "name": "room", "instance": {"source": "chair", "overrides": {
            "seat": {"components": {"light": {"set": {"watts": 3}, "base": {"hue": 1, "watts": 2}}}},
        }}},
        {"id": "sign", "name": "sign", "components": {"wire": {"to": {"$node": "room/leg"}}}},
    ]);
    // A placeholder within a prefab, with overrides and with a node that waits for it.
    let study = json!([
        {"id": "room", "name": "room", "instance": {"source": "chair", "lazy": true, "overrides": {
            "seat": {
                "children": [{"$node": "lamp"}],
                "components": {"walk": {"set": {"speed": 102}, "base": {"speed": 100}}},
            },
            "leg": {"components": {
                "armour@2": {"set": {"rating": 3}, "base": {"rating": 1}},
                "light": {"value": {"hue": 2, "watts": 0}},
            }},
        }}},
        {"id": "lamp", "name": "lamp", "parent": "room", "components": {"wire": {"to": {"$node": "room/seat"}}}},
    ]);
    let street = json!([
        {"id": "house", "name": "house", "instance": {"source": "study", "lazy": true}},
        {"id": "shop", "name": "shop", "instance": {"source": "sofa", "lazy": true, "overrides": {
            "rug": {"removed": true},
        }}},
    ]);
    // `hall` and `yard` are twins.
    let level = json!([
        {"id": "hero", "name": "hero", "components": {"wire": {"to": {"$node": "yard/seat"}}, "light": {"hue": 3, "watts": 3}}},
        {"id": "hall", "name": "hall", "instance": {"source": "sofa", "overrides": {
            "rug": {"components": {"swim": {"set": {"speed": 5}, "base": {"speed": 101}}}},
        }}},
        {"id": "yard", "name": "yard", "instance": {"source": "sofa", "lazy": true, "overrides": {
            "seat": {"components": {
                "armour": {"set": {"points": 0}, "base": {"points": 2}},
                "wire": {"set": {"to": {"$node": "hall/cushion"}}, "base": {"to": {"$node": "yard/cushion"}}},
            }},
        }}},
        {"id": "den", "name": "den", "instance": {"source": "study"}},
        {"id": "pub", "name": "pub", "instance": {"source": "inn"}},
        {"id": "lane", "name": "lane", "instance": {"source": "street", "lazy": true}},
    ]);
    [
        ("chair", chair),
        ("sofa", sofa),
        ("inn", inn),
        ("study", study),
        ("street", street),
        (LEVEL, level),
    ]
}
