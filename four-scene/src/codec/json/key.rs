//! Names that are known in advance, prepared so that printing or matching one takes no call.

use super::print::write_quoted;
use super::{Printer, Scanner};

/// A spelling up to this long is copied as one block.
const BLOCK: usize = 32;

/// The name of a field, a variant or a component.
#[derive(Debug, PartialEq)]
pub(crate) struct Key {
    pub name: Box<str>,
    /// `"name": `, padded with spaces to a block.
    spelling: Box<str>,
    /// The length of `"name"`.
    quoted_length: usize,
    /// The first 16 bytes of `"name"`, and a mask of those that there are.
    head: u128,
    mask: u128,
}

impl Key {
    pub fn new(name: &str) -> Self {
        let mut spelling = String::new();
        write_quoted(&mut spelling, name);
        let quoted_length = spelling.len();
        spelling += ": ";
        spelling.extend(std::iter::repeat_n(' ', BLOCK.saturating_sub(spelling.len())));
        let mask = u128::MAX >> (8 * 16_usize.saturating_sub(quoted_length));
        let head =
            u128::from_le_bytes(std::array::from_fn(|index| spelling.as_bytes()[index])) & mask;
        Self { name: name.into(), spelling: spelling.into(), quoted_length, head, mask }
    }
}

impl Printer {
    /// Starts a member.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn known_key(&mut self, is_first: bool, key: &Key) {
        self.line(is_first);
        self.start_of(key, key.quoted_length + 2);
    }

    #[inline]
    pub fn known_string(&mut self, key: &Key) {
        self.start_of(key, key.quoted_length);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start_of(&mut self, key: &Key, length: usize) {
        let end = self.text.len() + length;
        if key.spelling.len() == BLOCK {
            self.text.push_str(&key.spelling[..BLOCK]);
        } else {
            self.long_spelling(key);
        }
        self.text.truncate(end);
    }

    /// Apart, or the compiler would merge the two copies into one of unknown length.
    #[inline(never)]
    fn long_spelling(&mut self, key: &Key) {
        self.text.push_str(&key.spelling);
    }
}

impl Scanner<'_> {
    /// Takes the next token if it is this string, spelled as we spell it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_known_string(&mut self, key: &Key) -> bool {
        self.peek();
        let rest = self.rest();
        let found = match rest.first_chunk() {
            Some(&head) if key.quoted_length <= 16 => {
                u128::from_le_bytes(head) & key.mask == key.head
            }
            _ => rest.starts_with(&key.spelling.as_bytes()[..key.quoted_length]),
        };
        if found {
            self.offset += key.quoted_length;
        }
        found
    }
}
