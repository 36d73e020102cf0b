//! The types that a host holds, each with its holders.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::bindings::{Bindings, Fate};
use super::references::Leaving;
use super::{ComponentType, HeldType, Host};
use crate::base::id::NodeId;
use crate::ledger::Ledger;

/// Entities in the order of the engine's queries, and whether it is a global too.
pub(super) struct Holders<E> {
    pub entities: Vec<E>,
    pub is_global: bool,
}

impl<E> Default for Holders<E> {
    fn default() -> Self {
        Self { entities: Vec::new(), is_global: false }
    }
}

pub(super) struct Holdings<E> {
    /// In the order of their saved names.
    pub saved: Vec<(&'static ComponentType, Holders<E>)>,
    /// The types that no codec claims, by as much as the engine has told of them.
    pub unclaimed: BTreeMap<(Option<String>, Option<TypeId>), Holders<E>>,
}

impl<E: Copy> Holdings<E> {
    pub fn of<H: Host<Entity = E>>(host: &H, bindings: &Bindings) -> Self {
        let (mut saved, mut unclaimed) = (HashMap::default(), BTreeMap::new());
        let mut add = |held: HeldType<'_>, entities: Option<&[E]>| {
            let holders: &mut Holders<E> = match bindings.fate(held) {
                Fate::Saved(of) => &mut saved.entry(of.id()).or_insert((of, Holders::default())).1,
                Fate::Unclaimed => {
                    unclaimed.entry((held.name.map(Into::into), held.id)).or_default()
                }
                Fate::LeftOut => return,
            };
            holders.entities.extend_from_slice(entities.unwrap_or_default());
            holders.is_global |= entities.is_none();
        };
        host.types(|held, entities| add(held, Some(entities)));
        host.globals(|held| add(held, None));
        let mut saved = Vec::from_iter(saved.into_values());
        saved.sort_unstable_by_key(|(of, _)| of.info.name());
        Self { saved, unclaimed }
    }
}

impl<E: Copy> Holders<E> {
    pub fn len(&self) -> usize {
        self.entities.len() + usize::from(self.is_global)
    }

    /// Shows each one's component.
    ///
    /// # Errors
    ///
    /// If the host cannot reach the type, with its reason.
    pub fn visit<H: Host<Entity = E>>(
        &self,
        host: &H,
        of: &ComponentType,
        mut visit: impl FnMut(Option<E>, &dyn Any),
    ) -> Result<(), &'static str> {
        if !self.entities.is_empty() {
            let access = H::access(of, false)?;
            host.get_all(access, &self.entities, |entity, value| visit(Some(entity), value));
        }
        if self.is_global {
            host.get(H::access(of, true)?, None, |value| visit(None, value));
        }
        Ok(())
    }
}

impl Leaving {
    /// Visits each saved component that can refer to nodes, with those nodes. Globals are always wanted.
    pub fn visit_references<H: Host>(
        &self,
        host: &H,
        bindings: &Bindings,
        ledger: &Ledger,
        is_wanted: impl Fn(H::Entity) -> bool,
        mut visit: impl FnMut(&'static ComponentType, Option<H::Entity>, &[NodeId]),
    ) {
        let mut encoder = ledger.codec().encoder;
        encoder.context = self.clone().add_to(encoder.context);
        let saved = Holdings::of(host, bindings).saved;
        for (of, mut holders) in saved.into_iter().filter(|(of, _)| of.info.has_references()) {
            holders.entities.retain(|&entity| is_wanted(entity));
            // What cannot be saved is reported by whoever saves it.
            _ = holders.visit(host, of, |holder, held| {
                encoder.clear();
                _ = (of.view)(held, &ledger.context, &mut |it| {
                    of.info.note_references(it, &mut encoder)
                });
                visit(of, holder, &encoder.references);
            });
        }
    }
}
