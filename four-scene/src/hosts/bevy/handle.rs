//! A `Handle` field as an asset's path.
//!
//! A scene is loaded without a world, so without an asset server. Until it enters a world such a field
//! holds a made-up UUID that stands for its path. No asset starts to load for a file that fails to.

use std::any::{TypeId, type_name};
use std::sync::LazyLock;

use bevy_asset::uuid::Uuid;
use bevy_asset::{Asset, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::world::World;
use foldhash::HashSet;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use crate::base::error::quote;
use crate::codec::value::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault, Put, Shape};
use crate::hosts::world::references::Interned;

/// What the key of a handle that is a UUID starts with.
const UUID_SCHEME: &str = "uuid://";
/// The high half of a UUID whose low half is an index into [`PATHS`].
const DISGUISE: u64 = 0x666F_7572_2D73_8363;

static PATHS: LazyLock<Interned<SmolStr>> = LazyLock::new(Interned::default);

/// This is in the context while components are decoded for a world.
pub(super) struct Server {
    server: Option<AssetServer>,
    resources: HashSet<TypeId>,
}

impl Server {
    pub fn of(world: &World) -> Self {
        let resources = world.iter_resources().filter_map(|(_, info, _)| info.type_id()).collect();
        Self { server: world.get_resource().cloned(), resources }
    }

    fn load<A: Asset>(&self, path: AssetPath<'_>) -> Result<Handle<A>, String> {
        let server = self.server.as_ref().ok_or("the world has no `AssetServer`")?;
        // The server would panic.
        if !self.resources.contains(&TypeId::of::<Assets<A>>()) {
            return Err(format!("the app has not called `init_asset::<{}>()`", type_name::<A>()));
        }
        // For a path that it refuses the server gives the default handle, which would be saved next.
        let handle = Some(server.load(path)).filter(Handle::is_strong);
        handle.ok_or_else(|| "the asset server does not allow this path".to_owned())
    }
}

fn key<A: Asset>(handle: &Handle<A>) -> Option<SmolStr> {
    let Handle::Uuid(uuid, _) = handle else { return handle.path().map(ToSmolStr::to_smolstr) };
    let (high, low) = uuid.as_u64_pair();
    let disguised = (high == DISGUISE).then(|| PATHS.get(low)).flatten();
    Some(disguised.unwrap_or_else(|| format_smolstr!("{UUID_SCHEME}{uuid}")))
}

/// Saved as its asset path. In a [`Scene`](crate::Scene) it holds that path in disguise.
impl<A: Asset> SceneValue for Handle<A> {
    fn __shape() -> &'static Shape {
        &Shape::Asset
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let advice = "this asset has no path, since it was not loaded from one; make the field \
                      `transient`, or give the asset a key in an `AssetCatalog` and use `via = AssetKey<…>`";
        encoder.bytes.put_str(&key(self).ok_or_else(|| Fault::invalid(advice))?);
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let key = decoder.input.str()?;
        let refused =
            |reason: String| Fault::invalid(format!("cannot load {}: {reason}", quote(key)));
        if let Some(uuid) = key.strip_prefix(UUID_SCHEME) {
            return Uuid::try_parse(uuid)
                .map(Self::from)
                .map_err(|error| refused(error.to_string()));
        }
        let path = AssetPath::try_parse(key).map_err(|error| refused(error.to_string()))?;
        match decoder.state.context.get::<Server>() {
            Some(server) => server.load(path).map_err(refused),
            None => Ok(Uuid::from_u64_pair(DISGUISE, PATHS.number(key.into())).into()),
        }
    }
}
