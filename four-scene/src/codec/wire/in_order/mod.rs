//! The quick way from text to packed bytes: every field present, in declared order.
//!
//! It gives up at the first surprise and explains nothing. [`conform`](super::conform()) then reads
//! the same text again, and is the authority on what it means.

mod long_lists;

pub(crate) use long_lists::LongList;

use super::layout::Form;
use super::{Layout, Put};
use crate::base::id::Labels;
use crate::codec::json::number::Integer;
use crate::codec::json::{Key, Scanner, reserved};

/// Packs the value that is next in `scanner` onto `bytes`, and says whether it could.
///
/// Given `long_lists`, it leaves those in the text, and notes them there for the decoder.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn pack_in_order<'l, 't: 'l>(
    layout: &'l Layout,
    scanner: &mut Scanner<'t>,
    labels: &mut Labels,
    max_nesting: usize,
    bytes: &mut Vec<u8>,
    long_lists: Option<&mut Vec<LongList<'l>>>,
) -> bool {
    let (level, max_level) = (scanner.level, scanner.level.saturating_add(max_nesting));
    let mut packer =
        Packer { layout, scanner, labels, bytes, long_lists, level, max_level, detours: 0 };
    packer.value(&layout.root).is_some()
}

/// More options in a row than any real type has. Only `struct A(Option<Box<A>>)` gets here.
pub(super) const MAX_OPTIONS_IN_A_ROW: usize = 32;

struct Packer<'p, 'l, 't> {
    layout: &'l Layout,
    scanner: &'p mut Scanner<'t>,
    labels: &'p mut Labels,
    bytes: &'p mut Vec<u8>,
    long_lists: Option<&'p mut Vec<LongList<'l>>>,
    level: usize,
    max_level: usize,
    /// The options that were entered since the last list or object.
    detours: usize,
}

impl<'l, 't: 'l> Packer<'_, 'l, 't> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, form: &'l Form) -> Option<()> {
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

    fn other_value(&mut self, form: &'l Form) -> Option<()> {
        let form = self.layout.resolve(form);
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
            Form::Str => match self.scanner.short_string() {
                Some((block, length)) => {
                    self.bytes.put_short_str(block, length);
                    Some(())
                }
                None => self.string().map(|text| self.bytes.put_str(&text)),
            },
            Form::Node => self.enclosed(b'{', b'}', Self::reference),
            Form::Asset => self.enclosed(b'{', b'}', Self::asset),
            Form::Any => self.any(),
            Form::Option(content) => self.option(content),
            Form::List(item) => self.list(item),
            Form::Array(_, 0) => self.enclosed(b'[', b']', Self::filler),
            Form::Array(item, 3) if matches!(**item, Form::F32) => self.floats::<3>(),
            Form::Array(item, 4) if matches!(**item, Form::F32) => self.floats::<4>(),
            Form::Array(item, length) => self.items(std::iter::repeat_n(&**item, *length)),
            Form::Tuple(items) => self.items(items.iter()),
            Form::Object(entry) => self.enclosed(b'{', b'}', |packer| {
                packer.counted(b'}', usize::MAX, |packer| packer.entry(entry))?.then_some(())
            }),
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
                packer.key(true, tag)?;
                let fields = packer.variant(variants)?;
                packer.fields(fields, false)
            }),
            Form::Marked(_, member) => self.enclosed(b'{', b'}', |packer| {
                packer.key(true, &member.0)?;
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
        self.level = Some(self.level + 1).filter(|&level| level <= self.max_level)?;
        let detours = std::mem::take(&mut self.detours);
        content(self)?;
        self.detours = detours;
        self.level -= 1;
        match close {
            b'}' => self.scanner.eat_end_of_object(self.level + 1).then_some(()),
            _ => self.punctuation(close),
        }
    }

    /// A shortcut through [`Self::items`] for vectors.
    #[inline]
    fn floats<const N: usize>(&mut self) -> Option<()> {
        (self.level < self.max_level).then_some(())?;
        self.scanner.floats::<N, false>().map(|floats| self.bytes.put_floats(&floats))
    }

    #[inline]
    fn items(&mut self, items: impl Iterator<Item = &'l Form>) -> Option<()> {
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

    fn list(&mut self, item: &'l Form) -> Option<()> {
        self.enclosed(b'[', b']', |packer| {
            let (start, end) = (packer.scanner.bookmark(), packer.bytes.len());
            let mut most = packer.items_before_leaving(item);
            while !packer.counted(b']', most, |packer| packer.value(item))? {
                packer.scanner.rewind(start);
                packer.bytes.truncate(end);
                if packer.leave_in_text(item).is_some() {
                    break;
                }
                most = usize::MAX;
            }
            Some(())
        })
    }

    /// Packs a count and the entries up to `close`. Says whether there were no more than `most`.
    #[inline]
    fn counted(
        &mut self,
        close: u8,
        most: usize,
        entry: impl Fn(&mut Self) -> Option<()>,
    ) -> Option<bool> {
        let (start, mut count) = (self.bytes.len(), 0);
        self.bytes.push(0);
        let mut has_more = self.scanner.peek() != Some(close);
        while has_more && count < most {
            entry(self)?;
            count += 1;
            has_more = self.scanner.eat(b',');
        }
        match u8::try_from(count) {
            Ok(count @ ..0x80) => self.bytes[start] = count,
            _ => widen_count(self.bytes, start, count),
        }
        Some(!has_more)
    }

    #[inline]
    fn fields(&mut self, fields: &'l [(Key, Form)], mut is_first: bool) -> Option<()> {
        for (key, form) in fields {
            self.key(std::mem::take(&mut is_first), key)?;
            self.value(form)?;
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, is_first: bool, key: &Key) -> Option<()> {
        self.scanner.eat_known_key(is_first, key, self.level).then_some(())
    }

    /// Packs the index of the variant whose name is next, and returns its content.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant<T>(&mut self, variants: &'l [(Key, T)]) -> Option<&'l T> {
        let index = self.scanner.eat_one_of(variants)?;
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
        let value = self.scanner.value(self.max_level - self.level).ok()?;
        // The wrapper may belong to an option around this value, and a mark to a newer build.
        let is_plain = value.wrapped(reserved::SOME).is_none() && value.as_mark().is_none();
        is_plain.then(|| self.bytes.put_str(&value.to_compact()))
    }

    fn option(&mut self, content: &'l Form) -> Option<()> {
        let is_some = !self.scanner.eat_token("null");
        self.bytes.push(is_some.into());
        if is_some {
            self.detours = Some(self.detours + 1).filter(|&count| count <= MAX_OPTIONS_IN_A_ROW)?;
            self.value(content)?;
            self.detours -= 1;
        }
        Some(())
    }

    fn entry(&mut self, [key, value]: &'l [Form; 2]) -> Option<()> {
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

/// Puts `count` in the place of the one byte that was kept for it.
#[cold]
fn widen_count(bytes: &mut Vec<u8>, at: usize, count: usize) {
    let mut varint = Vec::new();
    varint.put_count(count);
    bytes.splice(at..=at, varint);
}
