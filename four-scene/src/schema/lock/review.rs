//! A build held against its lock file.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::breaks::Break;
use super::components::compare;
use super::describe::describe;
use super::model::Lock;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result, quote};
use crate::format::Registry;
use crate::format::text;
use crate::io::save_bytes;

pub(super) struct Review<'p> {
    path: &'p Path,
    old: Option<Lock>,
    /// With the history that it inherits.
    new: Lock,
    /// Each with one holder.
    breaks: Vec<Break>,
    uses_crlf: bool,
}

impl<'p> Review<'p> {
    pub fn of_existing(registry: &Registry, path: &'p Path) -> Result<Self> {
        let bytes =
            fs::read(path).map_err(|error| Error::io("read the lock", error).in_file(path))?;
        let text = text::decode(&bytes).map_err(|error| error.in_file(path))?;
        let old = Lock::from_text(&text).map_err(|error| error.in_file(path))?;
        let mut new = describe(registry);
        let breaks = compare(&old, &mut new);
        Ok(Self { path, old: Some(old), new, breaks, uses_crlf: text.contains("\r\n") })
    }

    /// As [`Self::of_existing`], but the file may be missing.
    pub fn of_any(registry: &Registry, path: &'p Path) -> Result<Self> {
        match Self::of_existing(registry, path) {
            Err(error) if is_missing(&error) => {}
            other => return other,
        }
        let new = describe(registry);
        if new.components.is_empty() && new.retired.is_empty() {
            let message = "there is no component to lock; if the linker left yours out, add \
                           `use your_crate as _;`";
            return Err(Error::new(DiagnosticKind::Lock, message).in_file(path));
        }
        Ok(Self { path, old: None, new, breaks: Vec::new(), uses_crlf: false })
    }

    /// Fails if one of `accepted` has no break, so that a stale list cannot cover a later one.
    pub fn breaks_except(&self, accepted: &[&str]) -> Result<Vec<Break>> {
        let is_broken = |name: &str| self.breaks.iter().any(|found| found.holders[0].name == name);
        if let Some(name) = accepted.iter().find(|name| !is_broken(name)) {
            let message = format!("{} has no break to accept; leave it out", quote(name));
            return Err(Error::new(DiagnosticKind::InvalidArgument, message).in_file(self.path));
        }
        let is_open = |found: &&Break| !accepted.contains(&found.holders[0].name.as_str());
        Ok(Break::gather(self.breaks.iter().filter(is_open).cloned()))
    }

    /// A warning for each difference from the lock.
    pub fn unrecorded(&self) -> Vec<Diagnostic> {
        let (Some(old), new) = (&self.old, &self.new) else { return Vec::new() };
        let note = |component: Option<&String>, change: &str| {
            let message = format!("{change}, which the lock does not record yet");
            let mut diagnostic = Diagnostic::new(DiagnosticKind::Lock, message);
            diagnostic.component = component.cloned();
            diagnostic
        };
        let mut notes = Vec::new();
        if old.save_version != new.save_version {
            notes.push(note(None, &format!("the save version is now {}", new.save_version)));
        }
        for (name, component) in &new.components {
            match old.components.get(name) {
                None => notes.push(note(Some(name), "is a new name")),
                Some(locked) if locked.to_text() == component.to_text() => {}
                Some(_) => notes.push(note(Some(name), "has a safe change")),
            }
        }
        notes.extend(
            new.retired.difference(&old.retired).map(|name| note(Some(name), "is retired")),
        );
        Diagnostic::name_file(&mut notes, self.path);
        notes
    }

    /// Leaves a file that has nothing to learn untouched, and keeps its line endings otherwise.
    pub fn write(&self) -> Result<()> {
        let text = self.new.to_text();
        if self.old.as_ref().is_some_and(|old| old.to_text() == text) {
            return Ok(());
        }
        let text = if self.uses_crlf { text.replace('\n', "\r\n") } else { text };
        save_bytes(self.path, text.as_bytes())
    }
}

pub(super) fn is_missing(error: &Error) -> bool {
    error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound)
}
