//! Calling `Host::insert`, whose `HeldValue` only the library can make.

use std::any::Any;
use std::ops::Deref;

use four_scene::Scene;
use four_scene::world::{self, ComponentType, Entry, HeldType, HeldValue, Host, Memory, Part};

use crate::game::Game;
use crate::subject::{Subject, Twin};

/// Has the adapter, and not the game, insert a component that holds no reference.
pub fn deliver<S: Subject + Twin<P>, P>(game: &mut Game<S>, holder: Option<S::Entity>, plain: P) {
    let mut scene = Scene::new();
    scene.set_global(<S as Twin<P>>::held(plain));
    let access = Game::<S>::access::<P>(holder.is_none());
    let mut courier = Courier { to: &mut game.host, access, holder, memory: None };
    world::spawn(&mut courier, scene).unwrap();
}

/// A host that holds nothing, and hands each global that it is given on to another.
struct Courier<'c, H: Host> {
    to: &'c mut H,
    access: H::Access,
    holder: Option<H::Entity>,
    memory: Option<Memory>,
}

impl<H: Host> Host for Courier<'_, H> {
    type Entity = H::Entity;
    type Access = ();

    fn insert(&mut self, (): (), _: Option<H::Entity>, value: HeldValue<'_>) {
        self.to.insert(self.access, self.holder, value);
    }

    fn access(_: &ComponentType, _: bool) -> Result<(), &'static str> {
        Ok(())
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.memory.as_ref()
    }

    fn set_memory(&mut self, memory: Memory) {
        self.memory = Some(memory);
    }

    fn contains(&self, _: H::Entity) -> bool {
        false
    }

    fn spawn(&mut self) -> H::Entity {
        unreachable!("the scene has no node")
    }

    fn entities(&self, _: impl FnMut(Entry<'_, H::Entity>)) {}
    fn types(&self, _: impl FnMut(HeldType<'_>, &[H::Entity])) {}
    fn globals(&self, _: impl FnMut(HeldType<'_>)) {}
    fn get(&self, (): (), _: Option<H::Entity>, _: impl FnOnce(&dyn Any)) {}
    fn modify(&mut self, (): (), _: Option<H::Entity>, _: impl FnOnce(&mut dyn Any)) {}
    fn remove(&mut self, (): (), _: Option<H::Entity>) {}
    fn despawn(&mut self, _: H::Entity) {}
    fn clear(&mut self, _: H::Entity) {}
    fn set(&mut self, _: H::Entity, _: Part<'_, H::Entity>) {}
}
