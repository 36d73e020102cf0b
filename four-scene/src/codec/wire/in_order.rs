//! The quick way from text to packed bytes: every field present, in declared order.
//!
//! It gives up at the first surprise and explains nothing. [`conform`](super::conform()) then reads
//! the same text again, and is the authority on what it means.

use super::bytes::put_padded;
use super::layout::Form;
use super::{Layout, Put};
use crate::base::id::Labels;
use crate::codec::json::number::Integer;
use crate::codec::json::{Key, Scanner, reserved};

/// Packs the value that is next in `scanner` onto `bytes`, and says whether it could.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn pack_in_order(
    layout: &Layout,
    scanner: &mut Scanner<'_>,
    labels: &mut Labels,
    max_nesting: usize,
    bytes: &mut Vec<u8>,
) -> bool {
    let mut packer =
        Packer { layout, scanner, labels, bytes, levels_left: max_nesting, detours: 0 };
    packer.value(&layout.root).is_some()
}

/// Room for a count that is only known afterwards.
const COUNT_WIDTH: usize = 5;

/// More options in a row than any real type has. Only `struct A(Option<Box<A>>)` gets here.
pub(super) const MAX_OPTIONS_IN_A_ROW: usize = 32;

struct Packer<'p, 't> {
    layout: &'p Layout,
    scanner: &'p mut Scanner<'t>,
    labels: &'p mut Labels,
    bytes: &'p mut Vec<u8>,
    levels_left: usize,
    /// The options that were entered since the last list or object.
    detours: usize,
}

impl<'p, 't> Packer<'p, 't> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, form: &'p Form) -> Option<()> {
        match form {
            Form::F32 => self.bytes.put_floats(&[self.scanner.f32()?]),
            Form::Int(int) => {
                let integer = self.scanner.integer().filter(|&integer| int.holds(integer))?;
                self.bytes.put_integer(*int, integer);
            }
            _ => return self.other_value(form),
        }
        Some(())
    }

    fn other_value(&mut self, form: &'p Form) -> Option<()> {
        match form {
            Form::F32 | Form::Int(_) => self.value(form),
            Form::Unit => self.token("null").map(|()| self.bytes.push(0)),
            Form::Bool => {
                let is_true = self.scanner.eat_token("true");
                self.bytes.push(is_true.into());
                if is_true { Some(()) } else { self.token("false") }
            }
            Form::F64 => {
                self.scanner.float::<f64>().map(|value| self.bytes.extend(value.to_le_bytes()))
            }
            Form::Str => self.string().map(|text| self.bytes.put_str(&text)),
            Form::Node => self.enclosed(b'{', b'}', Self::reference),
            Form::Asset => self.enclosed(b'{', b'}', Self::asset),
            Form::Any => self.any(),
            Form::Option(content) => self.option(content),
            Form::List(item) => self.counted(b'[', b']', |packer| packer.value(item)),
            Form::Array(_, 0) => self.enclosed(b'[', b']', Self::filler),
            Form::Array(item, length) => self.items(std::iter::repeat_n(&**item, *length)),
            Form::Tuple(items) => self.items(items.iter()),
            Form::Object(entry) => self.counted(b'{', b'}', |packer| packer.entry(entry)),
            Form::Fields(fields) if fields.is_empty() => self.enclosed(b'{', b'}', Self::filler),
            Form::Fields(fields) => self.enclosed(b'{', b'}', |packer| packer.fields(fields, true)),
            Form::Enum(variants) if self.scanner.peek() == Some(b'"') => {
                self.variant(variants)?.is_none().then_some(())
            }
            Form::Enum(variants) => self.enclosed(b'{', b'}', |packer| {
                let content = packer.variant(variants)?;
                packer.punctuation(b':')?;
                packer.other_value(content.as_ref()?)
            }),
            Form::Tagged(tag, variants) => self.enclosed(b'{', b'}', |packer| {
                packer.key(tag)?;
                let fields = packer.variant(variants)?;
                packer.fields(fields, false)
            }),
            Form::Marked(_, member) => self.enclosed(b'{', b'}', |packer| {
                packer.key(&member.0)?;
                packer.value(&member.1)
            }),
            Form::Defined(index) => self.other_value(&self.layout.definitions[*index]),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn punctuation(&mut self, byte: u8) -> Option<()> {
        self.scanner.eat(byte).then_some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn token(&mut self, token: &str) -> Option<()> {
        self.scanner.eat_token(token).then_some(())
    }

    #[inline]
    fn string(&mut self) -> Option<std::borrow::Cow<'t, str>> {
        self.scanner.peek().filter(|&byte| byte == b'"')?;
        self.scanner.string().ok()
    }

    fn filler(&mut self) -> Option<()> {
        self.bytes.push(0);
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enclosed(
        &mut self,
        open: u8,
        close: u8,
        content: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.punctuation(open)?;
        self.levels_left = self.levels_left.checked_sub(1)?;
        let detours = std::mem::take(&mut self.detours);
        content(self)?;
        self.detours = detours;
        self.levels_left += 1;
        self.punctuation(close)
    }

    #[inline]
    fn items(&mut self, items: impl Iterator<Item = &'p Form>) -> Option<()> {
        self.enclosed(b'[', b']', |packer| {
            for (index, item) in items.enumerate() {
                if index > 0 {
                    packer.punctuation(b',')?;
                }
                packer.value(item)?;
            }
            Some(())
        })
    }

    #[inline]
    fn counted(
        &mut self,
        open: u8,
        close: u8,
        entry: impl Fn(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let start = self.bytes.len();
        self.bytes.extend([0; COUNT_WIDTH]);
        let mut count = 0_u32;
        self.enclosed(open, close, |packer| {
            let mut has_more = packer.scanner.peek() != Some(close);
            while has_more {
                entry(packer)?;
                count = count.checked_add(1)?;
                has_more = packer.scanner.eat(b',');
            }
            Some(())
        })?;
        put_padded(&mut self.bytes[start..][..COUNT_WIDTH], count as usize);
        Some(())
    }

    #[inline]
    fn fields(&mut self, fields: &'p [(Key, Form)], mut is_first: bool) -> Option<()> {
        for (key, form) in fields {
            if !std::mem::take(&mut is_first) {
                self.punctuation(b',')?;
            }
            self.key(key)?;
            self.value(form)?;
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, key: &Key) -> Option<()> {
        (self.scanner.eat_known_string(key) && self.scanner.eat(b':')).then_some(())
    }

    /// Packs the index of the variant whose name is next, and returns its content.
    #[inline]
    fn variant<T>(&mut self, variants: &'p [(Key, T)]) -> Option<&'p T> {
        let index = variants.iter().position(|(name, _)| self.scanner.eat_known_string(name))?;
        self.bytes.put_count(index);
        Some(&variants[index].1)
    }

    fn reference(&mut self) -> Option<()> {
        self.token("\"$node\":")?;
        let spelled = self.string()?;
        self.bytes.put_id(self.labels.read(&spelled).ok()?);
        Some(())
    }

    fn asset(&mut self) -> Option<()> {
        self.token("\"$asset\":")?;
        self.string().map(|key| self.bytes.put_str(&key))
    }

    fn any(&mut self) -> Option<()> {
        let value = self.scanner.value(self.levels_left).ok()?;
        // The wrapper may belong to an option around this value, and a mark to a newer build.
        let is_plain = value.wrapped(reserved::SOME).is_none() && value.as_mark().is_none();
        is_plain.then(|| self.bytes.put_str(&value.to_compact()))
    }

    fn option(&mut self, content: &'p Form) -> Option<()> {
        let is_some = !self.scanner.eat_token("null");
        self.bytes.push(is_some.into());
        if is_some {
            self.detours = Some(self.detours + 1).filter(|&count| count <= MAX_OPTIONS_IN_A_ROW)?;
            self.value(content)?;
            self.detours -= 1;
        }
        Some(())
    }

    fn entry(&mut self, [key, value]: &'p [Form; 2]) -> Option<()> {
        let mut key = key;
        while let Form::Defined(index) = key {
            key = &self.layout.definitions[*index];
        }
        match key {
            Form::Int(int) => {
                let integer =
                    Integer::from_digits(&self.string()?).filter(|&key| int.holds(key))?;
                self.bytes.put_integer(*int, integer);
            }
            Form::Str => {
                let text = self.string().filter(|text| !text.starts_with('$'))?;
                self.bytes.put_str(&text);
            }
            _ => self.other_value(key)?,
        }
        self.punctuation(b':')?;
        self.value(value)
    }
}
