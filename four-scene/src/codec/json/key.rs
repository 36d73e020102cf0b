//! Names that are known in advance, prepared so that printing or matching one takes no call.

use std::hint::select_unpredictable;

use super::print::{BLOCK, line_start, write_quoted};
use super::scan_layout::starts_alike;
use super::{Printer, Scanner};
use crate::base::ascii::{Ascii, append, push_ascii};

/// Comparing with all of so many names is quicker than a branch that cannot be guessed.
const FEW: usize = 6;

/// The name of a field, a variant or a component.
#[derive(Debug, PartialEq)]
pub(crate) struct Key {
    pub name: Box<str>,
    /// `"name": `
    spelling: Box<str>,
    /// The same, padded, if it fits and is ASCII.
    pub(super) block: Option<Ascii<BLOCK>>,
}

impl Key {
    pub fn new(name: &str) -> Self {
        let mut spelling = String::new();
        write_quoted(&mut spelling, name);
        spelling += ": ";
        let padded = |index| spelling.as_bytes().get(index).copied().unwrap_or(0);
        let fits = spelling.len() <= BLOCK && spelling.is_ascii();
        let block = fits.then(|| Ascii::new(std::array::from_fn(padded)));
        Self { name: name.into(), spelling: spelling.into(), block }
    }

    /// That of `"name": `.
    #[inline]
    pub(super) fn length(&self) -> usize {
        self.spelling.len()
    }

    #[inline]
    fn quoted_length(&self) -> usize {
        self.length() - ": ".len()
    }
}

impl Printer {
    /// Starts a member.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn known_key(&mut self, is_first: bool, key: &Key) {
        match (line_start(is_first, self.level), &key.block) {
            ((start, length @ ..=BLOCK), Some(block)) => append(
                &mut self.text,
                2 * BLOCK,
                #[inline(always)]
                |pen| {
                    pen.put(start, length);
                    pen.put(block, key.length());
                },
            ),
            _ => self.key(is_first, &key.name),
        }
    }

    #[inline]
    pub fn known_string(&mut self, key: &Key) {
        let length = key.quoted_length();
        match &key.block {
            Some(block) => push_ascii(&mut self.text, block, length),
            None => self.text.push_str(&key.spelling[..length]),
        }
    }
}

impl Scanner<'_> {
    /// Takes the next token if it is the name of one of `choices`, and returns its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_one_of<T>(&mut self, choices: &[(Key, T)]) -> Option<usize> {
        self.peek();
        if let Some(window) = self.rest().first_chunk().filter(|_| choices.len() <= FEW) {
            let mut found = usize::MAX;
            for (index, (key, _)) in choices.iter().enumerate().rev() {
                let is_next = |block| starts_alike(window, block, key.quoted_length());
                found = select_unpredictable(key.block.as_ref().is_some_and(is_next), index, found);
            }
            if let Some((key, _)) = choices.get(found) {
                self.offset += key.quoted_length();
                return Some(found);
            }
        }
        choices.iter().position(|(key, _)| self.eat_known_string(key))
    }

    /// Takes the next token if it is this string, spelled as we spell it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_known_string(&mut self, key: &Key) -> bool {
        self.peek();
        let (rest, length) = (self.rest(), key.quoted_length());
        let found = match (rest.first_chunk(), &key.block) {
            (Some(window), Some(block)) => starts_alike(window, block, length),
            _ => rest.starts_with(&key.spelling.as_bytes()[..length]),
        };
        if found {
            self.offset += length;
        }
        found
    }
}
