//! What a reflected type is called in files.

use bevy_reflect::Type;
use heck::ToKebabCase;

use crate::BoxError;
use crate::codec::wire::Migrate;
use crate::hosts::bevy::computed::name_in_bevy;

/// What `#[scene(name, alias, version, migrate)]` would say of a reflected component or resource. Give
/// it to [`SceneApp::save_as`](crate::bevy_0_20::SceneApp::save_as).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SavedAs {
    name: Option<&'static str>,
    aliases: Vec<&'static str>,
    pub(super) migration: Option<(u32, Migrate)>,
}

impl SavedAs {
    /// The defaults: the type's own name, and version 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name that files use.
    pub fn name(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A former name, which is read and never written.
    pub fn alias(mut self, alias: &'static str) -> Self {
        self.aliases.push(alias);
        self
    }

    /// The version that is written, and the function that takes older data from the version `from` to
    /// the next.
    pub fn version(
        self,
        version: u32,
        migrate: fn(u32, &mut serde_json::Value) -> Result<(), BoxError>,
    ) -> Self {
        Self { migration: Some((version, migrate)), ..self }
    }

    /// The name, then the aliases.
    pub(super) fn names(&self, ty: Type) -> Vec<&'static str> {
        let name = self.name.unwrap_or_else(|| own_name(ty).leak());
        [name].into_iter().chain(self.aliases.iter().copied()).collect()
    }

    /// Why no file could hold this, if none could.
    pub(super) fn fault(&self) -> Option<String> {
        let is_part = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let is_name = |name: &&&str| name.split(':').all(is_part) && !name.starts_with("four:");
        let wrong = self.name.iter().chain(&self.aliases).find(|name| !is_name(name));
        let advice = "use letters, digits, `-`, `_`, `.` and `:`, and do not start with `four:`";
        let is_unversioned = self.migration.is_some_and(|(version, _)| version == 0);
        (wrong.map(|name| format!("{name:?} cannot be its name; {advice}")))
            .or_else(|| is_unversioned.then(|| "versions start at 1".to_owned()))
    }
}

/// As the derive would name it, so that a type can change from one to the other. It has no module, and
/// all of Bevy's crates are one, so that a type can move. Arguments follow after dots.
fn own_name(ty: Type) -> String {
    let words = ty.short_path().split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = Vec::from_iter(words.map(str::to_kebab_case).filter(|word| !word.is_empty()));
    let namespace = if name_in_bevy(ty.path()).is_some() { "bevy:" } else { "" };
    format!("{namespace}{}", words.join("."))
}
