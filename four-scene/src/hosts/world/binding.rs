//! Which type in a world is saved as which component.

use std::any::{Any, TypeId, type_name};

use foldhash::{HashMap, HashSet};

use super::Mark;
use super::ecs::{Ecs, HeldType};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::Slot;
use crate::codec::component::{Column, ComponentInfo, SceneComponent};
use crate::codec::value::Via;
use crate::codec::wire::{Context, Fault};
use crate::format::Registry;

type View = fn(&dyn Any, &Context, &mut dyn FnMut(&dyn Any)) -> Result<(), Fault>;
type Unload = fn(Column, &Context) -> Result<Box<dyn Any>, (Slot, Fault)>;

/// Ties a component type to the *held* type that a world has for it: itself, unless it is a stand-in.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Binding {
    pub(in crate::hosts) info: &'static ComponentInfo,
    pub(in crate::hosts) held: TypeId,
    pub(in crate::hosts) held_name: &'static str,
    /// Shows a held value as the component type.
    pub(in crate::hosts) view: View,
    /// Makes a column's values held ones, for [`take`].
    pub(in crate::hosts) unload: Unload,
    #[cfg(feature = "hecs-0_11")]
    pub(in crate::hosts) hecs: crate::hosts::hecs::Access,
    #[cfg(feature = "bevy-0_20")]
    pub(in crate::hosts) bevy: Option<crate::hosts::bevy::Access>,
}

const SAME_TYPE: &str = "a binding is only ever given its own types";

impl Binding {
    pub fn of<T: SceneComponent>() -> Self {
        let view: View = |held, _, visit| {
            visit(held);
            Ok(())
        };
        Self::new::<T, T>(view, |column, _| unload::<T, T>(column, Ok))
    }

    pub fn stand_in<T: SceneComponent + Via<H>, H: Send + Sync + 'static>() -> Self {
        let view: View = |held, context, visit| {
            let saved = T::save(held.downcast_ref().expect(SAME_TYPE), context);
            saved.map(|saved| visit(&saved)).map_err(Fault::refused)
        };
        Self::new::<T, H>(view, |column, context| {
            unload(column, |saved: T| saved.load(context).map_err(Fault::refused))
        })
    }

    fn new<T: SceneComponent, H: Send + Sync + 'static>(view: View, unload: Unload) -> Self {
        Self {
            info: T::__info(),
            held: TypeId::of::<H>(),
            held_name: type_name::<H>(),
            view,
            unload,
            #[cfg(feature = "hecs-0_11")]
            hecs: crate::hosts::hecs::Access::of::<H>(),
            #[cfg(feature = "bevy-0_20")]
            bevy: None,
        }
    }

    #[cfg(feature = "bevy-0_20")]
    pub fn in_bevy(self, bevy: Option<crate::hosts::bevy::Access>) -> Self {
        Self { bevy, ..self }
    }

    pub fn erased(self) -> Box<dyn Any> {
        Box::new(self)
    }
}

fn unload<T: 'static, H: 'static>(
    column: Column,
    convert: impl Fn(T) -> Result<H, Fault>,
) -> Result<Box<dyn Any>, (Slot, Fault)> {
    let (holders, values) = column.into_holders_and_values::<T>();
    let held = values
        .into_iter()
        .zip(holders)
        .map(|(value, slot)| convert(value).map(Some).map_err(|fault| (slot, fault)));
    Ok(Box::new(held.collect::<Result<Vec<Option<H>>, _>>()?))
}

/// Moves a row out of what [`Binding::unload`] made.
pub(in crate::hosts) fn take<H: 'static>(values: &mut dyn Any, row: usize) -> H {
    let values: &mut Vec<Option<H>> = values.downcast_mut().expect(SAME_TYPE);
    values[row].take().expect("a row belongs to one entity")
}

/// What a save does with a type in a world.
pub(in crate::hosts) enum Fate {
    Saved(Binding),
    LeftOut,
    Unclaimed,
}

/// The bindings of a registry's types, and the program's marks.
pub(in crate::hosts) struct Bindings {
    by_held: HashMap<TypeId, Binding>,
    /// By the component type.
    stand_ins: HashMap<TypeId, Binding>,
    transient: HashSet<TypeId>,
}

impl Bindings {
    pub fn new<W: Ecs>(registry: &Option<Registry>) -> Result<Self> {
        let (by_held, stand_ins, transient) = Default::default();
        let mut bindings = Self { by_held, stand_ins, transient };
        for mark in inventory::iter::<Mark> {
            match mark {
                Mark::Transient(held) => _ = bindings.transient.insert(held()),
                Mark::StandIn(binding) => bindings.add_stand_in(binding())?,
            }
        }
        for info in Registry::given_or_linked(registry)?.components() {
            let binding = bindings.of(info);
            let (held, saved) = (binding.held_name, info.type_name());
            if W::is_structural(binding.held) {
                return Err(clash(format!(
                    "`{held}` is part of a node, and cannot be saved as `{saved}`"
                )));
            }
            if let Some(rival) = bindings.by_held.insert(binding.held, binding) {
                let rival = rival.info.type_name();
                return Err(clash(format!("`{held}` is saved both as `{rival}` and as `{saved}`")));
            }
        }
        Ok(bindings)
    }

    fn add_stand_in(&mut self, binding: Binding) -> Result<()> {
        let rival = self.stand_ins.insert(binding.info.rust_type(), binding);
        rival.filter(|rival| rival.held != binding.held).map_or(Ok(()), |rival| {
            let (saved, first, second) =
                (binding.info.type_name(), rival.held_name, binding.held_name);
            Err(clash(format!("`{saved}` stands in both for `{first}` and for `{second}`")))
        })
    }

    /// The type need not be in the registry.
    pub fn of(&self, info: &'static ComponentInfo) -> Binding {
        self.stand_ins.get(&info.rust_type()).copied().unwrap_or_else(|| {
            let own = info.binding.and_then(|bind| bind().downcast().ok());
            *own.expect("the derive binds every type when there is an ECS")
        })
    }

    pub fn fate<W: Ecs>(&self, held: &HeldType) -> Fate {
        match held.id.map(|id| (id, self.by_held.get(&id))) {
            Some((id, _)) if W::is_structural(id) || self.transient.contains(&id) => Fate::LeftOut,
            Some((_, Some(&binding))) => Fate::Saved(binding),
            _ if held.is_computed => Fate::LeftOut,
            _ => Fate::Unclaimed,
        }
    }

    /// Those of `types` that a save writes, each with the way to reach it.
    pub fn saved<W: Ecs>(&self, types: &[HeldType], is_global: bool) -> Vec<(Binding, W::Access)> {
        let reach = |held| match self.fate::<W>(held) {
            Fate::Saved(binding) => Some((binding, W::access(&binding, is_global).ok()?)),
            _ => None,
        };
        types.iter().filter_map(reach).collect()
    }
}

fn clash(message: String) -> Error {
    Error::new(DiagnosticKind::Registry, format!("{message}; remove a `stand_in!`"))
}
