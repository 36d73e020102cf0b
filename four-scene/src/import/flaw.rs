//! Reading a part that a document can do without, such as a clip or a light.
//!
//! What is wrong with such a part must not cost the whole document. So its reader runs as an
//! *attempt*, which holds the error back, and the caller keeps the part and warns of it.

use super::holder::Holder;
use super::source::Value;
use crate::base::error::DiagnosticKind;
use crate::codec::json::Json;

/// The error that an attempt has held back.
#[derive(Clone)]
pub(super) struct Flaw<'s> {
    pub value: Value<'s>,
    pub kind: DiagnosticKind,
    pub message: String,
}

/// There is no flaw where the failure has been reported, as one of the whole load.
pub(super) type Attempt<'s, T> = Result<T, Option<Flaw<'s>>>;

impl<'s> Holder<'_, 's> {
    /// Runs `read`, and returns its first error in place of reporting it.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Attempt<'s, T> {
        let outer = self.attempt.replace(None);
        let result = read(self);
        match std::mem::replace(&mut self.attempt, outer).flatten() {
            None => result.ok_or(None),
            flaw => Err(flaw),
        }
    }

    /// Goes on from an earlier attempt, as if its reader had just run. Parts share what they read.
    #[cfg(feature = "gltf")]
    pub fn resume<'a, T>(&mut self, attempt: &'a Attempt<'s, T>) -> Option<&'a T> {
        if let Err(Some(Flaw { value, kind, message })) = attempt {
            self.error(*value, *kind, message.clone());
        }
        attempt.as_ref().ok()
    }

    /// What `read` makes of `part`. If it fails, the part is kept as it is, with a warning.
    pub fn optional<T>(
        &mut self,
        part: Value<'s>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let attempt = self.attempt(read);
        let keep = |flaw| self.keep_flawed(part, self.plain(part), "it", flaw);
        attempt.map_err(|flaw| flaw.map(keep)).ok()
    }

    /// Keeps `json` for a part that cannot be used, and warns of it by its `name`.
    pub fn keep_flawed(&mut self, part: Value<'s>, json: Json, name: &str, flaw: Flaw<'s>) {
        let message = format!("{}; {name} is kept among the extras", flaw.message);
        self.warning(flaw.value, flaw.kind, message);
        self.keep_as(part, json);
    }
}
