//! Accessors as floats: strided, sparse and normalised ones too.

use std::sync::Arc;

use gltf::json::Accessor;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use gltf::json::validation::Checked::Valid;

use super::buffer::Buffers;
use super::model::{Model, invalid, parse};
use crate::base::error::DiagnosticKind;
use crate::codec::json::Json;
use crate::codec::json::number::Float;
use crate::import::flaw::Attempt;
use crate::import::holder::Holder;
use crate::import::source::Value;

pub(super) struct Accessors<'m, 's> {
    model: &'m Model<'s>,
    buffers: Buffers<'m, 's>,
    /// Those that have been read, so that channels share them.
    decoded: Vec<Option<Attempt<'s, Decoded>>>,
}

#[derive(Clone)]
struct Decoded {
    kind: Type,
    /// Whether these were integers that are not normalised, which only an extension can use.
    are_whole: bool,
    floats: Arc<[f32]>,
}

/// A place that names an accessor.
#[derive(Clone, Copy)]
pub(super) struct Reference<'s> {
    pub source: Value<'s>,
    index: usize,
}

impl<'s> Reference<'s> {
    pub fn of(holder: &mut Holder<'_, 's>, model: &Model<'s>, source: Value<'s>) -> Option<Self> {
        Some(Self { source, index: model.accessors.index(holder, source)? })
    }
}

impl<'m, 's> Accessors<'m, 's> {
    pub fn of(model: &'m Model<'s>) -> Self {
        let decoded = vec![None; model.accessors.items.len()];
        Self { model, buffers: Buffers::of(model), decoded }
    }

    /// The numbers of the accessor that `reference` names, whose elements must be of this `kind`.
    /// Its user has room for `needed` elements.
    pub fn floats(
        &mut self,
        holder: &mut Holder<'_, 's>,
        reference: Reference<'s>,
        kind: Type,
        needed: u64,
    ) -> Option<Arc<[f32]>> {
        let found = self.get(holder, reference, needed)?;
        if found.kind != kind {
            let [kind, found] = [kind, found.kind].map(|it| format!("{it:?}").to_uppercase());
            let message = format!("expected an accessor of {kind}, found one of {found}");
            return invalid(holder, reference.source, message);
        }
        if found.are_whole {
            return not_floats(holder, self.model.accessors.items[reference.index]);
        }
        Some(found.floats)
    }

    /// In `kept`, the copy of `user`, puts an accessor's numbers in place of its index under `key`.
    /// The index stays if they cannot be read.
    pub fn spell_out(
        &mut self,
        holder: &mut Holder<'_, 's>,
        user: Value<'s>,
        key: &str,
        kept: &mut Json,
    ) -> Option<()> {
        let source = user.get(key)?;
        let read = |holder: &mut _| {
            let reference = Reference::of(holder, self.model, source)?;
            self.get(holder, reference, 0)
        };
        let floats = holder.attempt(read).ok()?.floats;
        *kept.get_mut(key)? = Json::Array(floats.iter().map(|float| float.to_json()).collect());
        Some(())
    }

    fn get(
        &mut self,
        holder: &mut Holder<'_, 's>,
        Reference { source: user, index }: Reference<'s>,
        needed: u64,
    ) -> Option<Decoded> {
        if let Some(Ok(known)) = &self.decoded[index] {
            // A saved file spells them out for each user.
            holder.charge_floats(user, known.floats.len() as u64)?;
        } else if self.decoded[index].is_none() {
            let source = self.model.accessors.items[index];
            self.decoded[index] = Some(holder.attempt(|it| self.decode(it, source, needed)));
        }
        holder.resume(self.decoded[index].as_ref()?).cloned()
    }

    fn decode(
        &self,
        holder: &mut Holder<'_, 's>,
        source: Value<'s>,
        needed: u64,
    ) -> Option<Decoded> {
        let accessor: Accessor = parse(holder, source)?;
        let element = Element::of(holder, source, &accessor)?;
        let (count, offset) = (accessor.count.0, accessor.byte_offset.unwrap_or_default().0);
        if count == 0 {
            return invalid(holder, source.get("count")?, "an accessor needs an element");
        }
        let changes = match &accessor.sparse {
            Some(sparse) => Some(self.changes(holder, source, sparse, element, count)?),
            None => None,
        };
        let stored = if accessor.buffer_view.is_some() {
            Some(self.buffers.elements(holder, source, offset, count, element.size())?)
        } else {
            let changed = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0);
            self.check_zeros(holder, source, count - changed, needed)?;
            None
        };
        let length = count.saturating_mul(element.width() as u64);
        holder.charge_floats(source, length)?;
        // An iterator of a known length fills the `Arc` with no copy.
        let mut stored = stored.into_iter().flatten().flat_map(|bytes| element.floats(bytes));
        let mut floats: Arc<[f32]> =
            (0..length as usize).map(|_| stored.next().unwrap_or(0.0)).collect();
        let places = Arc::make_mut(&mut floats);
        for (place, value) in changes.into_iter().flatten() {
            let Some(replaced) = places.chunks_exact_mut(element.width()).nth(place) else {
                let message = format!("expected indices below {count}, found {place}");
                return invalid(holder, source.get("sparse")?.get("indices")?, message);
            };
            replaced.iter_mut().zip(element.floats(value)).for_each(|(old, new)| *old = new);
        }
        Some(Decoded { kind: element.kind, are_whole: element.is_whole(), floats })
    }

    /// An accessor with no view is all zeros, and nothing in the file bounds their number.
    fn check_zeros(
        &self,
        holder: &mut Holder<'_, 's>,
        source: Value<'s>,
        zeros: u64,
        needed: u64,
    ) -> Option<()> {
        if zeros <= needed.max(self.model.chunks.json.len() as u64) {
            return Some(());
        }
        let message =
            format!("it has {zeros} elements that no bytes back, which is more than can be used");
        holder.error(source.get("count")?, DiagnosticKind::Limit, message);
        None
    }

    /// The index and the bytes of each element that a sparse accessor replaces.
    fn changes<'a>(
        &'a self,
        holder: &mut Holder<'_, 's>,
        accessor: Value<'s>,
        sparse: &Sparse,
        element: Element,
        elements: u64,
    ) -> Option<impl Iterator<Item = (usize, &'a [u8])> + use<'a>> {
        let (source, count) = (holder.required(accessor, "sparse")?, sparse.count.0);
        if !(1..=elements).contains(&count) {
            let message = format!("expected a count from 1 to {elements}, found {count}");
            return invalid(holder, source, message);
        }
        let (indices, values) =
            (holder.required(source, "indices")?, holder.required(source, "values")?);
        let Valid(IndexComponentType(index_type)) = sparse.indices.component_type else {
            return invalid(holder, indices, "expected unsigned integers");
        };
        let (index_offset, offset) = (sparse.indices.byte_offset.0, sparse.values.byte_offset.0);
        let places =
            self.buffers.elements(holder, indices, index_offset, count, index_type.size())?;
        let values = self.buffers.elements(holder, values, offset, count, element.size())?;
        Some(places.map(|place| unsigned(place) as usize).zip(values))
    }
}

fn not_floats<'s, T>(holder: &mut Holder<'_, 's>, accessor: Value<'s>) -> Option<T> {
    let message = "expected floats, or normalized integers of 8 or 16 bits";
    invalid(holder, accessor.get("componentType")?, message)
}

/// How one element is stored.
#[derive(Clone, Copy)]
struct Element {
    kind: Type,
    component: ComponentType,
    is_normalized: bool,
}

impl Element {
    fn of<'s>(holder: &mut Holder<'_, 's>, source: Value<'s>, accessor: &Accessor) -> Option<Self> {
        let Valid(kind) = accessor.type_ else {
            return invalid(holder, source.get("type")?, "glTF has no such type");
        };
        // The columns of these are padded, unless they hold floats.
        let is_padded = matches!(kind, Type::Mat2 | Type::Mat3);
        let component = match accessor.component_type {
            Valid(GenericComponentType(it @ ComponentType::F32)) => it,
            Valid(GenericComponentType(it)) if it.size() < 4 && !is_padded => it,
            _ => return not_floats(holder, source),
        };
        Some(Self { kind, component, is_normalized: accessor.normalized })
    }

    fn is_whole(self) -> bool {
        self.component != ComponentType::F32 && !self.is_normalized
    }

    fn width(self) -> usize {
        self.kind.multiplicity()
    }

    fn size(self) -> usize {
        self.width() * self.component.size()
    }

    fn floats(self, bytes: &[u8]) -> impl Iterator<Item = f32> {
        bytes.chunks_exact(self.component.size()).map(unsigned).map(move |bits| {
            let (whole, most) = match self.component {
                ComponentType::I8 => (f32::from(bits as i8), 127.0),
                ComponentType::U8 => (bits as f32, 255.0),
                ComponentType::I16 => (f32::from(bits as i16), 32767.0),
                ComponentType::U16 => (bits as f32, 65535.0),
                ComponentType::U32 | ComponentType::F32 => return f32::from_bits(bits),
            };
            if self.is_normalized { (whole / most).max(-1.0) } else { whole }
        })
    }
}

/// Up to four bytes, little-endian.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}
