//! Charging the load for what a document expands to, before that is allocated.

use std::io::{self, ErrorKind};

use super::holder::Holder;
use super::source::Value;
use crate::error::{DiagnosticKind, quote};
use crate::format::Location;
use crate::id::NodeId;

/// Where one of these gives `None`, the load has failed, and that has been reported.
impl<'s> Holder<'_, 's> {
    /// Charges for `bytes` that are about to be made for `cause`.
    pub fn charge(&mut self, cause: Value<'s>, bytes: u64) -> Option<()> {
        let (limits, before) = (self.draft.limits, self.draft.expanded);
        self.draft.expanded = before.saturating_add(bytes);
        limits.check_expanded_size(before).ok()?;
        let Err(error) = limits.check_expanded_size(self.draft.expanded) else { return Some(()) };
        self.fail(cause, error.kind(), error.diagnostics()[0].message().to_owned());
        None
    }

    pub fn charge_floats(&mut self, cause: Value<'s>, count: u64) -> Option<()> {
        self.charge(cause, count.saturating_mul(size_of::<f32>() as u64))
    }

    pub fn charge_text(&mut self, cause: Value<'s>, length: usize) -> Option<()> {
        self.charge(cause, length as u64)
    }

    /// A reference is spelled out wherever it is, and its label may be long.
    pub fn charge_reference(&mut self, cause: Value<'s>, node: NodeId) -> Option<()> {
        let label = self.draft.host.tree.labels.get(node).map_or(0, str::len);
        self.charge_text(cause, label)
    }

    /// Reads the file that `cause` names as a `noun`. One that cannot be found or opened is the
    /// caller's to report, but a refusal fails the load: the user has to allow it or to know of it.
    pub fn read_file(
        &mut self,
        location: &dyn Location,
        cause: Value<'s>,
        noun: &str,
        path: &str,
    ) -> Option<io::Result<Vec<u8>>> {
        // Any number of values may name one file.
        self.charge(cause, 0)?;
        let (kind, reason) = match location.read(path) {
            Ok(bytes) => match self.draft.limits.check_file_size(bytes.len() as u64) {
                Ok(()) => return self.charge(cause, bytes.len() as u64).map(|()| Ok(bytes)),
                Err(error) => (error.kind(), error.diagnostics()[0].message().to_owned()),
            },
            Err(error) => match error.kind() {
                ErrorKind::PermissionDenied => (DiagnosticKind::Io, error.to_string()),
                ErrorKind::FileTooLarge => (DiagnosticKind::Limit, error.to_string()),
                _ => return Some(Err(error)),
            },
        };
        self.fail(cause, kind, format!("cannot read the {noun} {}: {reason}", quote(path)));
        None
    }
}
