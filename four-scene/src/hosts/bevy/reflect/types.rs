//! The types that an app saves: those that are linked, and the reflected ones beside them.

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{ReflectComponent, ReflectResource};
use bevy_reflect::{TypeRegistration, TypeRegistry};
use foldhash::HashMap;

use super::component::Reflected;
use super::names::SavedAs;
use super::planner::Planner;
use crate::base::error::{DiagnosticKind, Error, Result, quote};
use crate::codec::component::{ComponentInfo, NameUse};
use crate::format::Registry;
use crate::hosts::bevy::access::SetResource;
use crate::hosts::bevy::computed;
use crate::hosts::world::{ComponentType, Host};

/// What a game has said of its reflected types.
#[derive(Default)]
pub struct Choices {
    pub saved_as: HashMap<TypeId, SavedAs>,
    pub resources: HashMap<TypeId, SetResource>,
    /// Those of the resources that are states.
    pub states: Vec<TypeId>,
    /// The paths of crates, modules or types.
    pub skipped_components: Vec<String>,
    pub skipped_resources: Vec<String>,
}

impl Choices {
    pub fn skips(&self, type_name: &str, is_resource: bool) -> bool {
        let paths = if is_resource { &self.skipped_resources } else { &self.skipped_components };
        let mut rests = paths.iter().filter_map(|path| type_name.strip_prefix(path.as_str()));
        rests.any(|rest| rest.is_empty() || rest.starts_with([':', '<']))
    }
}

/// A world has this once a game has asked for reflection.
#[derive(Resource, Default)]
pub struct Reflection {
    choices: Choices,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    planner: Planner,
    infos: HashMap<TypeId, &'static ComponentInfo>,
    /// With how many types Bevy had registered when they were gathered.
    types: Option<(usize, Arc<Types>)>,
}

pub struct Types {
    pub registry: Registry,
    reflected: HashMap<TypeId, &'static ComponentType>,
    /// The reflected components that cannot be saved, each with what to do about it.
    pub obstacles: HashMap<TypeId, String>,
}

impl Types {
    pub fn reflected(&self, id: TypeId) -> Option<&'static Reflected> {
        self.held(id)?.bound().copied()
    }

    pub fn held(&self, id: TypeId) -> Option<&'static ComponentType> {
        self.reflected.get(&id).copied()
    }
}

impl Reflection {
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// For a change that may concern the type `id`.
    pub fn choose(&mut self, id: Option<TypeId>) -> &mut Choices {
        let known = self.known.get_mut().unwrap_or_else(PoisonError::into_inner);
        known.types = None;
        id.inspect(|id| _ = known.infos.remove(id));
        &mut self.choices
    }

    /// `None` for a world that uses no reflection.
    pub fn types_of(world: &World) -> Result<Option<Arc<Types>>> {
        let both = world.get_resource::<Self>().zip(world.get_resource::<AppTypeRegistry>());
        let Some((Self { choices, known }, registered)) = both else { return Ok(None) };
        let (registered, mut known) =
            (registered.read(), known.lock().unwrap_or_else(PoisonError::into_inner));
        let count = registered.iter().size_hint().0;
        if known.types.as_ref().is_none_or(|(then, _)| *then != count) {
            known.types = Some((count, known.gather(&registered, choices)?.into()));
        }
        Ok(known.types.as_ref().map(|(_, types)| types.clone()))
    }
}

impl Known {
    fn gather(&mut self, registered: &TypeRegistry, choices: &Choices) -> Result<Types> {
        let (reflected, obstacles) = Default::default();
        let mut types = Types { registry: Registry::linked()?, reflected, obstacles };
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for registration in registered.iter().filter(|it| is_wanted(it, choices)) {
            match self.info(registered, registration, choices)? {
                Some(info) => by_name.entry(info.name()).or_default().push(info),
                None => {
                    let advice = "reflection cannot make one; give it `#[reflect(Default)]`, or \
                                  remove its `from_reflect = false`";
                    types.obstacles.insert(registration.type_id(), advice.to_owned());
                }
            }
        }
        // A name that the game has chosen has to hold. One that nobody has is given up in a clash,
        // which only matters once such a component is saved.
        let is_chosen = |info: &&ComponentInfo| choices.saved_as.contains_key(&info.rust_type());
        for &info in by_name.values().flatten().filter(|info| is_chosen(info)) {
            types.add(info)?;
        }
        for namesakes in by_name.values() {
            for &info in namesakes.iter().filter(|info| !is_chosen(info)) {
                match rival(&types.registry, info, namesakes) {
                    Some(advice) => _ = types.obstacles.insert(info.rust_type(), advice),
                    None => types.add(info)?,
                }
            }
        }
        Ok(types)
    }

    /// `None` if no value could be made from a file.
    fn info(
        &mut self,
        registered: &TypeRegistry,
        registration: &TypeRegistration,
        choices: &Choices,
    ) -> Result<Option<&'static ComponentInfo>> {
        let (id, ty) = (registration.type_id(), *registration.type_info().ty());
        if let Some(info) = self.infos.get(&id) {
            return Ok(Some(info));
        }
        let saved_as = choices.saved_as.get(&id).cloned().unwrap_or_default();
        if let Some(fault) = saved_as.fault() {
            return Err(Error::new(DiagnosticKind::Registry, format!("`{}`: {fault}", ty.path())));
        }
        let plan = self.planner.plan(registered, ty, Some(registration.type_info()));
        let parts = registration.data().cloned().zip(registration.data().cloned());
        Ok(parts.filter(|_| plan.can_be_made()).map(|(from_any, component)| {
            let set_resource = choices.resources.get(&id).copied();
            let info = Reflected {
                plan,
                from_any,
                default: registration.data().cloned(),
                component,
                set_resource,
            }
            .into_info(&saved_as);
            *self.infos.entry(id).or_insert(info)
        }))
    }
}

impl Types {
    fn add(&mut self, info: &'static ComponentInfo) -> Result<()> {
        let held = info.binding().and_then(|it| it.downcast_ref());
        self.reflected.extend(held.map(|held| (info.rust_type(), held)));
        self.registry.register_info(info).map(drop)
    }
}

fn is_wanted(registration: &TypeRegistration, choices: &Choices) -> bool {
    let (id, name) = (registration.type_id(), registration.type_info().type_path());
    let is_chosen = choices.resources.contains_key(&id);
    registration.contains::<ReflectComponent>()
        && !ComponentType::is_declared(id)
        && !World::is_part(id)
        && (is_chosen
            || !registration.contains::<ReflectResource>()
                && !computed::is_never_saved(name)
                && !choices.skips(name, false))
}

/// What to do about the other use of a type's name, if there is one.
fn rival(
    registry: &Registry,
    info: &ComponentInfo,
    namesakes: &[&ComponentInfo],
) -> Option<String> {
    let other = namesakes.iter().find(|other| other.rust_type() != info.rust_type());
    let rival = match registry.types.get(info.name()) {
        Some(NameUse::Type(rival)) => rival.type_name(),
        Some(NameUse::Retired) => "retire!",
        None => other?.type_name(),
    };
    Some(format!(
        "`{rival}` has its name {} too; give it another with \
         `app.save_as::<{}>(SavedAs::new().name(\"…\"));`",
        quote(info.name()),
        info.type_name()
    ))
}
