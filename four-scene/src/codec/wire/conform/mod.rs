//! The thorough way from JSON to packed bytes, by name.
//!
//! Reordered, missing and unknown fields, aliases, leniency and every message about a value of the
//! wrong type live here, for text and binary files alike.

mod collections;
mod named;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::in_order::MAX_OPTIONS_IN_A_ROW;
use super::{Int, KeptData, Problem, Put, Shape};
use crate::base::error::{DiagnosticKind, FieldPath, Place, quote};
use crate::base::id::Labels;
use crate::codec::json::decimal::vanishes;
use crate::codec::json::number::{Float, Integer};
use crate::codec::json::{Json, reserved};

#[derive(Default)]
pub(crate) struct Conformed {
    /// For [`Decoder::of_conformed`](super::Decoder::of_conformed). Useless if there are errors.
    pub bytes: Vec<u8>,
    /// What the shape has no place for.
    pub kept_data: Option<KeptData>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// Packs `value` as `shape`. When `is_lenient`, a field that does not fit takes its default.
///
/// `skipped_keys` names the `serde` fields that an earlier decoding found to hold a key which their
/// type skips, by the offset at which each ends. They are left over whole.
pub(crate) fn conform(
    shape: &Shape,
    value: &Json,
    is_lenient: bool,
    skipped_keys: &HashMap<usize, SmolStr>,
    labels: &mut Labels,
) -> Conformed {
    let result = Conformed { bytes: Vec::with_capacity(64), ..Conformed::default() };
    let mut conformer = Conformer { result, labels, is_lenient, skipped_keys, path: Vec::new() };
    conformer.result.kept_data = conformer.value(shape, value);
    conformer.result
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
    is_lenient: bool,
    skipped_keys: &'c HashMap<usize, SmolStr>,
    path: Vec<Place<'j>>,
}

impl<'j> Conformer<'_, 'j> {
    fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.result.bytes
    }

    fn problem(&self, kind: DiagnosticKind, message: String) -> Problem {
        Problem { path: FieldPath::of(&self.path), ..Problem::new(kind, message) }
    }

    #[cold]
    fn warn(&mut self, warning: Problem) {
        note(&mut self.result.warnings, warning);
    }

    /// Notes an error, after which the walk goes on to find the others.
    #[cold]
    fn fail<T>(&mut self, message: String) -> Option<T> {
        let error = self.problem(DiagnosticKind::InvalidValue, message);
        note(&mut self.result.errors, error);
        None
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
            Shape::Option(_) => self.option(shape, value),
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
        let key = quote(self.skipped_keys.get(&self.result.bytes.len())?);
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
