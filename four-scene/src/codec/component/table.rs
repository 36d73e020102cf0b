//! Which type answers to which saved name.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::{ComponentInfo, Payloads, Registration};
use crate::base::error::{Diagnostic, DiagnosticKind, quote};

#[derive(Clone, Copy, Debug)]
pub(crate) enum NameUse {
    Type(&'static ComponentInfo),
    Retired,
}

/// Names and aliases, sorted, so that nothing depends on the order in which types were linked.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeTable(BTreeMap<SmolStr, NameUse>);

impl NameUse {
    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Type(one), Self::Type(other)) => one.rust_type() == other.rust_type(),
            (Self::Retired, Self::Retired) => true,
            _ => false,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Type(info) => format!("`{}`", info.type_name()),
            Self::Retired => "`retire!`".to_owned(),
        }
    }
}

impl TypeTable {
    /// The name among `payloads` that counts in place of `name`, if that is a former one of its type.
    pub fn outranking(&self, name: &str, payloads: &Payloads) -> Option<&'static str> {
        let NameUse::Type(info) = self.get(name)? else { return None };
        info.names().take_while(|&other| other != name).find(|&other| payloads.contains_key(other))
    }

    /// 0 for a current name, and then 1, 2, … for a type's aliases. Where a file has a component
    /// under several names, the lowest counts.
    pub fn precedence(&self, name: &str) -> usize {
        match self.get(name) {
            Some(NameUse::Type(info)) => info.names().position(|it| it == name).unwrap_or_default(),
            _ => 0,
        }
    }

    /// Everything that was registered at link time, and the clashes among it.
    pub fn linked() -> (Self, Vec<Diagnostic>) {
        let mut registrations: Vec<_> = inventory::iter::<Registration>.into_iter().collect();
        registrations.sort_by_key(|registration| match registration {
            Registration::Component(info) => (info.name(), info.type_name()),
            Registration::Retired(name) => (*name, ""),
        });
        let mut table = Self::default();
        let clashes = registrations.into_iter().flat_map(|registration| match registration {
            Registration::Component(info) => table.register(info),
            Registration::Retired(name) => table.retire(name),
        });
        let clashes = clashes.collect();
        (table, clashes)
    }

    /// Returns the clashes. If there are any, nothing has changed.
    pub fn register(&mut self, info: &'static ComponentInfo) -> Vec<Diagnostic> {
        self.claim(&info.names().collect::<Vec<_>>(), NameUse::Type(info))
    }

    pub fn retire(&mut self, name: &str) -> Vec<Diagnostic> {
        self.claim(&[name], NameUse::Retired)
    }

    fn claim(&mut self, names: &[&str], claim: NameUse) -> Vec<Diagnostic> {
        let clash = |name: &&str| {
            let rival = self.get(name).filter(|rival| !rival.is(claim))?;
            let (name, first, second) = (quote(name), rival.describe(), claim.describe());
            let hint = if first == second { "; is one crate linked in two versions?" } else { "" };
            let message = format!(
                "{first} and {second} both claim the component name {name}; \
                 change one `#[scene(name = …)]` or `alias`{hint}"
            );
            Some(Diagnostic::new(DiagnosticKind::Registry, message))
        };
        let clashes: Vec<_> = names.iter().filter_map(clash).collect();
        if clashes.is_empty() {
            self.0.extend(names.iter().map(|&name| (name.into(), claim)));
        }
        clashes
    }

    pub fn get(&self, name: &str) -> Option<NameUse> {
        self.0.get(name).copied()
    }

    pub fn has(&self, info: &'static ComponentInfo) -> bool {
        self.get(info.name()).is_some_and(|claim| claim.is(NameUse::Type(info)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The retired names, sorted.
    pub fn retired(&self) -> impl Iterator<Item = &str> {
        let claims = self.0.iter();
        claims.filter(|(_, claim)| matches!(claim, NameUse::Retired)).map(|(name, _)| name.as_str())
    }

    /// Each type once, by name.
    pub fn types(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.0.iter().filter_map(|(name, claim)| match claim {
            NameUse::Type(info) if info.name() == name => Some(*info),
            _ => None,
        })
    }
}
