//! Decoding any JSON, and learning on the way what the value has no place for.

use super::{ConformRules, DecodeState, Decoder, Fault, KeptData, Problem, Shape, conform};
use crate::base::id::Labels;
use crate::codec::json::Json;

/// What there is to say of a value that has been decoded.
#[derive(Default)]
pub(crate) struct Decoded {
    pub kept_data: Option<KeptData>,
    /// Whether it is known that no `via` codec has rearranged what was read.
    pub is_faithful: bool,
    pub warnings: Vec<Problem>,
}

/// `decode` makes the value. It may be called again, and then has to replace the one that it made.
pub(crate) fn decode_keeping(
    shape: &Shape,
    json: &Json,
    is_lenient: bool,
    labels: &mut Labels,
    state: &mut DecodeState,
    decode: &mut dyn FnMut(&mut Decoder<'_>) -> Result<(), Fault>,
) -> Result<Decoded, Vec<Problem>> {
    let max_nesting = state.max_nesting;
    let mut run = |bytes: &[u8], is_watched: bool| {
        state.is_faithful = is_watched.then_some(true);
        let result = decode(&mut Decoder::of_conformed(bytes, state));
        let seen = (state.is_faithful.take(), std::mem::take(&mut state.skipped_keys));
        result.map(|()| seen).map_err(|fault| vec![fault.into()])
    };
    let rules = ConformRules { is_lenient, ..ConformRules::new(max_nesting) };
    let mut conformed = conform(shape, json, rules, labels);
    if !conformed.errors.is_empty() {
        return Err(conformed.errors);
    }
    // A validator may refuse what is left of a list, which is no fault of the file.
    let (mut is_faithful, skipped_keys) = run(&conformed.bytes, conformed.kept_data.is_some())
        .map_err(|errors| conformed.first_left_out.take().map_or(errors, |cause| vec![cause]))?;
    if !skipped_keys.is_empty() {
        let length = conformed.bytes.len();
        let by_end = skipped_keys.into_iter().map(|(following, key)| (length - following, key));
        let by_end = by_end.collect();
        conformed =
            conform(shape, json, ConformRules { skipped_keys: Some(&by_end), ..rules }, labels);
        if is_faithful.is_none() {
            (is_faithful, _) = run(&conformed.bytes, true)?;
        }
    }
    let is_faithful = is_faithful == Some(true);
    Ok(Decoded { kept_data: conformed.kept_data, is_faithful, warnings: conformed.warnings })
}
