//! Which version of its format a file is written in: the lowest that holds it. So a file that uses
//! nothing new stays as it is, and older releases go on reading it.

use super::Saver;
use crate::codec::component::Column;
use crate::codec::json::Json;
use crate::codec::wire::Encoder;
use crate::model::link::has_deep_overrides;
use crate::model::node::Node;

impl Saver<'_> {
    /// Version 2 adds marks, deep overrides and shared bases. As all of a text's layout, this depends on the values alone.
    pub(super) fn text_version(&self) -> u16 {
        let mut encoder = Encoder::new(self.encoder.context.clone(), self.limits.nesting);
        let mut has_marks = |column: &&Column| {
            let may_have = column.info.layout().has_marks();
            (may_have || column.has_any_kept_fields())
                && self.saved_rows(column).any(|row| {
                    encoder.clear();
                    self.row_has_marks(column, row, may_have, &mut encoder)
                })
        };
        let has_marks = self.columns.iter().any(&mut has_marks) || self.has_untyped_marks();
        1 + u16::from(has_marks || self.bases().is_some() || self.has_deep_overrides())
    }

    fn has_deep_overrides(&self) -> bool {
        let nodes = self.instances().iter().filter_map(|&slot| Some(self.node(self.place(slot)?)));
        nodes.filter_map(Node::written_link).any(has_deep_overrides)
    }

    /// Version 2 adds marks, and a column's shape may have one that none of its values has.
    pub(super) fn binary_version(&self) -> u16 {
        let has_marks = |column: &&Column| {
            column.info.layout().has_marks() && self.saved_rows(column).next().is_some()
        };
        if self.columns.iter().any(has_marks) { 2 } else { self.text_version() }
    }

    fn saved_rows(&self, column: &Column) -> impl Iterator<Item = usize> {
        let rows = column.holders().iter().enumerate();
        rows.filter(|&(_, &slot)| self.place(slot).is_some()).map(|(row, _)| row)
    }

    /// A row that cannot be encoded is reported when it is written.
    fn row_has_marks(
        &self,
        column: &Column,
        row: usize,
        may_have: bool,
        encoder: &mut Encoder,
    ) -> bool {
        let live = column.live(row);
        if live.kept_fields.is_some() {
            let payload = live.payload(encoder, &self.graph.ledger.labels);
            return payload.is_ok_and(|(payload, _)| payload.json.has_marks());
        }
        may_have
            && live.encode(encoder).is_ok()
            && column.info.layout().meets_a_mark(&encoder.bytes)
    }

    fn has_untyped_marks(&self) -> bool {
        let (sections, tree) = (&self.graph.ledger.sections, &self.graph.tree);
        let in_sections = sections.others.iter().chain(&self.state).map(|(_, json)| json);
        let mut in_assets = self.rigs.assets().own.values().flat_map(|asset| &asset.members);
        let detailed = tree.slots_with_details().chain(self.instances().iter().copied());
        let mut nodes = detailed.filter_map(|slot| self.place(slot)).map(|place| self.node(place));
        in_sections.chain(&self.meta).any(Json::has_marks)
            || in_assets.any(|(_, json)| json.has_marks())
            || nodes.any(|node| {
                node.details().unknown_keys.iter().any(|(_, json)| json.has_marks())
                    || node.payloads().any(|(_, payload)| payload.json.has_marks())
            })
    }
}
