//! How a value splits into parts: by its type where that is known, and otherwise by its looks.

use std::collections::BTreeSet;

use super::guess;
use crate::base::error::{Place, Step};
use crate::codec::component::ComponentInfo;
use crate::codec::json::{Json, reserved};
use crate::codec::wire::{Body, Enum, Field, Shape, ShapeLink, Variant};

/// Up to this length, a list of numbers may be a vector, a quaternion, a matrix or a colour.
pub(crate) const SHORT_LIST: usize = 16;

/// No value has as many. Only a type that is its own content does.
const MOST_LAYERS: usize = 256;

/// Whether so many of a value's parts have changed that it is better given whole.
pub(crate) fn are_many(changed: usize, of: usize) -> bool {
    changed > SHORT_LIST && changed > of / 4
}

/// The parts in which several versions of a value can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parts {
    Whole,
    Members,
    /// Items that are known by their places. All versions have one length.
    Indices,
    /// Items that may come and go.
    Sequence,
    /// Items in an order that says nothing.
    Set,
    /// A map, as a list of keys with their values.
    Pairs,
}

/// What is known of a value's type.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grain {
    known: Known,
    /// A payload's own fields are parts even if they look like a vector's.
    is_payload: bool,
}

#[derive(Clone, Copy, Default)]
enum Known {
    #[default]
    Nothing,
    Shape(&'static Shape),
    /// That of a variant.
    Body(&'static Body),
    Pair(ShapeLink, ShapeLink),
}

impl Grain {
    /// That of a payload at `version`. A type only describes the version that it has today.
    pub fn of_payload(info: Option<&ComponentInfo>, version: u32) -> Self {
        let info = info.filter(|info| info.version() == version);
        Self { known: info.map_or(Known::Nothing, |it| Known::Shape(it.shape())), is_payload: true }
    }

    /// Whether the type is an enum, a set or anything else but a struct with named fields, a map that is
    /// an object, or a list.
    pub fn is_typed_as_one_piece(self, value: &Json) -> bool {
        let (grain, value) = self.inside(value);
        match grain.form(value) {
            Known::Body(Body::Fields(_)) | Known::Shape(Shape::List(_) | Shape::Array(..)) => false,
            Known::Shape(Shape::Map(key, _)) => !key.get().is_spelled_as_key(),
            _ => true,
        }
    }

    /// What lies within any marks and `$some`, for which a field's path has no step.
    pub fn inside(mut self, mut value: &Json) -> (Self, &Json) {
        while let Some((key, content)) = value.as_wrapper() {
            (self, value) = (self.child(value, Place::Key(key)), content);
        }
        (self, value)
    }

    /// The grain of the part of `value` at `place`.
    pub fn child(self, value: &Json, place: Place<'_>) -> Self {
        let shape = |link: &ShapeLink| Known::Shape(link.get());
        let field = |field: Option<&Field>| field.map_or(Known::Nothing, |it| shape(&it.shape));
        let known = match (self.form(value), place) {
            (Known::Shape(Shape::Option(content)), _) => shape(content),
            (Known::Shape(Shape::Versioned(versioned)), _) => shape(&versioned.content),
            (Known::Shape(Shape::Enum(_, choice)), Place::Key(key)) => match variant(choice, value)
            {
                Some(variant) if choice.tag.is_some() => field(field_named(&variant.body, key)),
                Some(variant) => Known::Body(&variant.body),
                None => Known::Nothing,
            },
            (Known::Body(body), Place::Key(key)) => field(field_named(body, key)),
            (Known::Body(body), Place::Index(index)) => field(body.fields().get(index)),
            (Known::Shape(Shape::Map(_, value)), Place::Key(_)) => shape(value),
            (Known::Shape(Shape::Map(key, value)), Place::Index(_)) => Known::Pair(*key, *value),
            (Known::Pair(key, value), Place::Index(index)) => shape(&[key, value][index.min(1)]),
            (Known::Shape(Shape::List(item) | Shape::Set(item) | Shape::Array(item, _)), _) => {
                shape(item)
            }
            (Known::Shape(Shape::Tuple(items)), Place::Index(index)) => {
                items.get(index).map_or(Known::Nothing, shape)
            }
            _ => Known::Nothing,
        };
        Self { known, is_payload: self.is_payload && value.as_wrapper().is_some() }
    }

    /// A step into `value` as a save would spell it, which an alias or an axis is not. `None` for a
    /// field that the type discards.
    pub fn current(self, value: &Json, step: &Step) -> Option<Step> {
        let Step::Key(key) = step else { return Some(step.clone()) };
        let name = match self.form(value) {
            Known::Body(body) => field_named(body, key).map(|field| field.name),
            Known::Shape(Shape::Enum(_, choice)) => {
                variant(choice, value).and_then(|variant| match choice.tag {
                    Some(_) => field_named(&variant.body, key).map(|field| field.name),
                    None => variant.answers_to(key).then_some(variant.name),
                })
            }
            Known::Shape(Shape::Array(item, length)) => {
                let axes = item.get().axes(*length).unwrap_or_default();
                let axis = axes.iter().position(|axis| axis == key);
                return Some(axis.map_or_else(|| step.clone(), Step::Index));
            }
            _ => None,
        };
        match (name, self.layers(value).last()) {
            (Some(name), _) => Some(Step::key(name)),
            (None, Some(Known::Shape(Shape::Struct(named, _) | Shape::Enum(named, _))))
                if named.discard.drops(key) =>
            {
                None
            }
            (None, _) => Some(step.clone()),
        }
    }

    /// Whether a step into one of these means the same in the other: they are lists whose order
    /// counts, or objects of one version and one variant.
    pub fn are_alike(self, a: &Json, b: &Json) -> bool {
        let [key_a, key_b] = [a, b].map(|value| value.as_wrapper().map(|(key, _)| key));
        match (a, b, self.form(a)) {
            _ if key_a.is_some() || key_b.is_some() => key_a == key_b,
            _ if guess::are_unlike_slot_maps(a, b) => false,
            (Json::Array(_), Json::Array(_), form) => {
                !matches!(form, Known::Shape(Shape::Set(_) | Shape::Map(..)))
            }
            (Json::Object(_), Json::Object(_), Known::Shape(Shape::Enum(_, choice))) => {
                match (variant(choice, a), variant(choice, b)) {
                    (Some(a), Some(b)) => a.name == b.name,
                    _ => !guess::may_be_different_variants(a, b),
                }
            }
            (Json::Object(_), Json::Object(_), Known::Body(_) | Known::Shape(Shape::Map(..))) => {
                true
            }
            (Json::Object(_), Json::Object(_), _) => {
                [a, b].iter().all(|it| it.as_node_reference().is_none())
                    && !guess::may_be_different_variants(a, b)
            }
            _ => false,
        }
    }

    pub fn parts(self, versions: &[&Json]) -> Parts {
        if let Some(lists) = versions.iter().map(|it| it.as_array()).collect::<Option<Vec<_>>>() {
            return versions.first().map_or(Parts::Whole, |first| self.of_lists(first, &lists));
        }
        let is_map = |value| matches!(self.form(value), Known::Shape(Shape::Map(..)));
        let is_compound = |&value| !self.is_payload && guess::is_compound(value) && !is_map(value);
        let fits_the_rest = |(place, &value): (usize, &&Json)| {
            value.as_object().is_some()
                && versions[place + 1..].iter().all(|other| self.are_alike(value, other))
        };
        // No variant is spelled as an empty object, so these are maps.
        let has_plain_keys = |value: &&Json| {
            value
                .as_object()
                .is_some_and(|it| it.iter().all(|(key, _)| !reserved::is_reserved(key)))
        };
        let is_emptied_map = versions.iter().any(|it| it.as_object() == Some(&[]))
            && versions.iter().all(has_plain_keys)
            && versions.iter().all(|it| matches!(self.form(it), Known::Nothing));
        let are_alike = is_emptied_map || versions.iter().enumerate().all(fits_the_rest);
        match are_alike && !versions.iter().all(is_compound) {
            true => Parts::Members,
            false => Parts::Whole,
        }
    }

    fn of_lists(self, first: &Json, lists: &[&[Json]]) -> Parts {
        let all = |holds: fn(&[Json]) -> bool| lists.iter().all(|items| holds(items));
        let keeps_length = lists.iter().all(|items| items.len() == lists[0].len());
        let by_index = if keeps_length { Parts::Indices } else { Parts::Whole };
        let are_scalars = all(|items| items.iter().all(Json::is_scalar));
        let is_short = all(|items| items.len() <= SHORT_LIST);
        let is_vector =
            is_short && all(|items| items.iter().all(|it| matches!(it, Json::Number(_))));
        // Nothing shows where a row was added to a grid, if its rows are too long to be points.
        let is_resized_grid = || {
            let is_wide = |row: &Json| row.as_array().is_some_and(|cells| cells.len() > 4);
            let is_blurred = |rows: &&[Json]| {
                guess::is_grid(rows) && is_wide(&rows[0]) && guess::has_repeats(rows)
            };
            !keeps_length && lists.iter().any(is_blurred)
        };
        // One item would count as two if a side had migrated it, or anything within it.
        let mixes_versions = || {
            let mut marks =
                lists.iter().filter(|items| !items.is_empty()).map(|items| marks_in(items));
            marks.next().is_some_and(|first| marks.any(|other| other != first))
        };
        match self.form(first) {
            Known::Shape(Shape::Set(_) | Shape::Map(..)) if mixes_versions() => Parts::Whole,
            Known::Shape(Shape::Set(_)) => Parts::Set,
            Known::Shape(Shape::Map(..)) => Parts::Pairs,
            _ if is_resized_grid() => Parts::Whole,
            Known::Shape(Shape::List(_)) if are_scalars && !all(guess::are_names) => by_index,
            Known::Shape(Shape::List(_)) => Parts::Sequence,
            Known::Shape(Shape::Array(..) | Shape::Tuple(_)) | Known::Body(_) | Known::Pair(..) => {
                if is_vector || all(guess::is_matrix) {
                    Parts::Whole
                } else {
                    by_index
                }
            }
            _ if all(guess::are_names) => Parts::Sequence,
            _ if (are_scalars && is_short) || all(guess::is_matrix) => Parts::Whole,
            _ if are_scalars => by_index,
            _ => Parts::Sequence,
        }
    }

    /// The type that `value` itself is spelled by. It is an option or has a version only if `value` is
    /// the wrapper for that.
    fn form(self, value: &Json) -> Known {
        match self.layers(value).last() {
            Some(Known::Shape(Shape::Versioned(it))) if it.version != value.version() => {
                Known::Nothing
            }
            Some(known @ Known::Shape(Shape::Versioned(_))) => known,
            // The value is from a build in which its type has a version.
            _ if value.as_mark().is_some() => Known::Nothing,
            Some(Known::Shape(Shape::Struct(_, body))) => Known::Body(body),
            last => last.unwrap_or_default(),
        }
    }

    fn layers(self, value: &Json) -> impl Iterator<Item = Known> {
        let is_wrapped = value.wrapped(reserved::SOME).is_some();
        let content = move |known: &Known| match known {
            Known::Shape(Shape::Struct(_, Body::Newtype(field)))
            | Known::Body(Body::Newtype(field)) => Some(Known::Shape(field.shape.get())),
            Known::Shape(Shape::Option(content)) if !is_wrapped => {
                Some(Known::Shape(content.get()))
            }
            _ => None,
        };
        std::iter::successors(Some(self.known), content).take(MOST_LAYERS)
    }
}

/// The versions that the values in these items state.
fn marks_in(items: &[Json]) -> BTreeSet<u32> {
    let (mut versions, mut pending) = (BTreeSet::new(), Vec::from_iter(items));
    while let Some(value) = pending.pop() {
        versions.extend(value.as_mark().map(|_| value.version()));
        pending.extend(value.as_array().unwrap_or_default());
        pending.extend(value.as_object().unwrap_or_default().iter().map(|(_, it)| it));
    }
    versions
}

fn field_named(body: &'static Body, key: &str) -> Option<&'static Field> {
    body.fields().iter().find(|field| field.answers_to(key))
}

fn variant(choice: &'static Enum, value: &Json) -> Option<&'static Variant> {
    let name = match choice.tag {
        Some(tag) => value.get(tag)?.as_str()?,
        None => value.sole_member()?.0,
    };
    choice.variants.iter().find(|variant| variant.answers_to(name))
}
