//! A value as `Debug` prints it, taken apart one level at a time.

use std::fmt::{self, Write};

/// A skipped field may lead in a circle, which serde never follows and `Debug` would.
const MOST_LEVELS: usize = 256;

/// `None` if printing fails or has no end.
pub(super) fn print(value: &dyn fmt::Display) -> Option<String> {
    let mut output = Output::default();
    write!(output, "{value}").ok().map(|()| output.text)
}

#[derive(Default)]
struct Output {
    text: String,
    depth: usize,
}

impl Write for Output {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        match piece {
            " { " | "{" | "(" | "[" => self.depth += 1,
            " }" | ", .. }" | "}" | ")" | "]" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.text.push_str(piece);
        if self.depth > MOST_LEVELS { Err(fmt::Error) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Struct,
    Tuple,
    List,
    /// A set or a map.
    Unordered,
    /// A number, a string or a bare name.
    Scalar,
    /// What only a `Debug` that is written by hand prints.
    Other,
}

pub(super) struct Printed<'t> {
    pub kind: Kind,
    /// That of the struct or the variant, or nothing.
    pub name: &'t str,
    pub items: Vec<&'t str>,
}

impl<'t> Printed<'t> {
    pub fn of(text: &'t str) -> Self {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        let rest = rest.trim_start();
        let kind = match (rest.bytes().next(), rest.bytes().last()) {
            (Some(b'{'), Some(b'}')) if name.is_empty() => Kind::Unordered,
            (Some(b'{'), Some(b'}')) => Kind::Struct,
            (Some(b'('), Some(b')')) => Kind::Tuple,
            (Some(b'['), Some(b']')) => Kind::List,
            _ => {
                let is_word = text.chars().all(|c| is_in_name(c) || "+-.:".contains(c));
                let is_scalar = is_word || text.starts_with(['"', '\'']);
                let kind = if is_scalar { Kind::Scalar } else { Kind::Other };
                return Self { kind, name: "", items: Vec::new() };
            }
        };
        let (mut rest, mut items) = (rest[1..rest.len() - 1].trim(), Vec::new());
        while !rest.is_empty() {
            let (item, others) = split_once(rest, b',').unwrap_or((rest, ""));
            items.push(item);
            rest = others;
        }
        Self { kind, name, items }
    }
}

/// The key and the value of a struct's field or a map's entry.
pub(super) fn entry(item: &str) -> Option<(&str, &str)> {
    split_once(item, b':')
}

/// Splits at the first `separator` that is outside of all brackets and quotes.
fn split_once(text: &str, separator: u8) -> Option<(&str, &str)> {
    let (mut depth, mut quote) = (0_usize, None);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{' | b'(' | b'[') => depth += 1,
            (None, b'}' | b')' | b']') => depth = depth.saturating_sub(1),
            // An address such as `[::1]:80` has no space after its colons.
            _ if byte == separator && depth == 0 && !text[at + 1..].starts_with(|c| c != ' ') => {
                return Some((&text[..at], text[at + 1..].trim_start()));
            }
            _ => {}
        }
    }
    None
}
