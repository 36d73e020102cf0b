//! Which type in a host is saved as which component.

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::{ComponentType, HeldType, Host, Kept, Mark, Memory, Transient};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::NodeId;
use crate::codec::component::{ComponentInfo, NameUse, Registration};
use crate::format::Registry;
use crate::model::node::Transform;

/// What the program has declared at link time.
#[derive(Default)]
struct Marks {
    /// By the type that is saved.
    stand_ins: HashMap<TypeId, ComponentType>,
    shipped: HashMap<TypeId, ComponentType>,
    transient: HashSet<TypeId>,
    transient_names: HashSet<&'static str>,
    clash: Option<String>,
}

static MARKS: LazyLock<Marks> = LazyLock::new(|| {
    let mut marks = Marks::default();
    for mark in inventory::iter::<Mark> {
        match mark {
            Mark::Transient(identify) => {
                let (id, name) = identify();
                marks.transient.insert(id);
                marks.transient_names.insert(name);
            }
            Mark::StandIn(make) => marks.add_stand_in(make()),
            Mark::Shipped(make) => {
                let mut new = make();
                new.tables
                    .extend(marks.shipped.remove(&new.id()).into_iter().flat_map(|it| it.tables));
                marks.shipped.insert(new.id(), new);
            }
        }
    }
    marks
});

impl Marks {
    fn add_stand_in(&mut self, new: ComponentType) {
        let (saved, held, second) = (new.info, new.id(), new.name());
        let rival = self.stand_ins.insert(saved.rust_type(), new);
        if let Some(rival) = rival.filter(|rival| rival.id() != held) {
            let (saved, first) = (saved.type_name(), rival.name());
            self.clash = Some(format!("`{saved}` stands in both for `{first}` and for `{second}`"));
        }
    }
}

/// The type that a host holds for one that is saved: itself, unless it is a stand-in.
pub(super) fn held_for(info: &'static ComponentInfo) -> &'static ComponentType {
    let saved = info.rust_type();
    MARKS.stand_ins.get(&saved).or_else(|| MARKS.shipped.get(&saved)).unwrap_or_else(|| {
        let own = info.binding().and_then(|binding| binding.downcast_ref());
        own.expect("the derive binds every type when there can be a host")
    })
}

pub(super) fn linked() -> impl Iterator<Item = &'static ComponentType> {
    inventory::iter::<Registration>.into_iter().filter_map(|registration| match registration {
        Registration::Component(info) => Some(held_for(info)),
        Registration::Retired(_) => None,
    })
}

/// Whether a type in a host derives, or has a stand-in.
pub(super) fn is_linked(held: TypeId) -> bool {
    static SAVED: LazyLock<HashSet<TypeId>> =
        LazyLock::new(|| linked().map(ComponentType::id).collect());
    SAVED.contains(&held)
}

pub(super) fn is_declared(held: TypeId) -> bool {
    is_linked(held) || MARKS.transient.contains(&held)
}

/// What a save does with a type in a host.
pub(super) enum Fate {
    Saved(&'static ComponentType),
    LeftOut,
    Unclaimed,
}

/// The types of one registry, as one host holds them.
pub(super) struct Bindings {
    registry: Registry,
    by_held: HashMap<TypeId, &'static ComponentType>,
    is_engines_part: fn(TypeId) -> bool,
}

impl Bindings {
    pub fn new(registry: Registry, is_engines_part: fn(TypeId) -> bool) -> Result<Self> {
        MARKS.clash.as_deref().map_or(Ok(()), |message| Err(clash(message)))?;
        let mut bindings = Self { registry, by_held: HashMap::default(), is_engines_part };
        for info in bindings.registry.components() {
            let (held, saved) = (held_for(info), info.type_name());
            let name = held.name();
            if bindings.is_part(held.id()) {
                let message =
                    format!("`{name}` is part of a node, and cannot be saved as `{saved}`");
                return Err(clash(&message));
            }
            if let Some(rival) = bindings.by_held.insert(held.id(), held) {
                let rival = rival.info.type_name();
                return Err(clash(&format!(
                    "`{name}` is saved both as `{rival}` and as `{saved}`"
                )));
            }
        }
        Ok(bindings)
    }

    pub fn are_for(&self, registry: &Registry) -> bool {
        Arc::ptr_eq(&self.registry.types, &registry.types)
    }

    pub fn held_type(&self, name: &str) -> Option<TypeId> {
        match self.registry.types.get(name)? {
            NameUse::Type(info) => Some(held_for(info).id()),
            NameUse::Retired => None,
        }
    }

    pub fn fate(&self, held: HeldType<'_>) -> Fate {
        let is_transient = match held.id {
            Some(id) => self.is_part(id) || MARKS.transient.contains(&id),
            None => held.name.is_some_and(|name| MARKS.transient_names.contains(name)),
        };
        match held.id.and_then(|id| self.by_held.get(&id)) {
            _ if is_transient => Fate::LeftOut,
            Some(saved) if !held.is_computed || saved.info.is_derived() => Fate::Saved(saved),
            _ if held.is_computed => Fate::LeftOut,
            _ => Fate::Unclaimed,
        }
    }

    /// The types that a host which cannot list its own may hold, and could not find.
    pub fn unbound<H: Host>(&self) -> Vec<&'static ComponentType> {
        let is_unbound = |of: &&ComponentType| {
            !of.has_met_bind
                && !of.info.type_name().starts_with("four_scene::")
                && H::access(of, false).or(H::access(of, true)).is_err()
                && matches!(self.fate(of.id().into()), Fate::Saved(_))
        };
        let all = self.registry.components().take_while(|_| !H::LISTS_EVERY_TYPE);
        all.map(held_for).filter(is_unbound).collect()
    }

    fn is_part(&self, held: TypeId) -> bool {
        let ours = [
            TypeId::of::<NodeId>(),
            TypeId::of::<Transform>(),
            TypeId::of::<Transient>(),
            TypeId::of::<Kept>(),
            TypeId::of::<Memory>(),
        ];
        ours.contains(&held) || (self.is_engines_part)(held)
    }
}

fn clash(message: &str) -> Error {
    Error::new(DiagnosticKind::Registry, format!("{message}; remove a `stand_in!`"))
}
