//! The canonical layout of JSON text. It depends on the value alone, never on a Rust type.

use super::number::{Float, is_exact_in_javascript};
use super::scan::plain_length;
use super::{Json, reserved};
use crate::base::id::{Labels, NodeId};

/// A list of scalars stays on one line up to this length, and wraps at it beyond.
pub(crate) const ITEMS_PER_LINE: usize = 16;

const SEPARATOR_AND_INDENT: &str = ",\n                              ";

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

    #[inline]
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
        let end = self.text.len() + 2 - usize::from(is_first) + 2 * self.level;
        // Copying a fixed length and cutting back is several times faster than copying the exact one.
        if is_first {
            self.text.push_str(&SEPARATOR_AND_INDENT[1..]);
        } else {
            self.text.push_str(SEPARATOR_AND_INDENT);
        }
        while self.text.len() < end {
            self.text.push(' ');
        }
        self.text.truncate(end);
    }

    /// Starts a member.
    #[inline]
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
        self.text.push_str(if value { "true" } else { "false" });
    }

    #[inline]
    pub fn float<F: Float>(&mut self, value: F) {
        match value.special_name() {
            None => self.text.push_str(zmij::Buffer::new().format_finite(value)),
            Some(name) => self.string(name),
        }
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self, values: &[f32; N]) {
        if N > ITEMS_PER_LINE || !values.iter().all(|value| value.is_finite()) {
            return self.scalars(values, |printer, &value| printer.float(value));
        }
        // Digits that were written a moment ago are slow to read back, so all are formatted first.
        let mut buffers = values.map(|_| zmij::Buffer::new());
        let mut values = values.iter();
        let texts = buffers
            .each_mut()
            .map(|buffer| values.next().map_or("", |&value| buffer.format_finite(value)));
        self.scalars(&texts, |printer, text| printer.text.push_str(text));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self, is_negative: bool, magnitude: u128) {
        match u16::try_from(magnitude) {
            Ok(small @ ..10_000) => self.small_integer(is_negative, small),
            _ => self.large_integer(is_negative, magnitude),
        }
    }

    /// Digit by digit, which for so few is quicker than copying them from a buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn small_integer(&mut self, is_negative: bool, magnitude: u16) {
        if is_negative {
            self.text.push('-');
        }
        for unit in [1000, 100, 10, 1] {
            if magnitude >= unit || unit == 1 {
                self.text.push(char::from(b'0' + (magnitude / unit % 10) as u8));
            }
        }
    }

    fn large_integer(&mut self, is_negative: bool, magnitude: u128) {
        let mut buffer = itoa::Buffer::new();
        let digits = match u64::try_from(magnitude) {
            Ok(narrow) => buffer.format(narrow),
            Err(_) => buffer.format(magnitude),
        };
        let needs_quotes = !is_exact_in_javascript(magnitude);
        self.text.extend(needs_quotes.then_some('"'));
        self.text.extend(is_negative.then_some('-'));
        self.text.push_str(digits);
        self.text.extend(needs_quotes.then_some('"'));
    }

    #[inline]
    pub fn id(&mut self, id: NodeId, labels: &Labels) {
        if let Some(label) = labels.get(id) {
            return self.string(label);
        }
        // Two aligned words are checked for UTF-8 at once, and anything shorter a byte at a time.
        #[repr(align(8))]
        struct Words([u8; 16]);
        let (mut quoted, end) = (Words([b'"'; _]), self.text.len() + NodeId::DIGITS + 2);
        quoted.0[1..=NodeId::DIGITS].copy_from_slice(&id.digits());
        self.text.push_str(str::from_utf8(&quoted.0).unwrap_or_default());
        self.text.truncate(end);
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
pub(super) fn write_quoted(text: &mut String, mut string: &str) {
    text.push('"');
    loop {
        let (plain, rest) = string.split_at(plain_length(string.as_bytes()));
        text.push_str(plain);
        let Some(&special) = rest.as_bytes().first() else { break };
        write_escape(text, special);
        string = &rest[1..];
    }
    text.push('"');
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
