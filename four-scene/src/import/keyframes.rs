//! Times as exporters write them, which our channels would refuse.

use std::sync::Arc;

use super::holder::Holder;
use super::source::Value;
use crate::base::error::DiagnosticKind;

/// The first keyframe that is at the time of the one before, among times that never fall.
pub(super) fn repeated_time(times: &[f32]) -> Option<usize> {
    let before = times.windows(2).position(|pair| pair[0] == pair[1])?;
    times.is_sorted().then_some(before + 1)
}

/// Two keyframes at one time make a jump. Our times have to rise, so the first of the two moves to
/// the `f32` just before, which plays the same.
pub(super) fn part_times(times: &mut Arc<[f32]>) {
    let times = Arc::make_mut(times);
    for index in (1..times.len()).rev() {
        times[index - 1] = times[index - 1].min(times[index].next_down());
    }
}

pub(super) fn warn_of_repeated_time<'s>(holder: &mut Holder<'_, 's>, at: Value<'s>, index: usize) {
    let message = format!(
        "keyframe {index} repeats the time of the one before; that one is moved just before it"
    );
    holder.warning(at, DiagnosticKind::InvalidValue, message);
}
