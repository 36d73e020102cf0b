//! A change that saved scenes would not survive, and how it is reported.

use std::any::TypeId;

use super::model::Component;
use crate::base::error::{Diagnostic, DiagnosticKind, Printable, quote};
use crate::codec::component::ComponentInfo;

#[derive(Clone)]
pub(super) struct Break {
    /// Where saved scenes hold the value. Several components may hold one type.
    pub holders: Vec<Holder>,
    pub problem: String,
    /// Any one of them will do.
    pub fixes: Vec<String>,
    /// The Rust type that changed, and the path within it.
    pub origin: Option<(TypeId, String)>,
}

#[derive(Clone)]
pub(super) struct Holder {
    /// The name under which the lock has it, or [`SAVE_VERSION`](crate::graph::SAVE_VERSION).
    pub name: String,
    pub is_component: bool,
    pub path: String,
    /// The migration that would excuse the change, as `ATTRIBUTE on TYPE`.
    pub migration: Option<String>,
}

impl Break {
    /// A break of the component as a whole, which no migration of its payload can mend.
    pub fn of_component(name: &str, problem: String, fixes: Vec<String>) -> Self {
        let holder =
            Holder { name: name.into(), is_component: true, path: String::new(), migration: None };
        Self { holders: vec![holder], problem, fixes, origin: None }
    }

    /// Makes one break of those that are the same change, seen from several components.
    pub fn gather(breaks: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut gathered: Vec<Self> = Vec::new();
        for next in breaks {
            match gathered.iter_mut().find(|earlier| earlier.is_same_change(&next)) {
                Some(earlier) => earlier.holders.extend(next.holders),
                None => gathered.push(next),
            }
        }
        gathered
    }

    fn is_same_change(&self, other: &Self) -> bool {
        self.origin.is_some()
            && (&self.origin, &self.problem, &self.fixes)
                == (&other.origin, &other.problem, &other.fixes)
    }

    fn all_fixes(&self) -> Vec<String> {
        let mut migrations: Vec<_> =
            self.holders.iter().filter_map(|holder| holder.migration.as_deref()).collect();
        migrations.dedup();
        let migration = (!migrations.is_empty())
            .then(|| format!("convert old values with {}", migrations.join(" and ")));
        self.fixes.iter().cloned().chain(migration).collect()
    }

    fn other_holders(&self) -> impl Iterator<Item = String> {
        self.holders[1..].iter().map(|holder| match holder.path.as_str() {
            "" => format!("also in component {}", quote(&holder.name)),
            path => format!("also in component {}, field \"{path}\"", quote(&holder.name)),
        })
    }

    fn at_first_holder(&self, message: String) -> Diagnostic {
        let (mut diagnostic, first) =
            (Diagnostic::new(DiagnosticKind::Lock, message), &self.holders[0]);
        diagnostic.component = first.is_component.then(|| first.name.clone());
        diagnostic.field = (!first.path.is_empty()).then(|| first.path.clone());
        diagnostic
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        let parts = [self.problem.clone()].into_iter().chain(self.other_holders());
        let parts: Vec<_> = parts.chain([self.all_fixes().join("; or ")]).collect();
        self.at_first_holder(parts.join("; "))
    }

    /// The same, with a line for each holder and each fix.
    pub fn to_paragraph(&self) -> String {
        let fixes = self.all_fixes().into_iter().enumerate();
        let fixes =
            fixes.map(|(at, fix)| format!("{} {fix}", if at == 0 { "fix:" } else { " or:" }));
        let details = self.other_holders().chain(fixes);
        let details: String = details.map(|line| format!("  {}\n", Printable(&line))).collect();
        format!("{}\n{details}", self.headline())
    }

    /// The first holder and the problem.
    pub fn headline(&self) -> Diagnostic {
        self.at_first_holder(self.problem.clone())
    }
}

impl Component {
    pub fn rust_name(&self) -> String {
        self.info.map(rust_name).unwrap_or_default()
    }
}

/// The Rust type's name in backticks, without the modules.
pub(super) fn rust_name(info: &ComponentInfo) -> String {
    let ends_path = |c: char| !(c.is_alphanumeric() || matches!(c, '_' | ':'));
    let paths = info.type_name().split_inclusive(ends_path);
    format!("`{}`", paths.filter_map(|path| path.rsplit("::").next()).collect::<String>())
}
