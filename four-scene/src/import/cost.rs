//! Charging the load's budget for what a document becomes.
//!
//! What a document says once and uses many times is shared in memory, but a save spells it out at
//! each use. So these costs are those of holding a value and of saving it as text.

use std::io::{self, ErrorKind};

use super::holder::Holder;
use super::source::Value;
use crate::base::budget::{Budget, OverBudget, block_of};
use crate::base::error::{DiagnosticKind, quote};
use crate::codec::json::{Json, quoted_size};
use crate::format::Reading;
use crate::model::rig::SAVED_FLOAT;

/// A skin, a clip, a channel or an asset, apart from its lists.
pub(super) const ENTRY: u64 = 1024;
/// The base64 of an embedded byte, and the copies that are made of that.
const SAVED_BYTE: u64 = 4;
/// A byte of a string, and its copies in the buffers of a save, which double as they grow.
const TEXT: u64 = 4;
/// Converting to binary checks its result, and so holds a document three times.
const HELD_TO_CONVERT: u64 = 3;

pub(super) fn of_text(text: &str) -> u64 {
    TEXT * quoted_size(text)
}

/// A reference to the node with this label.
pub(super) fn of_reference(label: &str) -> u64 {
    2 * block_of::<(Json, Json)>(1) + of_text(label)
}

pub(super) fn of_json(json: &Json) -> u64 {
    json.footprint() + of_texts(json)
}

/// One of any number of copies of a value that the file gives once.
pub(super) fn of_copy(json: &Json) -> u64 {
    HELD_TO_CONVERT * json.footprint() + of_texts(json)
}

fn of_texts(json: &Json) -> u64 {
    match json {
        Json::Null | Json::Bool(_) => 0,
        Json::Number(text) | Json::String(text) => of_text(text),
        Json::Array(items) => items.iter().map(of_texts).sum(),
        Json::Object(members) => members.iter().map(|(key, it)| of_text(key) + of_texts(it)).sum(),
    }
}

/// What one import has spent.
pub(super) struct Spending {
    pub budget: Budget,
    /// Pays for saving keyframes and embedded bytes. It has the credit of the largest file that
    /// they come from, which may be far larger than the document.
    bulk: Budget,
    largest_file: usize,
    /// What has been charged for buffers that are freed when the import ends.
    held: u64,
    /// What the nodes' tables of payloads take. The loader charges them, as it builds them anew.
    tables: u64,
    /// Whether a refusal has been reported with its place.
    pub is_refusal_placed: bool,
}

impl Spending {
    pub fn new(budget: Budget, size: usize) -> Self {
        let bulk = budget.clone();
        Self { budget, bulk, largest_file: size, held: 0, tables: 0, is_refusal_placed: false }
    }

    /// Once this is so the load has failed, and nothing more is worth making.
    pub fn is_over(&self) -> bool {
        self.budget.check().is_err()
    }

    pub fn hold(&mut self, bytes: u64) -> Result<(), OverBudget> {
        self.budget.charge(bytes).map(|()| self.held += bytes)
    }

    pub fn release(&mut self) {
        self.budget.release(std::mem::take(&mut self.held));
    }

    pub fn add_to_tables(&mut self, bytes: u64) -> Result<(), OverBudget> {
        self.tables += bytes;
        self.budget.require_content(self.tables)
    }

    /// Bytes that are copied from a file, to be embedded.
    pub fn embed(&self, bytes: u64) -> Result<(), OverBudget> {
        self.budget.charge_content(bytes)?;
        self.bulk.charge_content(SAVED_BYTE * bytes)
    }

    /// Bytes that are decompressed, to be embedded.
    pub fn embed_expanded(&self, bytes: u64) -> Result<(), OverBudget> {
        self.budget.charge(bytes)?;
        self.bulk.charge_content(SAVED_BYTE * bytes)
    }

    fn floats(&self, count: u64) -> Result<(), OverBudget> {
        self.budget.charge_content(count.saturating_mul(size_of::<f32>() as u64))?;
        self.bulk.charge_content(count.saturating_mul(SAVED_FLOAT))
    }

    fn hold_file(&mut self, size: usize) -> Result<(), OverBudget> {
        // Any number of values may name one file, which must not earn its credit each time.
        if size > self.largest_file {
            (self.bulk, self.largest_file) = (self.budget.for_file(size), size);
        }
        self.hold(size as u64)
    }
}

/// Where one of these gives `None`, the load has failed, and that has been reported.
impl<'s> Holder<'_, 's> {
    /// Pays for what is about to be made for `cause`.
    pub fn pay(
        &mut self,
        cause: Value<'s>,
        charge: impl FnOnce(&mut Spending) -> Result<(), OverBudget>,
    ) -> Option<()> {
        let spending = &mut self.draft.spending;
        let Err(refusal) = spending.budget.check().and_then(|()| charge(spending)) else {
            return Some(());
        };
        if !std::mem::replace(&mut spending.is_refusal_placed, true) {
            self.fail(cause, DiagnosticKind::Limit, refusal.message());
        }
        None
    }

    pub fn charge(&mut self, cause: Value<'s>, bytes: u64) -> Option<()> {
        self.pay(cause, |spending| spending.budget.charge_content(bytes))
    }

    /// Charges for one use of the numbers of a skin or a channel.
    pub fn charge_floats(&mut self, cause: Value<'s>, count: u64) -> Option<()> {
        self.pay(cause, |spending| spending.floats(count))
    }

    /// Reads the file that `cause` names as a `noun`. One that is missing is the caller's to report.
    /// A refusal fails the load, since only the user can allow what was refused.
    pub fn read_file(
        &mut self,
        reading: &Reading<'_>,
        cause: Value<'s>,
        noun: &str,
        path: &str,
    ) -> Option<io::Result<Vec<u8>>> {
        self.charge(cause, 0)?;
        let error = match reading.read_bytes(path) {
            Ok(bytes) => {
                return self.pay(cause, |it| it.hold_file(bytes.len())).map(|()| Ok(bytes));
            }
            Err(error) => error,
        };
        let kind = match error.kind() {
            ErrorKind::PermissionDenied => DiagnosticKind::Io,
            ErrorKind::FileTooLarge | ErrorKind::OutOfMemory => DiagnosticKind::Limit,
            _ => return Some(Err(error)),
        };
        self.draft.spending.is_refusal_placed |= self.draft.spending.is_over();
        self.fail(cause, kind, format!("cannot read the {noun} {}: {error}", quote(path)));
        None
    }
}
