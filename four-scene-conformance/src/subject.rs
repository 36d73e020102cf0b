//! What the macro implements in the user's crate, and the tests are generic over.

use std::any::TypeId;

use four_scene::SceneComponent;
use four_scene::world::{Host, HostEntity};

use crate::samples::{Armour, Cache, Leader, Light, Route, Score, Squad, Swim, Trail, Walk, Wire};

/// The type that the macro has defined for the plain type `P`.
pub trait Twin<P> {
    type Held: SceneComponent;

    fn held(plain: P) -> Self::Held;
    fn plain(held: &Self::Held) -> P;
}

/// The types that the model test needs, with references of type `R`.
pub trait ModelTwins<R>:
    'static + Twin<Light> + Twin<Wire<R>> + Twin<Armour> + Twin<Walk> + Twin<Swim>
{
}

pub trait Engine {
    type Entity: HostEntity;
    type Host: Host<Entity = Self::Entity>;

    fn empty() -> Self::Host;
    fn mark_transient(host: &mut Self::Host, entity: Self::Entity);
}

/// Inserts a component as the game would, without the adapter.
pub trait Inserts<P>: Engine {
    fn held_type() -> TypeId;
    fn insert(host: &mut Self::Host, entity: Self::Entity, plain: P);
}

/// Sets a global as the game would, without the adapter.
pub trait SetsGlobal<P>: Engine {
    fn set_global(host: &mut Self::Host, plain: P);
}

/// An engine with all of the suite's types.
pub trait Subject:
    Engine
    + ModelTwins<<Self as Engine>::Entity>
    + Twin<Squad<<Self as Engine>::Entity>>
    + Twin<Cache>
    + Twin<Score>
    + Twin<Leader<<Self as Engine>::Entity>>
    + Inserts<Light>
    + Inserts<Wire<<Self as Engine>::Entity>>
    + Inserts<Armour>
    + Inserts<Walk>
    + Inserts<Swim>
    + Inserts<Squad<<Self as Engine>::Entity>>
    + Inserts<Cache>
    + Inserts<Route>
    + Inserts<Trail>
{
}

pub trait WithGlobals:
    Subject + SetsGlobal<Score> + SetsGlobal<Leader<<Self as Engine>::Entity>>
{
}
