//! The thorough way from JSON to packed bytes, by name.
//!
//! Reordered, missing and unknown fields, aliases, leniency and every message about a value of the
//! wrong type live here, for text and binary files alike.

mod collections;
mod named;
mod objects;
mod versions;

use foldhash::HashMap;
use smol_str::SmolStr;

pub(crate) use self::versions::Unmarked;
use self::versions::Upgrades;
use super::in_order::MAX_OPTIONS_IN_A_ROW;
use super::{Int, KeptData, Problem, Put, Shape};
use crate::base::error::{DiagnosticKind, Place, ValuePath, quote};
use crate::base::id::Labels;
use crate::codec::json::decimal::vanishes;
use crate::codec::json::number::{Float, Integer};
use crate::codec::json::{Json, reserved};

#[derive(Clone, Copy)]
pub(crate) struct ConformRules<'r> {
    /// Whether a field that does not fit takes its default.
    pub is_lenient: bool,
    pub unmarked: Unmarked,
    /// The `serde` fields that an earlier decoding found to hold a key which their type skips, by the
    /// offset at which each ends. They are left over whole.
    pub skipped_keys: Option<&'r HashMap<usize, SmolStr>>,
    pub max_nesting: usize,
}

impl ConformRules<'_> {
    pub fn new(max_nesting: usize) -> Self {
        Self { is_lenient: false, unmarked: Unmarked::First, skipped_keys: None, max_nesting }
    }
}

#[derive(Default)]
pub(crate) struct Conformed {
    /// For [`Decoder::of_conformed`](super::Decoder::of_conformed). Useless if there are errors.
    pub bytes: Vec<u8>,
    /// What the shape has no place for.
    pub kept_data: Option<KeptData>,
    /// The JSON that was packed, if values in it had to be brought up to their versions first.
    pub upgraded: Option<Json>,
    /// The first trait object that is left out, as the error that it would be anywhere else.
    pub first_left_out: Option<Problem>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// Packs `value` as `shape`.
///
/// A pass that meets outdated values migrates the outermost ones, and the next starts over with those
/// in place. So what is kept of a value is never at an older version than the rest.
pub(crate) fn conform(
    shape: &Shape,
    value: &Json,
    rules: ConformRules<'_>,
    labels: &mut Labels,
) -> Conformed {
    let (mut upgraded, mut warnings) = (None, Vec::new());
    loop {
        let current = upgraded.as_ref().unwrap_or(value);
        let result = Conformed { bytes: Vec::with_capacity(64), ..Conformed::default() };
        let mut conformer =
            Conformer { result, labels, rules, path: Vec::new(), upgrades: Upgrades::default() };
        let kept_data = conformer.value(shape, current);
        let Conformer { mut result, mut upgrades, .. } = conformer;
        warnings.append(&mut upgrades.warnings);
        let Some(next) = upgrades.applied_to(current) else {
            result.warnings.extend(warnings);
            return Conformed { kept_data, upgraded, ..result };
        };
        if next.nesting() > rules.max_nesting {
            let errors = vec![super::Fault::too_deep(rules.max_nesting).into()];
            return Conformed { errors, ..Conformed::default() };
        }
        upgraded = Some(next);
    }
}

/// A value can have millions of problems. Beyond this many, only the first of a new kind is noted.
const MOST_PROBLEMS: usize = 10_000;

fn note(problems: &mut Vec<Problem>, problem: Problem) {
    let beyond = problems.get(MOST_PROBLEMS..).unwrap_or_default();
    if beyond.iter().all(|noted| noted.kind != problem.kind) {
        problems.push(problem);
    }
}

struct Conformer<'c, 'j> {
    result: Conformed,
    labels: &'c mut Labels,
    rules: ConformRules<'c>,
    path: Vec<Place<'j>>,
    upgrades: Upgrades,
}

/// How far a result has come, for going back there.
#[derive(Clone, Copy)]
struct Checkpoint {
    bytes: usize,
    errors: usize,
    warnings: usize,
}

impl<'j> Conformer<'_, 'j> {
    fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.result.bytes
    }

    fn problem(&self, kind: DiagnosticKind, message: String) -> Problem {
        Problem { path: ValuePath::of(&self.path), ..Problem::new(kind, message) }
    }

    #[cold]
    fn warn(&mut self, warning: Problem) {
        note(&mut self.result.warnings, warning);
    }

    /// Notes an error, after which the walk goes on to find the others.
    #[cold]
    fn fail<T>(&mut self, message: String) -> Option<T> {
        self.fail_as(Problem::invalid(message))
    }

    #[cold]
    fn fail_as<T>(&mut self, error: Problem) -> Option<T> {
        note(&mut self.result.errors, error.within(&self.path));
        None
    }

    fn checkpoint(&self) -> Checkpoint {
        let Conformed { bytes, errors, warnings, .. } = &self.result;
        Checkpoint { bytes: bytes.len(), errors: errors.len(), warnings: warnings.len() }
    }

    /// Undoes all that came after `checkpoint`, and returns the errors among that.
    fn rewind(&mut self, checkpoint: Checkpoint) -> Vec<Problem> {
        self.result.bytes.truncate(checkpoint.bytes);
        self.result.warnings.truncate(checkpoint.warnings);
        self.result.errors.split_off(checkpoint.errors)
    }

    #[cold]
    fn mismatch<T>(&mut self, expected: &str, found: &Json) -> Option<T> {
        self.fail(found.mismatch(expected))
    }

    fn at<T>(&mut self, place: Place<'j>, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(place);
        let result = visit(self);
        self.path.pop();
        result
    }

    fn value(&mut self, shape: &Shape, value: &'j Json) -> Option<KeptData> {
        match shape {
            Shape::Option(_) => self.optional(shape, value),
            Shape::Versioned(versioned) => self.versioned(versioned, value),
            Shape::Struct(named, body @ super::Body::Newtype(_)) => {
                self.structure(named, body, value)
            }
            _ if value.as_mark().is_some() => self.unexpected_mark(value),
            Shape::List(item) => self.list(item.get(), value),
            // Items are sorted on saving, so no index would lead back to one.
            Shape::Set(item) => self.list(item.get(), value).map(|_| KeptData::whole(value)),
            Shape::Array(item, length) => self.array(item.get(), *length, value),
            Shape::Tuple(items) => self.tuple(items, value),
            Shape::Map(key, entry) => self.map(key.get(), entry.get(), value),
            Shape::Struct(named, body) => self.structure(named, body, value),
            Shape::Enum(named, choice) => self.choice(named, choice, value),
            Shape::Any(_) => self.any(value),
            _ => self.scalar(shape, value).and(None),
        }
    }

    fn any(&mut self, value: &Json) -> Option<KeptData> {
        self.bytes().put_str(&value.to_compact());
        let key = quote(self.rules.skipped_keys?.get(&self.result.bytes.len())?);
        let message = format!("unknown field {key}; it is kept while this value is unchanged");
        self.warn(self.problem(DiagnosticKind::UnknownData, message));
        Some(KeptData::whole(value))
    }

    fn scalar(&mut self, shape: &Shape, value: &Json) -> Option<()> {
        match (shape, value) {
            (Shape::Unit, Json::Null) => self.bytes().push(0),
            (Shape::Unit, _) => return self.mismatch("null", value),
            (Shape::Bool, Json::Bool(flag)) => self.bytes().push((*flag).into()),
            (Shape::Bool, _) => return self.mismatch("true or false", value),
            (Shape::Str, Json::String(text)) => self.bytes().put_str(text),
            (Shape::Str, _) => return self.mismatch("a string", value),
            (Shape::Char, Json::String(text)) if text.chars().count() == 1 => {
                self.bytes().put_str(text)
            }
            (Shape::Char, _) => return self.mismatch("a string of one character", value),
            (Shape::Int(int), _) => return self.integer(*int, value),
            (Shape::F32, _) => {
                let float: f32 = self.float(value)?;
                self.bytes().put_floats(&[float]);
            }
            (Shape::F64, _) => {
                let float: f64 = self.float(value)?;
                self.bytes().extend(float.to_le_bytes());
            }
            (Shape::Node, _) => return self.reference(value),
            (Shape::Asset, _) => match value.wrapped(reserved::ASSET).and_then(Json::as_str) {
                Some(key) => self.bytes().put_str(key),
                None => return self.mismatch(r#"an asset reference, {"$asset": "KEY"}"#, value),
            },
            _ => unreachable!("the shape is a scalar's"),
        }
        Some(())
    }

    fn float<F: Float>(&mut self, value: &Json) -> Option<F> {
        let float = F::from_json(value).map_or_else(|message| self.fail(message), Some)?;
        if value.number_text().is_some_and(|text| vanishes(text, float)) {
            let message =
                format!("{} is too small for an {}, and reads as 0", value.describe(), F::NAME);
            self.warn(self.problem(DiagnosticKind::NotKept, message));
        }
        Some(float)
    }

    fn integer(&mut self, int: Int, value: &Json) -> Option<()> {
        let wrapped = value.wrapped(reserved::NUMBER);
        let integer = match wrapped.unwrap_or(value) {
            Json::Number(text) => Integer::from_number(text),
            Json::String(text) if int.bits >= 64 || wrapped.is_some() => Integer::from_digits(text),
            _ => None,
        };
        self.checked_integer(int, integer, value)
    }

    fn checked_integer(&mut self, int: Int, integer: Option<Integer>, found: &Json) -> Option<()> {
        let Some(integer) = integer.filter(|&integer| int.holds(integer)) else {
            let (min, max) = (int.min().to_text(), int.max().to_text());
            return self.mismatch(&format!("an integer from {min} to {max}"), found);
        };
        self.bytes().put_integer(int, integer);
        Some(())
    }

    fn reference(&mut self, value: &Json) -> Option<()> {
        let Some(spelled) = value.as_node_reference() else {
            return self.mismatch(r#"a node reference, {"$node": "ID"}"#, value);
        };
        match self.labels.read(spelled) {
            Ok(id) => self.bytes().put_id(id),
            Err(message) => return self.fail(message),
        }
        Some(())
    }

    /// A loop, because options that follow each other take no level of JSON and could go on for ever.
    fn option(&mut self, mut shape: &Shape, mut value: &'j Json) -> Option<KeptData> {
        let mut in_a_row = 0;
        while in_a_row <= MAX_OPTIONS_IN_A_ROW {
            match shape {
                Shape::Option(content) => {
                    self.bytes().push((*value != Json::Null).into());
                    if *value == Json::Null {
                        return None;
                    }
                    (value, in_a_row) = match value.wrapped(reserved::SOME) {
                        Some(wrapped) => (wrapped, 0),
                        None => (value, in_a_row + 1),
                    };
                    shape = content.get();
                }
                Shape::Struct(_, super::Body::Newtype(field)) => {
                    self.mark_present(field);
                    shape = field.shape.get();
                }
                _ => return self.value(shape, value),
            }
        }
        self.mismatch("null", value)
    }
}
