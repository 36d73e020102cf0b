//! Reading one node, or the document itself, so that each of its values is used, kept or reported.

use std::fmt::Write;
use std::ops::RangeInclusive;

use smol_str::{SmolStr, format_smolstr};

use super::digits::PoseDigits;
use super::flaw::Flaw;
use super::source::Value;
use super::{Draft, cost};
use crate::base::budget::entry_of;
use crate::base::error::{DiagnosticKind, Step, bounded, quote, suggestion};
use crate::base::id::Slot;
use crate::base::limits::too_deep;
use crate::codec::component::Payload;
use crate::codec::json::number::Float;
use crate::codec::json::{Json, Members, reserved};
use crate::codec::wire::Problem;
use crate::format::Site;
use crate::graph::Storage;
use crate::model::node::{Node, PoseKey};

/// No member and no pointer has this key, since a pointer's `~` is followed by a digit.
const REPLACED: &str = "/~repeated";

/// What holds components, while it is being read.
pub(super) struct Holder<'d, 's> {
    pub draft: &'d mut Draft,
    pub slot: Slot,
    /// The node or the document. The paths in messages start here.
    pub source: Value<'s>,
    /// `fourjs` or `fscene`.
    namespace: &'static str,
    /// What our format has no place for.
    extras: Members,
    /// Within an attempt, its first error if there has been one.
    pub attempt: Option<Option<Flaw<'s>>>,
}

impl<'d, 's> Holder<'d, 's> {
    pub fn new(
        draft: &'d mut Draft,
        namespace: &'static str,
        slot: Slot,
        source: Value<'s>,
    ) -> Self {
        Self { draft, slot, source, namespace, extras: Members::new(), attempt: None }
    }

    pub fn node(&mut self) -> &mut Node {
        self.draft.graph.tree.node_mut(self.slot)
    }

    /// Adds a component under a name of ours.
    pub fn add_component(&mut self, name: SmolStr, json: Json, origin: Value<'s>) {
        let limit = self.draft.limits.nesting;
        if json.nesting() > limit {
            return self.error(origin, DiagnosticKind::Limit, too_deep(limit));
        }
        if self.charge(origin, cost::of_json(&json)).is_some() {
            self.add_payload(name, Payload { version: 1, json }, origin);
        }
    }

    /// Adds a component whose JSON has been charged for.
    pub fn add_payload(
        &mut self,
        name: SmolStr,
        payload: Payload,
        origin: Value<'s>,
    ) -> Option<()> {
        let table = self.node().cost_of_another_payload();
        self.pay(origin, |spending| spending.add_to_tables(table))?;
        self.charge(origin, entry_of::<(Slot, SmolStr, usize)>() + cost::of_text(&name))?;
        self.draft.findings.set_origin(self.slot, payload.key(&name), origin.offset());
        self.node().details_mut().payloads.insert(name, payload);
        Some(())
    }

    /// Our name for a type of the other tool's, unless that name is in use or is set aside.
    pub fn free_component_name(&mut self, their_name: &str) -> Option<SmolStr> {
        let name = format_smolstr!("{}:{their_name}", self.namespace);
        (their_name != "node" && !self.node().details().payloads.contains_key(&name))
            .then_some(name)
    }

    /// Gives up the extras, for a caller that has to add them later.
    pub fn into_extras(self) -> Members {
        self.extras
    }

    /// Adds the extras, if there are any, as `NAMESPACE:node` or `NAMESPACE:document`.
    pub fn finish(mut self) {
        let role = if self.slot == Slot::SCENE { "document" } else { "node" };
        if self.slot == Slot::SCENE && !self.draft.replaced.is_empty() {
            let replaced = std::mem::take(&mut self.draft.replaced);
            self.add_extra(REPLACED, Json::Array(replaced));
        }
        let mut extras = std::mem::take(&mut self.extras);
        extras.shrink_to_fit();
        let (extras, limit) = (Json::Object(extras), self.draft.limits.nesting);
        if extras.nesting() > limit {
            self.error(self.source, DiagnosticKind::Limit, too_deep(limit));
        } else if extras != Json::Object(Members::new()) {
            let name = format_smolstr!("{}:{role}", self.namespace);
            self.add_payload(name, Payload { version: 1, json: extras }, self.source);
        }
    }
}

/// # Keeping
impl<'s> Holder<'_, 's> {
    pub fn add_extra(&mut self, key: &str, json: Json) {
        let member = 2 * size_of::<(SmolStr, Json)>() as u64 + cost::of_text(key);
        if self.charge(self.source, member + cost::of_json(&json)).is_some() {
            self.extras.push((reserved::escape(key).into(), json));
        }
    }

    /// Keeps a value of any depth among the extras, under the JSON Pointer to where it was.
    pub fn keep(&mut self, value: Value<'s>) {
        self.keep_as(value, self.plain(value));
    }

    /// As [`Self::keep`], for a value that has been converted to `json`.
    pub fn keep_as(&mut self, value: Value<'s>, json: Json) {
        if self.draft.spending.is_over() {
            return;
        }
        let mut pointer = String::new();
        for step in value.path_from(self.source).0 {
            _ = match step {
                Step::Index(index) => write!(pointer, "/{index}"),
                Step::Key(key) => write!(pointer, "/{}", key.replace('~', "~0").replace('/', "~1")),
            };
        }
        self.add_extra(&pointer, json);
    }

    /// Keeps the digits of the list or the vector that a key of the node's pose has been read from.
    pub fn keep_digits(&mut self, key: PoseKey, source: Option<Value<'s>>) {
        source.into_iter().for_each(|source| PoseDigits::of(source).give(self.node(), key));
    }

    /// Keeps one of the holder's own members, and warns of it unless its key is `known`.
    pub fn keep_member(&mut self, key: &str, value: Value<'s>, known: &[&str]) {
        if !known.contains(&key) {
            self.warn_of_unknown(key, value, known);
        }
        // Such a key could be taken for a pointer.
        if key.starts_with('/') { self.keep(value) } else { self.add_extra(key, self.plain(value)) }
    }

    pub fn keep_unknown(&mut self, key: &str, value: Value<'s>, known: &[&str]) {
        self.warn_of_unknown(key, value, known);
        self.keep(value);
    }

    /// Keeps the members of `object` other than the `known` ones.
    pub fn keep_all_but(&mut self, object: Value<'s>, known: &[&str]) {
        for (key, value) in object.members().filter(|(key, _)| !known.contains(key)) {
            self.keep_unknown(key, value, known);
        }
    }

    /// Warns that a value cannot be used, and keeps it.
    pub fn set_aside(&mut self, value: Value<'s>, kind: DiagnosticKind, reason: &str) {
        self.warning(value, kind, format!("{reason}; it is kept among the extras"));
        self.keep(value);
    }

    fn warn_of_unknown(&mut self, key: &str, value: Value<'s>, known: &[&str]) {
        let hint = suggestion(key, known.iter().copied());
        let message = format!("unknown key{hint}; it is kept among the extras");
        let problem = self.problem(value, DiagnosticKind::UnknownData, message);
        self.draft.findings.warning(Site::node(self.slot).at(value.key_offset()), problem);
    }

    pub fn plain(&self, value: Value<'s>) -> Json {
        super::plain::copy(value, self.draft.limits.nesting)
    }
}

/// # Reporting
impl<'s> Holder<'_, 's> {
    /// An [attempt](super::flaw) holds this back, unless a limit is exceeded.
    pub fn error(&mut self, value: Value<'s>, kind: DiagnosticKind, message: String) {
        match &mut self.attempt {
            Some(first) if kind != DiagnosticKind::Limit => {
                first.get_or_insert(Flaw { value, kind, message });
            }
            _ => self.fail(value, kind, message),
        }
    }

    /// Reports an error of the whole load, even within an attempt.
    pub fn fail(&mut self, value: Value<'s>, kind: DiagnosticKind, message: String) {
        let problem = self.problem(value, kind, message);
        self.draft.findings.error(Site::node(self.slot).at(value.offset()), problem);
    }

    pub fn warning(&mut self, value: Value<'s>, kind: DiagnosticKind, message: String) {
        let problem = self.problem(value, kind, message);
        self.draft.findings.warning(Site::node(self.slot).at(value.offset()), problem);
    }

    fn problem(&self, value: Value<'s>, kind: DiagnosticKind, message: String) -> Problem {
        let mut path = value.path_from(self.source);
        for step in &mut path.0 {
            if let Step::Key(key) = step {
                *key = bounded(key).into();
            }
        }
        Problem { path, ..Problem::new(kind, message) }
    }
}

/// # Reading
///
/// Where one of these gives `None`, it has reported an error.
impl<'s> Holder<'_, 's> {
    /// What `read` makes of a value, which is `expected` to be of some type.
    pub fn expect<T>(
        &mut self,
        value: Value<'s>,
        expected: &str,
        read: impl FnOnce(Value<'s>) -> Option<T>,
    ) -> Option<T> {
        let result = read(value);
        if result.is_none() {
            self.error(value, DiagnosticKind::InvalidValue, mismatch(expected, value));
        }
        result
    }

    pub fn required(&mut self, object: Value<'s>, key: &str) -> Option<Value<'s>> {
        let value = object.get(key);
        if value.is_none() {
            let message = format!("the key {} is missing", quote(key));
            self.error(object, DiagnosticKind::InvalidValue, message);
        }
        value
    }

    pub fn object(&mut self, value: Value<'s>) -> Option<Value<'s>> {
        self.expect(value, "an object", |value| value.is_object().then_some(value))
    }

    pub fn list(&mut self, value: Value<'s>) -> Option<Value<'s>> {
        self.expect(value, "a list", |value| value.is_list().then_some(value))
    }

    pub fn flag(&mut self, value: Value<'s>) -> Option<bool> {
        self.expect(value, "true or false", Value::flag)
    }

    /// Also takes `"NaN"` and the infinities, which the syntax error for a bare `NaN` advises.
    pub fn float(&mut self, value: Value<'s>) -> Option<f32> {
        let float = f32::from_json(&self.expect(value, "a number", Value::scalar)?);
        float.map_err(|message| self.error(value, DiagnosticKind::InvalidValue, message)).ok()
    }

    /// A list of `N` numbers. If it `may_have_more` items, the others are set aside.
    pub fn floats<const N: usize>(
        &mut self,
        list: Value<'s>,
        may_have_more: bool,
    ) -> Option<[f32; N]> {
        let count = list.items().count();
        let fits = count == N || (may_have_more && count > N);
        self.expect(list, &format_smolstr!("a list of {N} numbers"), |_| fits.then_some(()))?;
        let mut items = list.items();
        let floats = all(std::array::from_fn(|_| self.float(items.next()?)));
        self.set_aside_after(list, N);
        floats
    }

    /// Sets aside the items of a vector that follow its `length` numbers.
    pub fn set_aside_after(&mut self, list: Value<'s>, length: usize) {
        for surplus in list.items().skip(length) {
            let reason = format!("only {length} numbers are used");
            self.set_aside(surplus, DiagnosticKind::UnknownData, &reason);
        }
    }

    /// The `type` of a node or a component.
    pub fn type_name(&mut self, object: Value<'s>) -> Option<SmolStr> {
        let name = self.required(object, "type")?;
        self.expect(name, "the name of a type", |name| name.string().filter(|it| !it.is_empty()))
    }

    /// The document's format version, if it is one that can be read.
    pub fn version(&mut self, key: &str, readable: RangeInclusive<u32>) -> Option<u32> {
        let value = self.required(self.source, key)?;
        let version = self.expect(value, "a format version", |value| {
            value.scalar()?.as_u32().filter(|version| version >= readable.start())
        })?;
        if version > *readable.end() {
            let message = format!(
                "the file has format version {version}, and this build imports up to {}",
                readable.end()
            );
            self.error(value, DiagnosticKind::NewerVersion, message);
            return None;
        }
        Some(version)
    }
}

pub(super) fn mismatch(expected: &str, found: Value<'_>) -> String {
    crate::base::error::mismatch(expected, found.describe())
}

/// The numbers, if none is missing.
pub(super) fn all<const N: usize>(floats: [Option<f32>; N]) -> Option<[f32; N]> {
    floats.iter().all(Option::is_some).then(|| floats.map(Option::unwrap_or_default))
}
