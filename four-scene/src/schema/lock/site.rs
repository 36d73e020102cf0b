//! Where in a component a value is.

use std::any::TypeId;

use crate::codec::component::ComponentInfo;
use crate::codec::wire::Named;
use crate::format::STATE;

#[derive(Clone, Default)]
pub(super) struct Site {
    /// From the component, by the names in the lock.
    pub path: String,
    /// The innermost Rust type, and where in `path` its part starts.
    owner: Option<(&'static Named, usize)>,
    /// Whether this is within a map's key or a set's item, where values have to stay distinct.
    pub is_in_key: bool,
    /// The innermost value whose own migration would reach this place, and its version.
    pub migrator: Option<(&'static Named, u32)>,
    /// The version in the mark that has just been entered, and the length of `path` there.
    mark: Option<(u32, usize)>,
    /// Another component that has a migration, if this is within a field of that type.
    pub migrated_type: Option<&'static ComponentInfo>,
}

impl Site {
    /// The `snapshot` fields of the Rust type `owner`, under the name that a load reports them by.
    pub fn state(owner: Option<&'static Named>) -> Self {
        Self::default().inside(owner).member(STATE)
    }

    pub fn member(&self, name: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{}{dot}{name}", self.path), ..*self }
    }

    pub fn index(&self, index: &str) -> Self {
        Self { path: format!("{}[{index}]", self.path), ..*self }
    }

    pub fn key(self) -> Self {
        Self { is_in_key: true, ..self }
    }

    /// The same place, as seen from inside the type that is there.
    pub fn inside(&self, named: Option<&'static Named>) -> Self {
        let owner = named.map(|named| (named, self.path.len()));
        let mark = self.mark.filter(|&(_, length)| length == self.path.len());
        let version = mark.map_or(1, |(version, _)| version);
        let migrator = named.filter(|named| named.takes_version).map(|named| (named, version));
        Self { owner: owner.or(self.owner), migrator: migrator.or(self.migrator), ..self.clone() }
    }

    pub fn at_version(&self, version: u32) -> Self {
        Self { mark: Some((version, self.path.len())), ..self.clone() }
    }

    pub fn within_migrated(&self, info: Option<&'static ComponentInfo>) -> Self {
        Self { migrated_type: info.or(self.migrated_type), ..self.clone() }
    }

    pub fn is_owned_by(&self, named: Option<&Named>) -> bool {
        self.owner.map(|(owner, _)| owner.type_id) == named.map(|named| named.type_id)
    }

    /// The innermost Rust type and the path within it, which are the same whatever holds that type.
    pub fn origin(&self) -> Option<(TypeId, String)> {
        let (named, start) = self.owner?;
        Some((named.type_id, self.path[start..].trim_start_matches('.').to_owned()))
    }

    pub fn owner_name(&self) -> String {
        format!("`{}`", self.owner.map_or("", |(named, _)| named.rust_name))
    }
}
