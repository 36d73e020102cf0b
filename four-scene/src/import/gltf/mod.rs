//! glTF 2.0: lists of nodes, skins, animations and so on, which name each other by index.
//! `docs/gltf.md` says what becomes of each.
//!
//! The gltf crate reads single objects. Its whole-file readers will not do: they panic on some wrong
//! indices, offsets and counts, give no positions, and refuse valid files for extensions that only
//! concern a renderer.

mod accessor;
mod authored;
mod buffer;
mod clips;
mod container;
mod document;
mod hierarchy;
mod ids;
mod matrix;
mod meshopt;
mod model;
mod named_files;
mod node;
mod parts;
mod rigs;
mod skins;
mod spelling;
mod uri;

use super::holder::Holder;
use super::source::Value;
use super::{Draft, read_json};
use crate::base::error::Result;
use crate::base::id::Slot;
use crate::format::Unfinished;
use crate::import::Rules;
use crate::model::node::Node;
use authored::Names;
use container::Chunks;
use hierarchy::Hierarchy;
use model::Model;
pub(crate) use named_files::named_files;
#[cfg(feature = "cli")]
pub(crate) use named_files::{NamedFile, with_named_files};
use parts::Parts;
use rigs::Rigs;

const NAMESPACE: &str = "gltf";

pub(super) fn read_text<'r, 't>(text: &'t str, rules: Rules<'r>) -> Result<Unfinished<'r, 't>> {
    read(Chunks { json: text, binary: None }, rules)
}

pub(super) fn read_binary<'r, 't>(bytes: &'t [u8], rules: Rules<'r>) -> Result<Unfinished<'r, 't>> {
    read(Chunks::of(bytes)?, rules)
}

fn read<'r, 't>(chunks: Chunks<'t>, rules: Rules<'r>) -> Result<Unfinished<'r, 't>> {
    read_json(chunks.json, rules, |draft, top| translate(draft, top, chunks, rules))
}

fn translate(
    draft: &mut Draft,
    top: Value<'_>,
    chunks: Chunks<'_>,
    rules: Rules<'_>,
) -> Result<()> {
    let mut document = Holder::new(draft, NAMESPACE, Slot::SCENE, top);
    if document::check_version(&mut document).is_none() {
        return Ok(());
    }
    let model = Model::of(&mut document, chunks, rules.reading);
    document.draft.limits.check_nodes(model.nodes.items.len())?;
    document.draft.spending.budget.check()?;
    let Some(hierarchy) = Hierarchy::of(&mut document, &model) else { return Ok(()) };
    let parts = Parts::of(&mut document, &model);
    let ids = ids::of_nodes(&mut document, &model, &hierarchy, &parts);
    let names = Names::of(&model, &hierarchy, &ids, &parts, rules.types);
    document::read(&mut document, &model, &hierarchy, &ids, &names);
    Rigs::read(&mut document, &model, &ids, &parts);
    document.finish();

    let mut slots = vec![Slot::SCENE; ids.len()];
    for &index in &hierarchy.order {
        let source = model.nodes.items[index];
        let parent = hierarchy.parents[index].map_or(Slot::SCENE, |parent| slots[parent]);
        slots[index] = draft.add_node(Node::new(ids[index], &model::name_of(source)), parent)?;
        let mut holder = Holder::new(draft, NAMESPACE, slots[index], source);
        node::read(&mut holder, &model, &parts, &names);
        if hierarchy.is_offstage(index) {
            node::hide_offstage(&mut holder);
        }
        holder.finish();
    }
    Ok(())
}
