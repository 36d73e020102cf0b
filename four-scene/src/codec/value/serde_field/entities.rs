//! Finding an `Entity` inside a `serde` field.
//!
//! hecs and Bevy both serialize one as its bits, a `u64`, which would mean another entity in the
//! next world. It cannot be mapped, since a load cannot tell it from a number. So it is refused.
//!
//! A box, a transparent struct or an untagged enum hides the type of its content. An entity still
//! shows in how it prints, and in the bits that it refuses to be read from.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::overheard::refused_entities;
use super::part::{Form, Part};
use crate::codec::wire::{Context, Fault};

/// In the context of an encoder whose values are in a world: whether bits are an entity's there.
pub(crate) struct IsEntity(pub Box<dyn Fn(u64) -> bool + Send + Sync>);

/// The name of a type that has been given to `entity_field!`.
#[doc(hidden)]
pub struct EntityType(pub fn() -> &'static str);

inventory::collect!(EntityType);

/// The high half of a hecs entity cannot be zero, nor the low half of a Bevy one. So each of the two
/// refuses just one of these three, which no range check does with such precision.
const BOUNDARY: [u64; 3] = [(1 << 32) - 1, 1 << 32, (1 << 32) + 1];

/// Any number of different bits that hecs refuses, and that Bevy does.
const NO_ENTITY: [fn(u64) -> u64; 2] = [|nth| BOUNDARY[0] - nth, |nth| (nth + 1) << 32];

/// Bevy counts its entities down from `u32::MAX`, and those of hecs lie above that.
const LEAST_BITS: u64 = 1 << 31;

pub(super) struct Search<'s> {
    /// Reads a value as its type, and describes the result.
    pub read_back: &'s dyn Fn(&Part) -> Option<Part>,
    /// The value as `Debug` prints it.
    pub print: &'s dyn Fn() -> Option<String>,
    /// Whether it may hold an untagged enum.
    pub is_buffered: bool,
    pub context: &'s Context,
}

/// All the large numbers that one type has written. An untagged enum may mix entities with others.
struct Suspects {
    rust_type: &'static str,
    numbers: BTreeSet<u64>,
}

impl Search<'_> {
    pub fn refuse_entities(&self, value: &mut Part) -> Result<(), Fault> {
        let (mut by_type, mut declared) = (BTreeMap::<_, BTreeSet<_>>::new(), None);
        value.visit(&mut |part| {
            let rust_type = part.rust_type.trim_start_matches('&');
            declared = declared.or(is_declared_entity(part).then_some(rust_type));
            if let Form::U64(bits @ LEAST_BITS..) = part.form
                && ![type_name::<u64>(), type_name::<usize>()].contains(&rust_type)
                && !rust_type.starts_with("serde_json::")
            {
                by_type.entry(part.rust_type).or_default().insert(bits);
            }
        });
        declared.map_or(Ok(()), |name| Err(refusal(name, "")))?;
        let printed = (!by_type.is_empty()).then(self.print).flatten();
        let words = printed.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let words = HashSet::from_iter(words.filter(|it| it.starts_with(|c: char| c.is_numeric())));
        for (rust_type, numbers) in by_type {
            let (suspects, name) =
                (Suspects { rust_type, numbers }, rust_type.trim_start_matches('&'));
            let is_certain =
                suspects.numbers.iter().any(|&bits| is_printed_as_entity(bits, &words))
                    || self.is_read_as_entity(value, &suspects);
            let acts = || self.acts_as_entity(value, &suspects, &words);
            let doubt = match if is_certain { Some(true) } else { acts() } {
                Some(false) => continue,
                Some(true) => "",
                None => ". If it is a plain number, `Debug` on the field's type shows that",
            };
            return Err(refusal(name, doubt));
        }
        Ok(())
    }

    /// Whether an `Entity` complains once all the numbers are spoiled.
    fn is_read_as_entity(&self, value: &Part, suspects: &Suspects) -> bool {
        let complaints = |value: &Part| refused_entities(|| drop((self.read_back)(value)));
        NO_ENTITY.iter().any(|spoiled| {
            let changes = suspects.numbers.iter().copied().zip((0..).map(spoiled)).collect();
            let count = complaints(&suspects.replaced(value, &changes));
            // An untagged enum may have tried an `Entity` in vain before.
            count > 0 && count > complaints(value)
        })
    }

    /// `None` if an entity and a number would act alike, and it may well be an entity.
    fn acts_as_entity(
        &self,
        value: &Part,
        suspects: &Suspects,
        words: &HashSet<&str>,
    ) -> Option<bool> {
        let Some(&bits) = suspects.numbers.last() else { return Some(false) };
        let comes_back = |probe: u64| {
            // Exchanging the two keeps the keys of a map distinct.
            let probed =
                suspects.replaced(value, &[(bits, probe), (probe, bits)].into_iter().collect());
            let mut is_there = false;
            (self.read_back)(&probed)?.visit(&mut |part| {
                is_there |= part.rust_type == suspects.rust_type
                    && matches!(part.form, Form::U64(it) if it == probe);
            });
            Some(is_there)
        };
        let follows_a_u32 = match BOUNDARY.map(comes_back) {
            [None, Some(true), Some(true)] | [Some(true), None | Some(false), Some(true)] => {
                return Some(true);
            }
            // An earlier variant takes all the bits that hecs would complain of.
            [Some(false), Some(true), Some(true)] => true,
            _ => false,
        };
        let Some(IsEntity(is_entity)) = self.context.get() else { return Some(false) };
        // After a variant that takes any `u64`, an `Entity` is never read at all.
        let mut unexplained =
            suspects.numbers.iter().filter(|it| !words.contains(&*it.to_string()));
        let is_likely = unexplained.any(|&it| follows_a_u32 || (self.is_buffered && is_entity(it)));
        (!is_likely).then_some(false)
    }
}

impl Suspects {
    fn replaced(&self, value: &Part, changes: &HashMap<u64, u64>) -> Part {
        let mut changed = value.clone();
        changed.visit(&mut |part| match &mut part.form {
            Form::U64(held) if part.rust_type == self.rust_type => {
                *held = *changes.get(held).unwrap_or(held);
            }
            _ => {}
        });
        changed
    }
}

fn refusal(name: &str, doubt: &str) -> Fault {
    Fault::invalid(format!(
        "`serde` would save `{name}` as the number of an entity, which means another one after a \
         load; derive `SceneValue` on the types that hold it, or use `via`{doubt}"
    ))
}

/// Also sees through a pointer, and through any wrapper around shipyard's, which is a struct.
fn is_declared_entity(part: &Part) -> bool {
    let name = part.rust_type.trim_start_matches('&');
    let pointers = ["alloc::boxed::Box<", "alloc::sync::Arc<"];
    let name =
        pointers.iter().find_map(|it| name.strip_prefix(it)?.strip_suffix('>')).unwrap_or(name);
    let is_shipyards = cfg!(feature = "shipyard-0_11")
        && matches!(&part.form, Form::Collection(it) if it.name == "EntityId" && it.entries.len() == 2);
    is_shipyards
        || (name.starts_with("hecs::") || name.starts_with("bevy_ecs::"))
            && name.ends_with("::Entity")
        || inventory::iter::<EntityType>.into_iter().any(|it| it.0() == name)
}

/// Both print an index and a generation, as in `7v1`.
fn is_printed_as_entity(bits: u64, words: &HashSet<&str>) -> bool {
    let (low, generation) = (bits as u32, bits >> 32);
    !words.is_empty()
        && [low, !low].iter().any(|index| words.contains(&*format!("{index}v{generation}")))
}
