//! Keys that start with `$` belong to the format: references, and wrappers for what JSON lacks.

use std::borrow::Cow;
use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::Json;
use crate::base::error::Place;

/// `{"$node": id}` refers to a node.
pub(crate) const NODE: &str = "$node";
/// `{"$asset": key}` refers to an asset.
pub(crate) const ASSET: &str = "$asset";
/// `{"$some": null}` is `Some(None)`, which a bare `null` could not tell from `None`.
pub(crate) const SOME: &str = "$some";
/// `{"$number": "NaN"}` is a number that has to be a string, where no type says that it is one.
pub(crate) const NUMBER: &str = "$number";

pub(crate) fn is_reserved(key: &str) -> bool {
    key.starts_with('$') && !key.starts_with("$$")
}

/// How a file spells a key of the user's.
pub(crate) fn escape(key: &str) -> Cow<'_, str> {
    if key.starts_with('$') { format!("${key}").into() } else { key.into() }
}

/// The user's key, or `None` for a reference. Other keys with a single `$` are taken as typed,
/// since people write `$schema` and `$ref` by hand.
pub(crate) fn unescape(key: &str) -> Option<&str> {
    match key {
        NODE | ASSET => None,
        _ if key.starts_with("$$") => Some(&key[1..]),
        _ => Some(key),
    }
}

impl Json {
    /// The content of `{key: content}`.
    pub fn wrapped(&self, key: &str) -> Option<&Self> {
        self.sole_member().filter(|&(found, _)| found == key).map(|(_, content)| content)
    }

    pub fn as_node_reference(&self) -> Option<&str> {
        self.wrapped(NODE)?.as_str()
    }

    /// Whether an `Option` has to wrap this value in `$some` to tell it from its own `None`.
    pub fn resembles_none(&self) -> bool {
        *self == Self::Null || self.wrapped(SOME).is_some()
    }

    /// Calls `visit` with the path and the spelled id of every node reference.
    pub fn visit_references<'j>(&'j self, visit: &mut dyn FnMut(&[Place<'j>], &'j str)) {
        self.visit_references_at(&mut Vec::new(), visit);
    }

    pub fn has_references(&self) -> bool {
        let mut is_found = false;
        self.visit_references(&mut |_, _| is_found = true);
        is_found
    }

    fn visit_references_at<'j>(
        &'j self,
        path: &mut Vec<Place<'j>>,
        visit: &mut dyn FnMut(&[Place<'j>], &'j str),
    ) {
        if let Some(id) = self.as_node_reference() {
            return visit(path, id);
        }
        let mut descend = |place, child: &'j Self| {
            if !child.is_scalar() {
                path.push(place);
                child.visit_references_at(path, visit);
                path.pop();
            }
        };
        match self {
            Self::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| descend(Place::Index(at), item));
            }
            Self::Object(members) => {
                members.iter().for_each(|(key, value)| descend(Place::Key(key), value));
            }
            _ => {}
        }
    }

    /// Adds the key of every asset reference to `keys`.
    pub fn collect_asset_keys(&self, keys: &mut BTreeSet<SmolStr>) {
        match (self.wrapped(ASSET), self) {
            (Some(Self::String(key)), _) => _ = keys.insert(key.clone()),
            (_, Self::Array(items)) => items.iter().for_each(|item| item.collect_asset_keys(keys)),
            (_, Self::Object(members)) => {
                members.iter().for_each(|(_, value)| value.collect_asset_keys(keys))
            }
            _ => {}
        }
    }

    /// Points every node reference for which `redirect` gives a spelled id at that id.
    pub fn redirect_references(&mut self, redirect: &dyn Fn(&str) -> Option<SmolStr>) {
        if let Some(id) = self.as_node_reference().and_then(redirect) {
            *self = Self::wrap(NODE, Self::String(id));
            return;
        }
        match self {
            Self::Array(items) => {
                items.iter_mut().for_each(|item| item.redirect_references(redirect))
            }
            Self::Object(members) => {
                members.iter_mut().for_each(|(_, value)| value.redirect_references(redirect));
            }
            _ => {}
        }
    }
}
