//! Values that sit in a section of a file, outside any component.

use super::SceneValue;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error, Place, Result};
use crate::base::id::Labels;
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::codec::wire::{
    ConformRules, Context, DecodeState, Decoder, Encoder, Layout, Problem, Reader, Unpacker,
    conform,
};

/// A problem within the value at `place`, counted from the top of the file.
pub(crate) fn in_section(problem: Problem, place: &[Place<'_>]) -> Diagnostic {
    let problem = problem.within(place);
    let mut diagnostic = Diagnostic::new(problem.kind, problem.message);
    diagnostic.field = Some(problem.path.to_string());
    diagnostic
}

/// The value with its warnings, or else the errors.
pub(crate) fn decode_json<T: SceneValue>(
    json: &Json,
    labels: &mut Labels,
    context: &Context,
    max_nesting: usize,
) -> Result<(T, Vec<Problem>), Vec<Problem>> {
    decode_with(json, labels, DecodeState::new(context.clone(), max_nesting))
}

fn decode_with<T: SceneValue>(
    json: &Json,
    labels: &mut Labels,
    mut state: DecodeState,
) -> Result<(T, Vec<Problem>), Vec<Problem>> {
    let conformed = conform(T::__shape(), json, ConformRules::new(state.max_nesting), labels);
    if !conformed.errors.is_empty() {
        return Err(conformed.errors);
    }
    match T::__decode(&mut Decoder::of_conformed(&conformed.bytes, &mut state)) {
        Ok(value) => Ok((value, conformed.warnings)),
        Err(fault) => Err(vec![fault.into()]),
    }
}

/// Decodes a value that a file gave, as a load of its own.
pub(crate) fn decode_section<T: SceneValue>(
    json: &Json,
    place: &[Place<'_>],
    context: &Context,
    limits: &Limits,
) -> Result<T> {
    let budget = Budget::new(limits).for_file(json.least_text());
    let state = DecodeState { budget, ..DecodeState::new(context.clone(), limits.nesting) };
    let decoded = decode_with(json, &mut Labels::default(), state);
    decoded.map(|(value, _)| value).map_err(|errors| {
        let located = errors.into_iter().map(|problem| in_section(problem, place));
        Error::check(located.collect()).expect_err("there is an error")
    })
}

pub(crate) fn encode_json<T: SceneValue>(
    value: &T,
    labels: &Labels,
    context: &Context,
    max_nesting: usize,
) -> Result<Json, Problem> {
    let mut encoder = Encoder::new(context.clone(), max_nesting);
    value.__encode(&mut encoder)?;
    let layout = Layout::of(T::__shape());
    Ok(Unpacker::new(&layout, labels, max_nesting).json(&mut Reader::new(&encoder.bytes))?)
}
