//! The canonical layout of JSON text. It depends on the value alone, never on a Rust type.

use super::scan::{plain_ascii_length, plain_length};
use super::{Json, reserved};
use crate::base::ascii::{Ascii, push_ascii, short_block};
use crate::base::id::{Labels, NodeId};

/// A list of scalars stays on one line up to this length, and wraps at it beyond.
pub(crate) const ITEMS_PER_LINE: usize = 16;

/// How many bytes of a line's start, or of a key, are copied or compared at once.
pub(super) const BLOCK: usize = 32;

/// What comes before an entry, with more indentation than most need, and how much of it this one has.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn line_start(is_first: bool, level: usize) -> (&'static Ascii<BLOCK>, usize) {
    static STARTS: [Ascii<BLOCK>; 2] = [
        Ascii::new(*b",\n                              "),
        Ascii::new(*b"\n                               "),
    ];
    (&STARTS[usize::from(is_first)], 2 - usize::from(is_first) + 2 * level)
}

#[derive(Default)]
pub(crate) struct Printer {
    pub text: String,
    /// How many lists and objects are open.
    pub level: usize,
}

impl Printer {
    /// Opens a list or an object.
    #[inline]
    pub fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.level += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&mut self, bracket: char, on_same_line: bool) {
        self.level -= 1;
        if !on_same_line {
            self.line(true);
        }
        self.text.push(bracket);
    }

    /// Starts the line of an entry, after a comma unless it is the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn line(&mut self, is_first: bool) {
        let (block, length) = line_start(is_first, self.level);
        match length {
            ..=BLOCK => push_ascii(&mut self.text, block, length),
            _ => self.deep_line(block, length),
        }
    }

    #[cold]
    fn deep_line(&mut self, block: &Ascii<BLOCK>, length: usize) {
        push_ascii(&mut self.text, block, BLOCK);
        self.text.extend(std::iter::repeat_n(' ', length - BLOCK));
    }

    /// Starts a member.
    #[inline(never)]
    pub fn key(&mut self, is_first: bool, key: &str) {
        self.line(is_first);
        write_quoted(&mut self.text, key);
        self.text.push_str(": ");
    }

    /// Makes way for item `index` in an open list of `length` scalars.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn before_scalar(&mut self, index: usize, length: usize) {
        if length > ITEMS_PER_LINE && index.is_multiple_of(ITEMS_PER_LINE) {
            self.line(index == 0);
        } else if index > 0 {
            self.text.push_str(", ");
        }
    }

    #[inline]
    pub fn close_scalars(&mut self, length: usize) {
        self.close(']', length <= ITEMS_PER_LINE);
    }

    #[inline]
    fn scalars<T>(&mut self, items: &[T], print: impl Fn(&mut Self, &T)) {
        self.open('[');
        for (index, item) in items.iter().enumerate() {
            self.before_scalar(index, items.len());
            print(self, item);
        }
        self.close_scalars(items.len());
    }

    #[inline]
    pub fn string(&mut self, text: &str) {
        write_quoted(&mut self.text, text);
    }

    #[inline]
    pub fn bool(&mut self, value: bool) {
        let block = if value { *b"true    " } else { *b"false   " };
        push_ascii(&mut self.text, &Ascii::new(block), 5 - usize::from(value));
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self, values: &[f32; N]) {
        const { assert!(N <= ITEMS_PER_LINE) };
        self.text.push('[');
        self.line_of_floats(values.iter().copied());
        self.text.push(']');
    }

    #[inline]
    pub fn id(&mut self, id: NodeId, labels: &Labels) {
        if let Some(label) = labels.get(id) {
            return self.string(label);
        }
        let mut quoted = [b'"'; 16];
        quoted[1..=NodeId::DIGITS].copy_from_slice(&id.digits());
        push_ascii(&mut self.text, &Ascii::new(quoted), NodeId::DIGITS + 2);
    }

    /// Prints `{key: …}` on one line.
    #[inline]
    pub fn inline_wrapper(&mut self, key: &str, content: impl FnOnce(&mut Self)) {
        self.text.push('{');
        self.string(key);
        self.text.push_str(": ");
        content(self);
        self.text.push('}');
    }

    pub fn json(&mut self, value: &Json) {
        match value {
            Json::Array(items) if items.iter().all(Json::is_scalar) => {
                self.scalars(items, |printer, item| item.write_compact(&mut printer.text));
            }
            Json::Array(items) => {
                self.open('[');
                for (index, item) in items.iter().enumerate() {
                    self.line(index == 0);
                    self.json(item);
                }
                self.close(']', false);
            }
            Json::Object(members) => match value.sole_member() {
                Some((key, content)) if reserved::is_reserved(key) && content.is_scalar() => {
                    self.inline_wrapper(key, |printer| printer.json(content));
                }
                _ => {
                    self.open('{');
                    for (index, (key, member)) in members.iter().enumerate() {
                        self.key(index == 0, key);
                        self.json(member);
                    }
                    self.close('}', members.is_empty());
                }
            },
            scalar => scalar.write_compact(&mut self.text),
        }
    }
}

impl Json {
    /// The value with no white space.
    pub fn to_compact(&self) -> String {
        let mut text = String::new();
        self.write_compact(&mut text);
        text
    }

    pub fn write_compact(&self, text: &mut String) {
        match self {
            Self::Null => text.push_str("null"),
            Self::Bool(value) => text.push_str(if *value { "true" } else { "false" }),
            Self::Number(number) => text.push_str(number),
            Self::String(string) => write_quoted(text, string),
            Self::Array(items) => {
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    text.push_str(if index > 0 { "," } else { "" });
                    item.write_compact(text);
                }
                text.push(']');
            }
            Self::Object(members) => {
                text.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    text.push_str(if index > 0 { "," } else { "" });
                    write_quoted(text, key);
                    text.push(':');
                    value.write_compact(text);
                }
                text.push('}');
            }
        }
    }
}

/// Writes a JSON string, escaping only what JSON requires.
#[inline]
pub(super) fn write_quoted(text: &mut String, string: &str) {
    text.push('"');
    match short_block(string.as_bytes()) {
        Some(block) if plain_ascii_length(&block) == string.len() => {
            push_ascii(text, &Ascii::new(block), string.len());
        }
        _ => write_escaped(text, string),
    }
    text.push('"');
}

fn write_escaped(text: &mut String, mut string: &str) {
    loop {
        let (plain, rest) = string.split_at(plain_length(string.as_bytes()));
        text.push_str(plain);
        let Some(&special) = rest.as_bytes().first() else { break };
        write_escape(text, special);
        string = &rest[1..];
    }
}

#[cold]
fn write_escape(text: &mut String, byte: u8) {
    match byte {
        b'"' => text.push_str("\\\""),
        b'\\' => text.push_str("\\\\"),
        0x08 => text.push_str("\\b"),
        0x0C => text.push_str("\\f"),
        b'\n' => text.push_str("\\n"),
        b'\r' => text.push_str("\\r"),
        b'\t' => text.push_str("\\t"),
        other => text.push_str(&format!("\\u{other:04x}")),
    }
}
