//! Whether every value of an old type loads as a new one. This follows `wire::conform`, and the
//! tests hold the two together.

use std::collections::HashSet;

use super::breaks::{Break, Holder, rust_name};
use super::model::{Array, Component, Id, Member, Scalar, Struct, Type, Types};
use super::site::Site;
use crate::codec::component::ComponentInfo;
use crate::codec::wire::{AXES, Int, Untyped};

pub(super) struct Comparison<'l> {
    pub old: &'l Component,
    pub new: &'l Component,
    /// Every component of the new build. A trial has none.
    components: Option<&'l [&'l Component]>,
    /// Pairs that are compared already, or being compared, which is what ends a recursive type.
    seen: HashSet<(Id, Id, bool)>,
    /// Those of them that do not fit.
    failed: HashSet<(Id, Id, bool)>,
    /// How many breaks were met, including those that were reported before.
    pub failures: usize,
    pub outcome: Outcome,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub breaks: Vec<Break>,
    pub history: History,
}

/// What saved scenes may hold that the new types do not show.
#[derive(Default)]
pub(super) struct History {
    pub discarded: Vec<(Id, String)>,
    former_structs: Vec<Id>,
}

impl History {
    pub fn record(self, types: &mut Types) {
        for (id, name) in self.discarded {
            if let Type::Struct(content) = &mut types[id] {
                content.discarded.insert(name);
            }
        }
        for id in self.former_structs {
            if let Type::Array(array) = &mut types[id] {
                array.was_struct = true;
            }
        }
    }
}

impl<'l> Comparison<'l> {
    pub fn run(old: &'l Component, new: &'l Component, all: &'l [&'l Component]) -> Outcome {
        let mut comparison = Self::new(old, new, Some(all));
        comparison.value(old.root, new.root, &Site::default());
        comparison.snapshot_fields();
        comparison.outcome
    }

    pub fn would_fit(old: &'l Component, new: &'l Component) -> bool {
        old.version == new.version && Self::new(old, new, None).fits(old.root, new.root)
    }

    fn new(
        old: &'l Component,
        new: &'l Component,
        components: Option<&'l [&'l Component]>,
    ) -> Self {
        let (seen, failed, outcome) = Default::default();
        Self { old, new, components, seen, failed, outcome, failures: 0 }
    }

    /// Tries a pair out, to guess at a rename. A trial guesses at none itself, so it ends.
    pub fn try_out(&self, old: Id, new: Id) -> bool {
        self.components.is_some() && Self::new(self.old, self.new, None).fits(old, new)
    }

    fn fits(mut self, old: Id, new: Id) -> bool {
        self.value(old, new, &Site::default())
    }

    pub fn report(&mut self, site: &Site, problem: String, fixes: Vec<String>) {
        self.failures += 1;
        let origin = site.origin();
        let holder = Holder {
            name: self.old.names.current.clone(),
            is_component: true,
            path: site.path.clone(),
            migration: Some(self.migration(site)),
        };
        self.outcome.breaks.push(Break { holders: vec![holder], problem, fixes, origin });
    }

    fn migration(&self, site: &Site) -> String {
        let attribute =
            |version: u32| format!("`#[scene(version = {}, migrate = …)]`", u64::from(version) + 1);
        if let Some((named, version)) = site.migrator {
            return format!("{} on `{}`", attribute(version), named.rust_name);
        }
        let advice = format!("{} on {}", attribute(self.new.version), self.new.rust_name());
        match site.migrated_type.map(rust_name) {
            Some(inner) => format!("{advice} (the migration of {inner} does not run in a field)"),
            None => advice,
        }
    }

    /// The other component whose type this is, if that one has a migration.
    fn migrated_type(&self, id: Id) -> Option<&'static ComponentInfo> {
        let others = self.components?.iter().filter(|other| !std::ptr::eq(**other, self.new));
        others.filter_map(|other| other.info).find(|info| {
            info.version() > 1 && self.new.rust_types.get(&info.rust_type()) == Some(&id)
        })
    }

    /// Reports what does not fit, and says whether everything does.
    pub fn value(&mut self, old: Id, new: Id, site: &Site) -> bool {
        let (pair, before) = ((old, new, site.is_in_key), self.failures);
        let site = &site.within_migrated(self.migrated_type(new));
        if !self.seen.insert(pair) {
            self.failures += usize::from(self.failed.contains(&pair));
        } else if self.parts(old, new, site).is_none() {
            self.mismatch(old, new, site);
        }
        if self.failures > before {
            self.failed.insert(pair);
        }
        self.failures == before
    }

    /// Compares the parts of two types, or gives `None` if one cannot be read as the other at all.
    fn parts(&mut self, old: Id, new: Id, site: &Site) -> Option<()> {
        let (old_types, new_types) = (&self.old.types, &self.new.types);
        match (&old_types[old], &new_types[new]) {
            (Type::Versioned(..), Type::Scalar(Scalar::Any(Untyped::Value))) => return None,
            (_, Type::Scalar(Scalar::Any(Untyped::Value))) => {}
            (Type::Scalar(old), Type::Scalar(new)) => widens(*old, *new).then_some(())?,
            (Type::Scalar(Scalar::Unit), Type::Option(_)) => {}
            (Type::Option(old), Type::Option(new)) => _ = self.value(*old, *new, site),
            (_, Type::Option(new)) => _ = self.value(old, *new, site),
            (Type::Versioned(before, old), Type::Versioned(after, new)) if before == after => {
                self.value(*old, *new, &site.at_version(*after));
            }
            (Type::Versioned(before, _), Type::Versioned(after, _)) if before < after => {}
            (Type::Versioned(before, _), after) => {
                let after = if let Type::Versioned(after, _) = after { *after } else { 1 };
                let fix =
                    format!("restore `#[scene(version = {before}, migrate = …)]` on its type");
                self.report(site, format!("went down from version {before} to {after}"), vec![fix]);
            }
            (_, Type::Versioned(..)) => {}
            (Type::List(old) | Type::Set(old), Type::List(new)) => {
                self.value(*old, *new, &site.index(""));
            }
            (Type::Set(old), Type::Set(new)) => _ = self.value(*old, *new, &site.index("").key()),
            (Type::Array(old), Type::List(new)) if !old.was_struct => {
                self.value(old.item, *new, &site.index(""));
            }
            (Type::Tuple(old), Type::List(new)) => self.each_item(old, *new, site),
            (Type::Array(old), Type::Array(array)) if old.length == array.length => {
                if old.was_struct {
                    self.read_by_axes(new, array)?;
                }
                self.value(old.item, array.item, &site.index(""));
            }
            (Type::Tuple(old), Type::Array(new)) => {
                let is_whole = old.len() == new.length && old.iter().all(|item| !item.is_optional);
                is_whole.then(|| self.each_item(old, new.item, site))?;
            }
            (Type::Array(old), Type::Tuple(new)) if !old.was_struct && old.length <= new.len() => {
                let items = (0..old.length).map(|index| Member::item(index, false, old.item));
                self.tuple(&items.collect::<Vec<_>>(), new, site);
            }
            (Type::Tuple(old), Type::Tuple(new)) if old.len() <= new.len() => {
                self.tuple(old, new, site);
            }
            (Type::Struct(old), Type::Array(array)) if is_vector(old, array.length) => {
                self.read_by_axes(new, array)?;
                for field in &old.fields {
                    self.value(field.ty, array.item, &site.member(&field.names.current));
                }
            }
            (Type::Map(old_key, old), Type::Map(new_key, new)) => {
                self.map_key(*old_key, *new_key, &site.index("key").key());
                self.value(*old, *new, &site.index(""));
            }
            (Type::Struct(old), Type::Struct(content)) => {
                self.fields(old, new, content, &site.inside(content.named), None);
            }
            (Type::Enum(old), Type::Enum(new)) => self.variants(old, new, &site.inside(new.named)),
            (Type::Enum(old), Type::Scalar(Scalar::Str)) => {
                old.is_only_names(old_types).then_some(())?;
            }
            _ => return None,
        }
        Some(())
    }

    fn each_item(&mut self, old: &[Member], new: Id, site: &Site) {
        for item in old {
            self.value(item.ty, new, &site.index(&item.names.current));
        }
    }

    fn tuple(&mut self, old: &[Member], new: &[Member], site: &Site) {
        for (index, new) in new.iter().enumerate() {
            let site = site.index(&new.names.current);
            let may_be_missing = match old.get(index) {
                Some(old) => self.value(old.ty, new.ty, &site) && old.is_optional,
                None => true,
            };
            if may_be_missing && !new.is_optional {
                let fix =
                    format!("use a tuple struct, with `#[scene(default)]` on its item {index}");
                self.report(&site, "is required, but saved scenes may lack it".into(), vec![fix]);
            }
        }
    }

    /// Notes that files hold an array as `{"x": …, "y": …}`, which is read for numbers only.
    fn read_by_axes(&mut self, id: Id, array: &Array) -> Option<()> {
        let item = &self.new.types[array.item];
        matches!(item, Type::Scalar(Scalar::F32 | Scalar::F64 | Scalar::Int(_)))
            .then(|| self.outcome.history.former_structs.push(id))
    }

    /// Some keys are the keys of a JSON object, and so strings whatever their type.
    fn map_key(&mut self, old: Id, new: Id, site: &Site) {
        let may_be_string = |ty: &Type| {
            matches!(ty, Type::Scalar(Scalar::Str | Scalar::Char | Scalar::Int(_)) | Type::Enum(_))
        };
        match (&self.old.types[old], &self.new.types[new]) {
            (Type::Scalar(Scalar::Int(_)), Type::Scalar(Scalar::Str)) => {}
            (_, Type::Versioned(..)) => _ = self.value(old, new, site),
            (before, after) if may_be_string(before) && !may_be_string(after) => {
                self.mismatch(old, new, site);
            }
            _ => _ = self.value(old, new, site),
        }
    }

    fn mismatch(&mut self, old: Id, new: Id, site: &Site) {
        let (old, new) = (&self.old.types[old], &self.new.types[new]);
        let mut problem = format!("changed from {} to {}", summary(old), summary(new));
        let is_serde = |ty: &Type| matches!(ty, Type::Scalar(Scalar::Any(Untyped::Serde)));
        if is_serde(old) || is_serde(new) {
            problem += ", and what serde reads and writes cannot be checked";
        } else if matches!((old, new), (Type::List(_) | Type::Array(_), Type::Set(_))) {
            problem += ", which refuses repeated items";
        }
        self.report(site, problem, vec!["change the type back".to_owned()]);
    }
}

fn widens(old: Scalar, new: Scalar) -> bool {
    let holds = |int: Int, other: Int| int.holds(other.min()) && int.holds(other.max());
    match (old, new) {
        (Scalar::Int(old), Scalar::Int(new)) => holds(new, old),
        (Scalar::Int(old), Scalar::F32) => u32::from(old.bits) <= f32::MANTISSA_DIGITS,
        (Scalar::Int(old), Scalar::F64) => u32::from(old.bits) <= f64::MANTISSA_DIGITS,
        (Scalar::F32, Scalar::F64) | (Scalar::Char, Scalar::Str) => true,
        _ => old == new,
    }
}

/// Whether a struct has always had exactly the keys `x`, `y` and so on.
fn is_vector(old: &Struct, length: usize) -> bool {
    let is_axis = |field: &Member| {
        let is_plain = !field.is_optional && field.names.aliases.is_empty();
        is_plain && AXES[..length].contains(&field.names.current.as_str())
    };
    (2..=AXES.len()).contains(&length)
        && old.fields.len() == length
        && old.discarded.is_empty()
        && old.fields.iter().all(is_axis)
}

fn summary(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.word(),
        Type::Option(_) => "an option".into(),
        Type::List(_) => "a list".into(),
        Type::Set(_) => "a set".into(),
        Type::Array(array) if array.was_struct => {
            format!("an array of {} that was once a struct", array.length)
        }
        Type::Array(array) => format!("an array of {}", array.length),
        Type::Tuple(items) => format!("a tuple of {}", items.len()),
        Type::Map(..) => "a map".into(),
        Type::Struct(_) => "a struct".into(),
        Type::Enum(_) => "an enum".into(),
        Type::Versioned(version, _) => format!("a value at version {version}"),
    }
}
