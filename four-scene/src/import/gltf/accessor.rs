//! Accessors as floats: strided, sparse and normalised ones too.

use std::sync::Arc;

use gltf::json::Accessor;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use gltf::json::validation::Checked::Valid;

use super::buffer::Buffers;
use super::model::{Model, invalid, parse};
use crate::import::holder::Holder;
use crate::import::source::Value;

pub(super) struct Accessors<'m, 's> {
    model: &'m Model<'s>,
    buffers: Buffers<'m, 's>,
    /// Those that have been read, so that channels share them. The inner `None` is a failure.
    decoded: Vec<Option<Option<Decoded>>>,
}

#[derive(Clone)]
struct Decoded {
    kind: Type,
    floats: Arc<[f32]>,
}

impl<'m, 's> Accessors<'m, 's> {
    pub fn of(model: &'m Model<'s>) -> Self {
        let decoded = vec![None; model.accessors.items.len()];
        Self { model, buffers: Buffers::of(model), decoded }
    }

    /// The numbers of the accessor that `reference` names, whose elements must be of this `kind`.
    pub fn floats(
        &mut self,
        holder: &mut Holder<'_, 's>,
        reference: Value<'s>,
        kind: Type,
    ) -> Option<Arc<[f32]>> {
        let index = self.model.accessors.index(holder, reference)?;
        if let Some(Some(known)) = &self.decoded[index] {
            // A saved file spells them out for each user.
            self.model.expand(holder, reference, size_of_val(&*known.floats) as u64)?;
        } else if self.decoded[index].is_none() {
            self.decoded[index] = Some(self.decode(holder, self.model.accessors.items[index]));
        }
        let found = self.decoded[index].clone()??;
        if found.kind != kind {
            let [kind, found] = [kind, found.kind].map(|it| format!("{it:?}").to_uppercase());
            let message = format!("expected an accessor of {kind}, found one of {found}");
            return invalid(holder, reference, message);
        }
        Some(found.floats)
    }

    fn decode(&self, holder: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Decoded> {
        let accessor: Accessor = parse(holder, source)?;
        let Valid(kind) = accessor.type_ else {
            return invalid(holder, source.get("type")?, "glTF has no such type");
        };
        let component = match accessor.component_type {
            Valid(GenericComponentType(it @ ComponentType::F32)) => it,
            Valid(GenericComponentType(it)) if accessor.normalized && it.size() < 4 => it,
            _ => {
                let message = "expected floats, or normalized integers of 8 or 16 bits";
                return invalid(holder, source.get("componentType")?, message);
            }
        };
        let (count, width) = (accessor.count.0, kind.multiplicity());
        if count == 0 {
            return invalid(holder, source.get("count")?, "an accessor needs an element");
        }
        let element = Element { component, width };
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let stored = match accessor.buffer_view {
            Some(_) => {
                Some(self.buffers.elements(holder, source, offset, count, element.size())?)
            }
            None => None,
        };
        let length = count.saturating_mul(width as u64);
        self.model.expand(holder, source, length.saturating_mul(size_of::<f32>() as u64))?;
        let (mut floats, length) = (Vec::new(), length.try_into().unwrap_or(usize::MAX));
        if floats.try_reserve_exact(length).is_err() {
            return invalid(holder, source, format!("there is no memory for {count} elements"));
        }
        floats.extend(stored.into_iter().flatten().flat_map(|bytes| element.floats(bytes)));
        floats.resize(length, 0.0);
        if let Some((sparse, source)) = accessor.sparse.zip(source.get("sparse")) {
            self.substitute(holder, source, &sparse, element, &mut floats)?;
        }
        Some(Decoded { kind, floats: floats.into() })
    }

    fn substitute(
        &self,
        holder: &mut Holder<'_, 's>,
        source: Value<'s>,
        sparse: &Sparse,
        element: Element,
        floats: &mut [f32],
    ) -> Option<()> {
        let (count, elements) = (sparse.count.0, floats.len() / element.width);
        if !(1..=elements as u64).contains(&count) {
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
        for (place, value) in places.zip(values) {
            let place = unsigned(place) as usize;
            let Some(replaced) = floats.chunks_exact_mut(element.width).nth(place) else {
                let message = format!("expected indices below {elements}, found {place}");
                return invalid(holder, indices, message);
            };
            replaced.iter_mut().zip(element.floats(value)).for_each(|(old, new)| *old = new);
        }
        Some(())
    }
}

/// How one element is stored.
#[derive(Clone, Copy)]
struct Element {
    component: ComponentType,
    width: usize,
}

impl Element {
    fn size(self) -> usize {
        self.width * self.component.size()
    }

    fn floats(self, bytes: &[u8]) -> impl Iterator<Item = f32> {
        bytes.chunks_exact(self.component.size()).map(unsigned).map(move |bits| {
            match self.component {
                ComponentType::I8 => (f32::from(bits as i8) / 127.0).max(-1.0),
                ComponentType::U8 => bits as f32 / 255.0,
                ComponentType::I16 => (f32::from(bits as i16) / 32767.0).max(-1.0),
                ComponentType::U16 => bits as f32 / 65535.0,
                ComponentType::U32 | ComponentType::F32 => f32::from_bits(bits),
            }
        })
    }
}

/// Up to four bytes, little-endian.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}
