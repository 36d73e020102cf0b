//! Comments, which the reader and the writer pass over. Each gets a pass of its own if there are any.

mod gather;
mod place;
mod renames;

pub(super) use gather::gather;
pub(crate) use place::{Placed, inserted, place};
pub(crate) use renames::note_renames;

use crate::codec::json::Scanner;
use crate::codec::parts::fingerprint;

/// The fingerprint of the list or the object at `offset`.
fn content_at(text: &str, offset: usize, max_nesting: usize) -> Option<u64> {
    let mut scanner = Scanner::new(text);
    scanner.offset = offset;
    let is_container = matches!(scanner.peek(), Some(b'[' | b'{'));
    is_container.then(|| scanner.value(max_nesting).ok()).flatten().map(|it| fingerprint(&it))
}
