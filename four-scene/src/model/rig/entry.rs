//! What skins and clips have in common, so that each is stored, copied and spelled by the same code.

use std::sync::Arc;

use smol_str::ToSmolStr;

use super::{Rigs, Table};
use crate::base::error::Place;
use crate::base::id::NodeId;
use crate::codec::json::{Json, Members};
use crate::codec::value::SceneValue;
use crate::codec::wire::{Problem, Shape};

/// An entry's long lists of numbers, which the binary format stores raw.
pub(crate) type Floats = Vec<Arc<[f32]>>;

pub(super) type Visit<'v> = dyn FnMut(&[Place<'_>], NodeId) + 'v;

pub(crate) trait Entry: SceneValue + Clone + PartialEq {
    const SECTION: &str;
    const NOUN: &str;

    fn table(rigs: &Rigs) -> &Table<Self>;
    fn table_mut(rigs: &mut Rigs) -> &mut Table<Self>;
    fn name(&self) -> &str;

    /// The first thing that would keep this from being used or saved.
    fn check(&self) -> Result<(), Problem>;

    /// Calls `visit` with the path and the target of every node reference.
    fn visit_nodes(&self, visit: &mut Visit<'_>);
    fn remap(&mut self, map: &dyn Fn(NodeId) -> NodeId);

    /// Notes that all of this entry's scene now hangs under `parent`.
    fn move_under(&mut self, _parent: NodeId) {}

    /// Holds on to what the fields do not: unknown keys, and digits beyond an `f32`.
    fn keep_unknown(&mut self, read: &Json);
    fn restore_unknown(&self, written: &mut Json);

    fn has_digits(&self) -> bool;
    /// Forgets the digits of the lists that have been edited.
    fn drop_stale_digits(&mut self);

    /// Leaves the lists empty.
    fn take_floats(&mut self) -> Floats;
    /// `None` if these are not as many as [`Self::take_floats`] gives.
    fn put_floats(&mut self, floats: Floats) -> Option<()>;
}

/// The fields of an object that this build does not know.
///
/// They travel with the value, unlike a component's, since remapping changes every item of a list and
/// would leave no way to tell which had them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Unknown(Members);

impl Unknown {
    pub(super) fn of<T: SceneValue>(read: &Json) -> Self {
        let Shape::Struct(_, body) = T::__shape() else { return Self::default() };
        let is_known = |key: &str| body.fields().iter().any(|field| field.answers_to(key));
        let members = read.as_object().unwrap_or_default().iter();
        Self(members.filter(|(key, _)| !is_known(key)).cloned().collect())
    }

    pub(super) fn restore(&self, written: &mut Json) {
        if let Json::Object(members) = written {
            members.extend(self.0.iter().cloned());
        }
    }

    pub(super) fn visit_nodes(&self, outer: &[Place<'_>], visit: &mut Visit<'_>) {
        for (key, json) in &self.0 {
            json.visit_references(&mut |path, spelled| {
                visit(&[outer, &[Place::Key(key)], path].concat(), NodeId::spelled(spelled));
            });
        }
    }

    pub(super) fn remap(&mut self, map: &dyn Fn(NodeId) -> NodeId) {
        self.0.iter_mut().for_each(|(_, json)| remap_json(json, map));
    }
}

pub(super) fn remap_json(json: &mut Json, map: &dyn Fn(NodeId) -> NodeId) {
    json.redirect_references(&|spelled| {
        let id = NodeId::spelled(spelled);
        Some(map(id)).filter(|&mapped| mapped != id).map(|mapped| mapped.to_smolstr())
    });
}

pub(super) fn invalid(place: &[Place<'_>], message: impl Into<String>) -> Problem {
    Problem::invalid(message).within(place)
}

pub(super) fn check_finite(place: &[Place<'_>], numbers: &[f32]) -> Result<(), Problem> {
    match numbers.iter().position(|number| !number.is_finite()) {
        None => Ok(()),
        Some(index) => {
            let message = format!("expected a finite number, found {}", numbers[index]);
            Err(invalid(&[Place::Index(index)], message).within(place))
        }
    }
}
