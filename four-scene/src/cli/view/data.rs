//! What the page is given. Its nodes are numbered from 0, the scene itself, with each after its parent.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::base::error::{Diagnostic, Step, ValuePath, clip};
use crate::base::id::IdMap;
use crate::cli::inspection::Inspection;
use crate::codec::json::{Json, marks};
use crate::diff::{Change, changes, scene_record};
use crate::graph::{Graph, Storage};
use crate::model::asset::{ASSETS, BYTES};
use crate::model::rig::{Clip, Entry, Skin};

/// The bits of a node's flags, as `scene.js` has them too.
mod is {
    pub const HIDDEN: u8 = 1;
    pub const INSTANCE: u8 = 2;
    pub const MEMBER: u8 = 4;
    pub const ADDED: u8 = 8;
    pub const REMOVED: u8 = 16;
    pub const CHANGED: u8 = 32;
}

pub(super) struct Data {
    pub scene: String,
    /// A line of JSON for each node, which the page reads only when it is shown.
    pub records: String,
}

#[derive(Default)]
struct Nodes {
    numbers: IdMap<usize>,
    ids: Vec<String>,
    names: Vec<String>,
    parents: Vec<usize>,
    flags: Vec<u8>,
    /// Three to a node, in the world's space.
    places: Vec<f32>,
    overrides: BTreeMap<usize, Vec<Value>>,
    records: String,
}

impl Data {
    pub fn of(files: &[Cow<'_, str>], old: Option<&Inspection>, new: &Inspection) -> Self {
        let mut nodes = Nodes::default();
        nodes.push("", "Scene", 0, 0, [f32::NAN; 3], &sections(&new.graph));
        nodes.add(new, 0);
        old.inspect(|old| nodes.add(old, is::REMOVED));
        let (changes, former_places) = old.map(|old| nodes.changes(old, new)).unwrap_or_default();
        let problem = |severity, it: &Diagnostic| {
            json!([
                it.node().and_then(|id| nodes.numbers.get(&id)),
                severity,
                it.to_string(),
                it.message()
            ])
        };
        let errors = new.errors.iter().map(|it| problem("error", it));
        let warnings =
            Vec::from_iter(errors.chain(new.warnings.iter().map(|it| problem("warning", it))));
        // A `Value` would widen each to an `f64`, with twice the digits.
        let places = serde_json::to_string(&nodes.places).expect("floats are JSON");
        let Nodes { ids, names, parents, flags, overrides, records, .. } = nodes;
        let rest = json!({
            "files": files, "ids": ids, "names": names, "parents": parents, "flags": flags,
            "overrides": overrides, "changes": changes, "formerPlaces": former_places, "warnings": warnings,
        });
        Self { scene: format!("[{rest},{places}]"), records }
    }
}

type Changes = BTreeMap<usize, Vec<Value>>;

impl Nodes {
    fn push(
        &mut self,
        id: &str,
        name: &str,
        parent: usize,
        flags: u8,
        place: [f32; 3],
        record: &Json,
    ) {
        self.ids.push(id.into());
        self.names.push(name.into());
        self.parents.push(parent);
        self.flags.push(flags);
        self.places.extend(place);
        record.write_compact(&mut self.records);
        self.records.push('\n');
    }

    /// Adds the nodes that are not there yet.
    fn add(&mut self, inspection: &Inspection, flags: u8) {
        let Graph { tree, ledger, .. } = &inspection.graph;
        for (slot, [.., x, y, z, _]) in tree.world_matrices() {
            let (node, number) = (tree.node(slot), self.ids.len());
            if *self.numbers.entry(node.id).or_insert(number) != number {
                continue;
            }
            let own = [
                (is::HIDDEN, node.details().is_hidden),
                (is::INSTANCE, node.written_link().is_some()),
                (is::MEMBER, inspection.instance_of(slot).is_some()),
            ];
            let flags =
                own.iter().fold(flags, |flags, &(bit, is_set)| flags | (bit * u8::from(is_set)));
            let parent = tree.parent_id(slot).map_or(0, |id| self.numbers[&id]);
            self.push(
                &ledger.labels.spell(node.id),
                &node.name,
                parent,
                flags,
                [x, y, z],
                &inspection.record(slot),
            );
            let paths = inspection.overridden.get(&node.id).filter(|paths| !paths.is_empty());
            self.overrides.extend(paths.map(|paths| (number, paths.iter().map(steps).collect())));
        }
    }

    /// For each node that has changed, a path, the old and the new text of each change; and where it was.
    fn changes(
        &mut self,
        old: &Inspection,
        new: &Inspection,
    ) -> (Changes, BTreeMap<usize, [f32; 3]>) {
        let (old, new, mut all) = (&old.graph, &new.graph, Changes::new());
        let under = |graph: &Graph, parent: Option<_>| {
            let slot = parent.and_then(|id| graph.tree.slot(id));
            slot.map_or("among the roots".to_owned(), |it| graph.describe(it).text)
        };
        for change in changes(old, new, &|_| false) {
            let number = change.node().map_or(0, |id| self.numbers[&id]);
            let (flag, line) = match change {
                Change::Add { .. } => (is::ADDED, None),
                Change::Remove { .. } => (is::REMOVED, None),
                Change::Move { from, to, .. } if from.parent == to.parent => {
                    let after = |graph, at: Option<_>| {
                        at.map_or("first".to_owned(), |_| format!("after {}", under(graph, at)))
                    };
                    (
                        is::CHANGED,
                        Some(json!([["order"], after(old, from.after), after(new, to.after)])),
                    )
                }
                Change::Move { from, to, .. } => (
                    is::CHANGED,
                    Some(json!([["parent"], under(old, from.parent), under(new, to.parent)])),
                ),
                Change::Edit { edit, .. } if edit.old == edit.new => continue,
                Change::Edit { edit, .. } => {
                    let [old, new] = [edit.old, edit.new]
                        .map(|it| it.map(|it| clip(&it.to_compact()).into_owned()));
                    (is::CHANGED, Some(json!([steps(&edit.path), old, new])))
                }
            };
            self.flags[number] |= flag;
            all.entry(number).or_default().extend(line);
        }
        let moved = old.tree.world_matrices().filter_map(|(slot, [.., x, y, z, _])| {
            let number = self.numbers[&old.tree.node(slot).id];
            let has_moved =
                all.contains_key(&number) && self.places[3 * number..][..3] != [x, y, z];
            has_moved.then_some((number, [x, y, z]))
        });
        let former_places = moved.collect();
        (all, former_places)
    }
}

/// As a field's path, which has no step for a wrapper.
fn steps(path: &ValuePath) -> Value {
    let step = |step: &Step| match step {
        Step::Key(key) if marks::version_in(key).is_some() || key == "$some" => None,
        Step::Key(key) => Some(json!(key.as_str())),
        Step::Index(index) => Some(json!(index)),
    };
    path.iter().filter_map(step).collect()
}

/// The scene's record, without what is empty and without the bulk of assets, skins and clips.
fn sections(graph: &Graph) -> Json {
    fn drop_bulk(json: &mut Json) {
        match json {
            Json::Object(members) => {
                members.retain(|(key, _)| {
                    ![BYTES, "times", "values", "inverse_bind_matrices"].contains(&&**key)
                });
                members
                    .iter_mut()
                    .filter(|(key, _)| key == "channels")
                    .for_each(|(_, it)| drop_bulk(it));
            }
            Json::Array(items) => items.iter_mut().for_each(drop_bulk),
            _ => {}
        }
    }
    let Json::Object(mut members) = scene_record(graph) else { return Json::Null };
    members.retain(|(_, section)| section.as_object() != Some(&[]));
    for (key, section) in &mut members {
        if let (ASSETS | Skin::SECTION | Clip::SECTION, Json::Object(entries)) =
            (key.as_str(), section)
        {
            entries.iter_mut().for_each(|(_, entry)| drop_bulk(entry));
        }
    }
    Json::Object(members)
}
