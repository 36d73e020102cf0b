//! A scene's typed calls, for types that only the user's crate can name.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use four_scene::{NodeId, Result, Scene};

use super::reference::Kind;
use crate::samples::{Armour, Light, Swim, Walk, Wire};
use crate::subject::{ModelTwins, Twin};

pub trait TypedCalls {
    /// Gives every saved field this number.
    fn insert(&self, scene: &mut Scene, id: NodeId, kind: Kind, number: u32) -> Result<()>;

    /// Whether a wire holds a `NodeId`. A world's holds an entity, which only a load can make.
    fn wires_hold_ids(&self) -> bool;

    fn insert_wire(&self, scene: &mut Scene, id: NodeId, to: NodeId) -> Result<()>;

    fn remove_light(&self, scene: &mut Scene, id: NodeId) -> bool;

    fn remove_armour(&self, scene: &mut Scene, id: NodeId) -> bool;

    fn light(&self, scene: &Scene, id: NodeId) -> Option<Light>;

    /// `None` if the node has no light.
    fn edit_light(&self, scene: &mut Scene, id: NodeId, edit: &dyn Fn(&mut Light)) -> Option<()>;

    /// The holders of lights, and then those of armour.
    fn queries(&self, scene: &Scene) -> Vec<NodeId>;
}

pub fn calls<T: ModelTwins<R>, R: Copy + 'static>() -> &'static dyn TypedCalls {
    &Calls::<T, R>(PhantomData)
}

struct Calls<T, R>(PhantomData<(T, R)>);

type Held<T, P> = <T as Twin<P>>::Held;

fn insert<T: Twin<P>, P>(scene: &mut Scene, id: NodeId, plain: P) -> Result<()> {
    scene.insert(id, T::held(plain))
}

impl<T: ModelTwins<R>, R: Copy + 'static> TypedCalls for Calls<T, R> {
    fn insert(&self, scene: &mut Scene, id: NodeId, kind: Kind, n: u32) -> Result<()> {
        match kind {
            Kind::Light => insert::<T, _>(scene, id, Light { hue: n, watts: n, heat: 0 }),
            Kind::Armour => insert::<T, _>(scene, id, Armour { rating: n }),
            Kind::Walk => insert::<T, _>(scene, id, Walk { speed: n }),
            Kind::Swim => insert::<T, _>(scene, id, Swim { speed: n }),
            Kind::Wire => unreachable!("a wire holds no number"),
        }
    }

    fn wires_hold_ids(&self) -> bool {
        TypeId::of::<R>() == TypeId::of::<NodeId>()
    }

    fn insert_wire(&self, scene: &mut Scene, id: NodeId, to: NodeId) -> Result<()> {
        let &to: &R = (&to as &dyn Any).downcast_ref().expect("wires hold ids");
        insert::<T, _>(scene, id, Wire { to })
    }

    fn remove_light(&self, scene: &mut Scene, id: NodeId) -> bool {
        scene.remove::<Held<T, Light>>(id).is_some()
    }

    fn remove_armour(&self, scene: &mut Scene, id: NodeId) -> bool {
        scene.remove::<Held<T, Armour>>(id).is_some()
    }

    fn light(&self, scene: &Scene, id: NodeId) -> Option<Light> {
        scene.get(id).map(<T as Twin<Light>>::plain)
    }

    fn edit_light(&self, scene: &mut Scene, id: NodeId, edit: &dyn Fn(&mut Light)) -> Option<()> {
        let mut light = self.light(scene, id)?;
        edit(&mut light);
        *scene.get_mut(id)? = <T as Twin<Light>>::held(light);
        Some(())
    }

    fn queries(&self, scene: &Scene) -> Vec<NodeId> {
        let lights = scene.query::<Held<T, Light>>().map(|(id, _)| id);
        lights.chain(scene.query::<Held<T, Armour>>().map(|(id, _)| id)).collect()
    }
}
