//! Range checks, worded alike for arguments and for saved fields.

use crate::{DiagnosticKind, Error};

/// The error says what is wrong.
pub(super) type Check = Result<(), String>;

pub(super) fn bad_argument(message: String) -> Error {
    Error::new(DiagnosticKind::InvalidArgument, message)
}

pub(super) fn finite(name: &str, values: &[f32]) -> Check {
    each(name, values.iter().copied(), "finite", |_| true)
}

pub(super) fn not_negative(name: &str, value: impl Into<Option<f32>>) -> Check {
    each(name, value.into(), "finite and not negative", |value| value >= 0.0)
}

pub(super) fn positive(name: &str, values: &[f32]) -> Check {
    each(name, values.iter().copied(), "finite and positive", |value| value > 0.0)
}

/// A quaternion of any length but zero stands for a rotation.
pub(super) fn rotation(name: &str, quaternion: &[f32; 4]) -> Check {
    finite(name, quaternion)?;
    if *quaternion == [0.0; 4] {
        return Err(format!("`{name}` must not be all zeros; no rotation is [0, 0, 0, 1]"));
    }
    Ok(())
}

pub(super) fn at_least(name: &str, count: usize, least: usize) -> Check {
    if count < least {
        return Err(format!("`{name}` must have at least {least} items, found {count}"));
    }
    Ok(())
}

fn each(
    name: &str,
    values: impl IntoIterator<Item = f32>,
    rule: &str,
    is_in_range: fn(f32) -> bool,
) -> Check {
    match values.into_iter().find(|&value| !(value.is_finite() && is_in_range(value))) {
        Some(value) => Err(format!("`{name}` must be {rule}, found {value}")),
        None => Ok(()),
    }
}
