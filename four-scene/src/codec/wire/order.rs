//! The order of packed keys, so that a hash map saves the same bytes whatever its hasher, and
//! whether or not its key type is `Ord`.

use std::cmp::Ordering;

use smol_str::SmolStr;

use super::{Body, Fault, Reader, Shape};
use crate::base::error::Place;

/// How the entries of a map or a set are saved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// As the collection has them, since that means something.
    Own,
    Sorted,
}

/// Orders two entries by the `key` that each starts with, as a derived `Ord` would.
pub(super) fn compare(key: &Shape, a: &[u8], b: &[u8]) -> Ordering {
    // The encoder has just written both, so they cannot fail to read.
    Pair(Reader::new(a), Reader::new(b)).compare(key).unwrap_or_else(|_| a.cmp(b))
}

/// Puts the entry at `index`, which starts with a `key`, on a fault's path: by name if it has one.
#[cold]
pub(super) fn in_entry(fault: Fault, key: &Shape, entry: &[u8], index: usize) -> Fault {
    let name = match key {
        Shape::Str | Shape::Char => Reader::new(entry).str().ok().map(SmolStr::new),
        Shape::Int(int) => Reader::new(entry).integer(*int).ok().map(|integer| integer.to_text()),
        _ => None,
    };
    fault.within(&[name.as_deref().map_or(Place::Index(index), Place::Key)])
}

struct Pair<'b>(Reader<'b>, Reader<'b>);

impl<'b> Pair<'b> {
    fn read<T>(
        &mut self,
        read: impl Fn(&mut Reader<'b>) -> Result<T, Fault>,
    ) -> Result<(T, T), Fault> {
        Ok((read(&mut self.0)?, read(&mut self.1)?))
    }

    fn by<T: Ord>(
        &mut self,
        read: impl Fn(&mut Reader<'b>) -> Result<T, Fault>,
    ) -> Result<Ordering, Fault> {
        self.read(read).map(|(a, b)| a.cmp(&b))
    }

    /// Moves both readers past a value, or as far as the first difference.
    fn compare(&mut self, shape: &Shape) -> Result<Ordering, Fault> {
        match shape {
            Shape::Unit | Shape::Bool | Shape::Array(_, 0) => self.by(Reader::byte),
            Shape::Struct(_, body) if body.is_empty() => self.by(Reader::byte),
            Shape::Int(int) if int.is_signed => {
                self.by(|input| Ok(input.integer(*int)?.to_signed()))
            }
            Shape::Int(int) => self.by(|input| Ok(input.integer(*int)?.magnitude)),
            Shape::F32 => self.read(Reader::f32).map(|(a, b)| a.total_cmp(&b)),
            Shape::F64 => self.read(Reader::f64).map(|(a, b)| a.total_cmp(&b)),
            Shape::Char | Shape::Str | Shape::Asset | Shape::Any(_) => {
                self.by(|input| input.count().and_then(|length| input.take(length)))
            }
            Shape::Node => self.by(Reader::id),
            Shape::Option(content) => match self.read(Reader::bool)? {
                (true, true) => self.compare(content.get()),
                (a, b) => Ok(a.cmp(&b)),
            },
            Shape::List(item) | Shape::Set(item) => self.counted(&[item.get()]),
            Shape::Map(key, value) => self.counted(&[key.get(), value.get()]),
            Shape::Array(item, length) => self.in_turn(std::iter::repeat_n(item.get(), *length)),
            Shape::Tuple(items) => self.in_turn(items.iter().map(|item| item.get())),
            Shape::Struct(_, body) => self.body(body),
            Shape::Versioned(versioned) => self.compare(versioned.content.get()),
            Shape::Enum(_, choice) => {
                match self.read(|input| input.index(choice.variants.len()))? {
                    (a, b) if a == b => self.body(&choice.variants[a].body),
                    (a, b) => Ok(a.cmp(&b)),
                }
            }
        }
    }

    fn body(&mut self, body: &Body) -> Result<Ordering, Fault> {
        self.in_turn(body.fields().iter().map(|field| field.shape.get()))
    }

    fn counted(&mut self, entry: &[&'static Shape]) -> Result<Ordering, Fault> {
        let (a, b) = self.read(Reader::count)?;
        let shared = entry.iter().copied().cycle().take(a.min(b) * entry.len());
        Ok(self.in_turn(shared)?.then(a.cmp(&b)))
    }

    fn in_turn(&mut self, shapes: impl Iterator<Item = &'static Shape>) -> Result<Ordering, Fault> {
        for shape in shapes {
            if let unequal @ (Ordering::Less | Ordering::Greater) = self.compare(shape)? {
                return Ok(unequal);
            }
        }
        Ok(Ordering::Equal)
    }
}
