//! Making a `serde` field's value from its JSON, and noticing what the value has no place for.

use serde::Serialize;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::describe::describe;
use super::dropped::dropped_key;
use super::former_names::{self, Clash, Reader};
use super::from_json::{read, read_watched};
use super::round_trip::to_json;
use crate::base::budget::Budget;
use crate::codec::json::Json;
use crate::codec::wire::{Decoder, Encoder, Fault, parse_stored};

/// It stays charged until the caller frees it.
pub(super) fn stored(decoder: &mut Decoder<'_>) -> Result<Json, Fault> {
    let max_nesting = decoder.state.max_nesting;
    let levels = max_nesting.min(decoder.indirections_left);
    parse_stored(decoder.input.str()?, levels, max_nesting, &decoder.state.budget)
}

pub(super) fn decode<T: Serialize + DeserializeOwned>(
    decoder: &mut Decoder<'_>,
) -> Result<T, Fault> {
    let json = stored(decoder)?;
    let value = decode_json(&json, decoder);
    decoder.state.budget.free(json.heap_size());
    value
}

fn decode_json<T: Serialize + DeserializeOwned>(
    json: &Json,
    decoder: &mut Decoder<'_>,
) -> Result<T, Fault> {
    let (max_nesting, budget) = (decoder.state.max_nesting, &decoder.state.budget.clone());
    let (mut reading, mut outranked) = (Reading::<T>::of(json, max_nesting, budget), Vec::new());
    let clash = &|json: &Json| {
        let (field, part) = read_watched::<T>(json, budget).1.repeated_field?;
        Clash::new(field, json, part)
    };
    let describe =
        &|json: &Json| describe(&read::<T>(json, budget).ok()?, max_nesting, budget).ok();
    if reading.as_ref().map_or(true, |reading| reading.may_hide_a_clash)
        && let Some(settled) = former_names::settle(json, &Reader { clash, describe, budget })
    {
        budget.free(reading.map_or(0, |reading| reading.memory));
        (reading, outranked) = (Reading::of(&settled.json, max_nesting, budget), settled.outranked);
    }
    // A type may have swallowed the refusal.
    budget.check()?;
    let Reading { value, skipped_key, .. } = reading?;
    if let Some(respelled) = &mut decoder.state.respelled {
        let encoder = &mut Encoder::new(decoder.state.context.clone(), max_nesting);
        let saved = to_json(&value, (None, None), encoder).ok();
        respelled.extend(saved.map(|saved| (saved, json.clone())));
    }
    match outranked.into_iter().map(|(former, _)| former).next().or(skipped_key) {
        Some(key) => decoder.note_skipped_key(key).map(|()| value),
        None => Ok(value),
    }
}

struct Reading<T> {
    value: T,
    /// What has been charged for the value.
    memory: u64,
    skipped_key: Option<SmolStr>,
    /// Whether the type may have swallowed the error of a field that has two names.
    may_hide_a_clash: bool,
}

impl<T: Serialize + DeserializeOwned> Reading<T> {
    fn of(json: &Json, max_nesting: usize, budget: &Budget) -> Result<Self, Fault> {
        let (value, seen) = read_watched::<T>(json, budget);
        let value = value?;
        budget.charge_content(seen.memory)?;
        let unseen =
            || seen.may_skip_unseen.then(|| dropped_key(json, &value, max_nesting, budget))?;
        let skipped_key = seen.skipped_key.clone().or_else(unseen);
        let may_hide_a_clash =
            seen.repeated_field.is_some() || (seen.may_skip_unseen && skipped_key.is_some());
        Ok(Self { value, memory: seen.memory, skipped_key, may_hide_a_clash })
    }
}
