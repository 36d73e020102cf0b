//! Trait objects whose implementation this build does not have.
//!
//! No value can stand for one. So the nearest item, entry or option around it is left out and kept.

use super::Conformer;
use crate::base::error::{DiagnosticKind, quote, suggestion};
use crate::codec::json::Json;
use crate::codec::wire::bytes::put_padded;
use crate::codec::wire::{Enum, KeptData, Named, Problem, Put, Shape};

/// A part of a collection is left out.
pub(super) struct LeftOut;

impl<'j> Conformer<'_, 'j> {
    #[cold]
    pub(super) fn unknown_implementation<T>(
        &mut self,
        named: &Named,
        choice: &Enum,
        name: &str,
    ) -> Option<T> {
        let hint = suggestion(name, choice.variants.iter().map(|variant| variant.name));
        let (name, of) = (quote(name), named.rust_name);
        let message = format!("no implementation of `{of}` has the name {name}{hint}");
        self.fail_as(Problem::new(DiagnosticKind::UnknownComponent, message))
    }

    /// Runs `conform`, and undoes it if all that it refuses are unknown implementations.
    pub(super) fn unless_unknown<T>(
        &mut self,
        conform: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, LeftOut> {
        let checkpoint = self.checkpoint();
        let outcome = conform(self);
        let errors = &self.result.errors[checkpoint.errors..];
        if errors.is_empty() || errors.iter().any(|it| it.kind != DiagnosticKind::UnknownComponent)
        {
            return Ok(outcome);
        }
        for error in self.rewind(checkpoint) {
            let message = format!("{}; it is kept as it is", error.message);
            self.warn(Problem { kind: DiagnosticKind::UnknownData, message, ..error.clone() });
            self.result.first_left_out.get_or_insert(error);
        }
        Err(LeftOut)
    }

    pub(super) fn optional(&mut self, shape: &Shape, value: &'j Json) -> Option<KeptData> {
        self.unless_unknown(|conformer| conformer.option(shape, value)).unwrap_or_else(|LeftOut| {
            self.bytes().push(0);
            Some(KeptData::whole(value))
        })
    }

    /// Packs the count of `parts`, and then each that is not left out. Returns what they leave over.
    pub(super) fn counted<P>(
        &mut self,
        parts: &'j [P],
        mut conform: impl FnMut(&mut Self, usize, &'j P) -> Option<KeptData>,
    ) -> Vec<(usize, Result<KeptData, LeftOut>)> {
        let start = self.result.bytes.len();
        self.bytes().put_count(parts.len());
        let count_field = start..self.result.bytes.len();
        let leftovers = Vec::from_iter(parts.iter().enumerate().filter_map(|(index, part)| {
            Some((index, self.unless_unknown(|it| conform(it, index, part)).transpose()?))
        }));
        let count = parts.len() - leftovers.iter().filter(|(_, it)| it.is_err()).count();
        put_padded(&mut self.result.bytes[count_field], count);
        leftovers
    }
}
