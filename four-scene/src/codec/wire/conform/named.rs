//! Structs and enums: matching fields and variants by name, and falling back on defaults.

use smol_str::SmolStr;

use super::collections::list_of;
use super::{ConformRules, Conformer, conform};
use crate::base::error::{DiagnosticKind, Place, nearest, one_of, quote, suggestion};
use crate::codec::json::Json;
use crate::codec::wire::kept_data::{InObject, UnknownMember};
use crate::codec::wire::{
    Body, Enum, Fallback, Field, KeptData, Named, Problem, Put, Shape, Variant,
};

type Members<'j> = &'j [(SmolStr, Json)];

impl<'j> Conformer<'_, 'j> {
    pub(super) fn structure(
        &mut self,
        named: &Named,
        body: &Body,
        value: &'j Json,
    ) -> Option<KeptData> {
        if body.is_empty() {
            self.bytes().push(0);
        }
        self.body(named, body, value)
    }

    fn body(&mut self, named: &Named, body: &Body, value: &'j Json) -> Option<KeptData> {
        match (body, value) {
            (Body::Newtype(field), _) => self.field(field, value),
            (Body::Fields(fields), Json::Object(members))
                if value.as_node_reference().is_none() =>
            {
                self.members(named, fields, members, None)
            }
            (Body::Fields(_), _) => self.mismatch("an object", value),
            (Body::Tuple(fields), Json::Array(items))
                if fields
                    .get(items.len()..)
                    .is_some_and(|rest| rest.iter().all(Field::is_optional)) =>
            {
                let kept_data = self
                    .items(items, |conformer, index, item| conformer.field(&fields[index], item));
                fields[items.len()..]
                    .iter()
                    .for_each(|field| self.absent(field.name, field.fallback));
                kept_data
            }
            (Body::Tuple(fields), _) => self.mismatch(&list_of(fields.len()), value),
        }
    }

    pub(super) fn mark_present(&mut self, field: &Field) {
        if field.is_flagged() {
            self.bytes().push(1);
        }
    }

    fn absent(&mut self, name: &str, fallback: Fallback) {
        let Fallback::Holder(default) = fallback else {
            // One byte says both "take the default" and, for an option without one, `None`.
            return self.bytes().push(0);
        };
        match default.field(name, self.rules.max_nesting) {
            Ok((shape, json)) => {
                let conformed = conform(shape, &json, self.strict_rules(), self.labels);
                self.bytes().extend(conformed.bytes);
            }
            Err(fault) => {
                let reason = fault.message();
                self.fail::<()>(format!(
                    "{} is missing, and its default is refused: {reason}",
                    quote(name)
                ));
            }
        }
    }

    fn strict_rules(&self) -> ConformRules<'static> {
        ConformRules::new(self.rules.max_nesting)
    }

    fn field(&mut self, field: &Field, value: &'j Json) -> Option<KeptData> {
        let default = field.is_optional().then_some((field.name, field.fallback));
        self.or_default(default, value, |conformer| {
            conformer.mark_present(field);
            conformer.value(field.shape.get(), value)
        })
    }

    /// Runs `conform`. If that fails where leniency applies, its errors become warnings.
    fn or_default(
        &mut self,
        default: Option<(&str, Fallback)>,
        value: &Json,
        conform: impl FnOnce(&mut Self) -> Option<KeptData>,
    ) -> Option<KeptData> {
        let checkpoint = self.checkpoint();
        let kept_data = conform(self);
        let has_failed = self.result.errors.len() > checkpoint.errors;
        let Some((name, fallback)) = default.filter(|_| self.rules.is_lenient && has_failed) else {
            return kept_data;
        };
        let errors = self.rewind(checkpoint);
        let is_sound = errors.iter().all(Problem::is_for_another_build);
        self.result.warnings.extend(errors.into_iter().map(|error| match is_sound {
            true => Problem {
                message: format!(
                    "{}; a default stands in, and it is kept until that is edited",
                    error.message
                ),
                ..error
            },
            false => error.defaulted(),
        }));
        self.absent(name, fallback);
        is_sound.then(|| KeptData::whole(value))
    }

    fn members(
        &mut self,
        named: &Named,
        fields: &[Field],
        members: Members<'j>,
        tag: Option<(&str, &str)>,
    ) -> Option<KeptData> {
        let is_known = |key: &str| {
            tag.is_some_and(|(tag, _)| tag == key)
                || fields.iter().any(|field| field.answers_to(key))
        };
        let mut kept_data = InObject::default();
        let mut matched = usize::from(tag.is_some());
        for field in fields {
            match field.names().find_map(|name| members.iter().find(|(key, _)| key == name)) {
                Some((key, value)) => {
                    matched += 1;
                    let start = self.result.bytes.len();
                    let inner = self.at(Place::Key(key), |conformer| conformer.field(field, value));
                    kept_data.inner.extend(inner.map(|inner| (field.name.into(), inner)));
                    if !field.aliases.is_empty() {
                        self.report_former_values(field, (key, value), start, members);
                    }
                }
                None if field.is_optional() => self.absent(field.name, field.fallback),
                None => {
                    let others =
                        members.iter().map(|(key, _)| key.as_str()).filter(|key| !is_known(key));
                    self.missing(field, others);
                }
            }
        }
        if matched < members.len() {
            let strangers =
                members.iter().filter(|(key, _)| is_known(key) || !named.discard.drops(key));
            for (position, (key, value)) in
                strangers.enumerate().filter(|(_, (key, _))| !is_known(key))
            {
                self.unknown_field(key, fields);
                kept_data.unknown.push(UnknownMember {
                    position,
                    key: key.clone(),
                    value: value.clone(),
                });
            }
        }
        kept_data.into_kept_data(tag)
    }

    /// Warns of each other value that `members` has for a field, unless it says the same as the one
    /// that has been packed from `start` on. An older build writes its own name for a field, and
    /// keeps the newer one as unknown data.
    fn report_former_values(
        &mut self,
        field: &Field,
        (used_key, used): (&str, &Json),
        start: usize,
        members: Members<'j>,
    ) {
        let others = members.iter().filter(|(key, _)| key != used_key && field.answers_to(key));
        for (key, value) in others.filter(|(_, value)| value != used) {
            let former = conform(field.shape.get(), value, self.strict_rules(), self.labels);
            let packed = self.result.bytes.get(start + usize::from(field.is_flagged())..);
            if !former.errors.is_empty()
                || former.kept_data.is_some()
                || packed != Some(&former.bytes)
            {
                let warning = Problem::outranked(used_key).within(&[Place::Key(key)]);
                self.warn(warning.within(&self.path));
            }
        }
    }

    #[cold]
    fn missing(&mut self, field: &Field, others: impl Iterator<Item = &'j str>) {
        let hint = nearest(field.name, others)
            .map(|near| format!(" (is {} a misspelling or a former name of it?)", quote(near)));
        let message = format!("this field is missing{}", hint.unwrap_or_default());
        self.at(Place::Key(field.name), |conformer| conformer.fail::<()>(message));
    }

    fn unknown_field(&mut self, key: &'j str, fields: &[Field]) {
        let hint = suggestion(key, fields.iter().map(|field| field.name));
        let message = format!("unknown field{hint}; it is kept as it is");
        let warning = self.at(Place::Key(key), |conformer| {
            conformer.problem(DiagnosticKind::UnknownData, message)
        });
        self.warn(warning.about_key());
    }

    pub(super) fn choice(
        &mut self,
        named: &Named,
        choice: &Enum,
        value: &'j Json,
    ) -> Option<KeptData> {
        self.or_default(choice.has_default.then_some(("", Fallback::Own)), value, |conformer| {
            if choice.has_default {
                conformer.bytes().push(1);
            }
            match (choice.tag, value, value.sole_member()) {
                (_, Json::String(name), _) => conformer.bare_variant(named, choice, name).and(None),
                (Some(tag), Json::Object(members), _) => {
                    conformer.tagged(named, choice, tag, members)
                }
                (None, _, Some((name, content))) => {
                    let variant = conformer.variant(named, choice, name)?;
                    if variant.body.is_empty() && *content == Json::Null {
                        return None;
                    }
                    let inner = conformer.at(Place::Key(name), |conformer| {
                        conformer.body(named, &variant.body, content)
                    })?;
                    match variant.body.is_empty() {
                        // This build writes a bare name, which has no room for fields.
                        true => Some(KeptData::whole(value)),
                        false => KeptData::in_members(vec![(variant.name.into(), inner)]),
                    }
                }
                (Some(tag), ..) => {
                    conformer.mismatch(&format!("an object with the key {}", quote(tag)), value)
                }
                (None, ..) if choice.is_open => {
                    let expected =
                        format!("{{NAME: …}} with an implementation of `{}`", named.rust_name);
                    conformer.mismatch(&expected, value)
                }
                (None, ..) => {
                    conformer.mismatch(&format!("one of the variants {}", names(choice)), value)
                }
            }
        })
    }

    /// Packs the index of the variant that answers to `name`.
    fn variant<'e>(&mut self, named: &Named, choice: &'e Enum, name: &str) -> Option<&'e Variant> {
        let Some(index) = choice.variants.iter().position(|variant| variant.answers_to(name))
        else {
            if choice.is_open {
                return self.unknown_implementation(named, choice, name);
            }
            let hint = suggestion(name, choice.variants.iter().map(|variant| variant.name));
            return self.fail(format!(
                "unknown variant {}{hint}; expected {}",
                quote(name),
                names(choice)
            ));
        };
        self.bytes().put_count(index);
        Some(&choice.variants[index])
    }

    /// A variant by its name alone, which is enough while all of its fields have defaults.
    pub(super) fn bare_variant(&mut self, named: &Named, choice: &Enum, name: &str) -> Option<()> {
        match &self.variant(named, choice, name)?.body {
            Body::Fields(fields) => drop(self.members(named, fields, &[], None)),
            body if body.fields().iter().all(Field::is_optional) => {
                body.fields().iter().for_each(|field| self.absent(field.name, field.fallback));
            }
            _ => {
                return self
                    .fail(format!("this variant has content: expected {{{}: …}}", quote(name)));
            }
        }
        Some(())
    }

    fn tagged(
        &mut self,
        named: &Named,
        choice: &Enum,
        tag: &'static str,
        members: Members<'j>,
    ) -> Option<KeptData> {
        let variant = self.at(Place::Key(tag), |conformer| {
            match members.iter().find(|(key, _)| key == tag) {
                Some((_, Json::String(name))) => conformer.variant(named, choice, name),
                Some((_, other)) => conformer.mismatch(&names(choice), other),
                None => {
                    conformer.fail(format!("this field is missing; expected {}", names(choice)))
                }
            }
        })?;
        self.members(named, variant.body.fields(), members, Some((tag, variant.name)))
    }
}

fn names(choice: &Enum) -> String {
    one_of(choice.variants.iter().map(|variant| variant.name))
}

impl Shape {
    /// What [`conform`](super::conform()) gives for a lenient component of which nothing fits.
    pub(crate) fn all_defaults(&self, max_nesting: usize) -> Vec<u8> {
        match self {
            Self::Struct(_, Body::Fields(_)) => {
                let (empty, rules) = (Json::Object(Vec::new()), ConformRules::new(max_nesting));
                conform(self, &empty, rules, &mut Default::default()).bytes
            }
            Self::Struct(_, body) => vec![0; body.fields().len()],
            _ => vec![0],
        }
    }
}
