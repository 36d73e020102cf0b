//! A `Handle` as an asset's path, or as its key in the catalog.
//!
//! A scene is loaded without a world. Until it enters one, a handle in it is a made-up UUID that stands
//! for its key. So no asset starts to load for a file that fails to.

use std::any::{Any, TypeId, type_name};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use bevy_asset::uuid::Uuid;
use bevy_asset::{Asset, AssetPath, AssetServer, Handle, ReflectHandle, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypeRegistryArc;
use disqualified::ShortName;
use foldhash::HashSet;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::own::{Catalog, Remembered};
use crate::base::error::{BoxError, quote};
use crate::codec::value::SceneValue;
use crate::codec::wire::{Context, Decoder, Encoder, Fault, Put, Shape};
use crate::hosts::world::references::{Entering, Interned};
use crate::model::asset::{AssetCatalog, ByPath};

/// What the key of a handle that is a UUID starts with.
const UUID_SCHEME: &str = "uuid://";
const LENT_SCHEME: &str = "lent://";
/// The high half of a UUID whose low half is an index into [`KEYS`].
const DISGUISE: u64 = 0x666F_7572_2D73_8363;

static KEYS: LazyLock<Interned<SmolStr>> = LazyLock::new(Interned::default);

/// What handles need of a world. It is in the context.
#[derive(Clone)]
pub(super) struct Server {
    pub server: Option<AssetServer>,
    pub asset_types: Arc<AssetTypes>,
    types: Option<TypeRegistryArc>,
}

/// The types that `init_asset` has been called for. The server panics for any other.
#[derive(Default)]
pub(super) struct AssetTypes {
    /// How many types and resources the world had.
    counts: [usize; 2],
    /// Reflection gives only the name of a handle's asset, and not the type of its `Assets`.
    short_names: HashSet<String>,
}

impl AssetTypes {
    fn of(world: &World) -> Arc<Self> {
        let counts = [world.components().len(), world.resource_entities().iter().count()];
        let find = || {
            let names =
                world.iter_resources().map(|(_, info, _)| info.name().shortname().to_string());
            let assets =
                names.filter_map(|it| Some(it.strip_prefix("Assets<")?.strip_suffix('>')?.into()));
            Arc::new(Self { counts, short_names: assets.collect() })
        };
        let Some(remembered) = world.get_resource::<Remembered>() else { return find() };
        let mut known = remembered.asset_types.lock().unwrap_or_else(PoisonError::into_inner);
        if known.counts != counts {
            *known = find();
        }
        known.clone()
    }

    pub fn has(&self, short_name: &str) -> bool {
        self.short_names.contains(short_name)
    }
}

/// Adds what the handles of a world need.
pub(super) fn context(world: &World, mut context: Context) -> Context {
    if let (None, Some(Catalog(catalog))) = (context.get::<AssetCatalog>(), world.get_resource()) {
        context = context.with(catalog.clone());
    }
    let server = Server {
        server: world.get_resource().cloned(),
        asset_types: AssetTypes::of(world),
        types: world.get_resource::<AppTypeRegistry>().map(|it| it.0.clone()),
    };
    context.with(server).with(ByPath { key: path_of_any, handle: any_at_path })
}

/// In a context, this gathers each asset that is named: its type, that type's short name, and its path.
#[derive(Clone, Default)]
pub(super) struct Needs(pub Arc<Mutex<HashSet<(TypeId, SmolStr, AssetPath<'static>)>>>);

/// In a context, this gives a key to each handle that has none, until it is emptied. So a reload can
/// change the other fields of a component that holds one.
#[derive(Clone)]
pub(super) struct Lent(Arc<Mutex<Option<Arc<Interned<UntypedHandle>>>>>);

impl Lent {
    pub fn during<T>(call: impl FnOnce(Context) -> T) -> T {
        let lent = Self(Arc::new(Mutex::new(Some(Arc::default()))));
        let result = call(Context::new().with(lent.clone()));
        *lent.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
        result
    }

    fn handles(context: &Context) -> Option<Arc<Interned<UntypedHandle>>> {
        context.get::<Self>()?.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// `Handle<A>`, for some `A`.
pub(super) struct HandleType<'h> {
    handle: TypeId,
    asset: TypeId,
    asset_name: &'h str,
    untyped: Untyping<'h>,
}

enum Untyping<'u> {
    Typed(fn(&dyn Any) -> Option<UntypedHandle>),
    Reflected(&'u ReflectHandle),
}

impl<'h> HandleType<'h> {
    pub fn reflected(handle: TypeId, reflected: &'h ReflectHandle, asset_name: &'h str) -> Self {
        Self {
            handle,
            asset: reflected.asset_type_id(),
            asset_name,
            untyped: Untyping::Reflected(reflected),
        }
    }

    fn in_catalog(&self, key: &str, context: &Context) -> Option<UntypedHandle> {
        let handle = context.get::<AssetCatalog>()?.inserted(self.handle, key)?;
        match self.untyped {
            Untyping::Typed(untyped) => untyped(&*handle),
            Untyping::Reflected(reflected) => reflected.downcast_handle_untyped(&*handle),
        }
    }

    fn resolve(&self, key: &str, context: &Context) -> Result<UntypedHandle, String> {
        let of_uuid = |uuid| UntypedHandle::Uuid { type_id: self.asset, uuid };
        if let Some(uuid) = key.strip_prefix(UUID_SCHEME) {
            return Uuid::try_parse(uuid).map(of_uuid).map_err(|error| error.to_string());
        }
        let lent = key
            .strip_prefix(LENT_SCHEME)
            .and_then(|it| Lent::handles(context)?.get(it.parse().ok()?));
        if let Some(handle) = lent.filter(|it| it.type_id() == self.asset) {
            return Ok(handle);
        }
        let server = context.get::<Server>().filter(|_| context.get::<Entering>().is_some());
        let disguise = || of_uuid(Uuid::from_u64_pair(DISGUISE, KEYS.number(key.into())));
        if let Some(handle) = self.in_catalog(key, context) {
            return Ok(server.map_or_else(disguise, |_| handle));
        }
        let path = AssetPath::try_parse(key).map_err(|error| error.to_string())?;
        let name = || ShortName(self.asset_name).to_smolstr();
        let Some(Server { server, asset_types, .. }) = server else {
            if let Some(Needs(needs)) = context.get() {
                let need = (self.asset, name(), path.into_owned());
                needs.lock().unwrap_or_else(PoisonError::into_inner).insert(need);
            }
            return Ok(disguise());
        };
        let server = server.as_ref().ok_or("the world has no `AssetServer`")?;
        if !asset_types.has(&name()) {
            return Err(format!("the app has not called `init_asset::<{}>()`", self.asset_name));
        }
        // For a path that it refuses the server gives the default handle, which would be saved next.
        let handle = Some(server.load_builder().load_erased(self.asset, path));
        let handle = handle.filter(|it| matches!(it, UntypedHandle::Strong(_)));
        handle.ok_or_else(|| "the asset server does not allow this path".to_owned())
    }
}

fn own_key(handle: &UntypedHandle) -> Option<SmolStr> {
    let UntypedHandle::Uuid { uuid, .. } = handle else {
        return handle.path().map(ToSmolStr::to_smolstr);
    };
    let (high, low) = uuid.as_u64_pair();
    let disguised = (high == DISGUISE).then(|| KEYS.get(low)).flatten();
    Some(disguised.unwrap_or_else(|| format_smolstr!("{UUID_SCHEME}{uuid}")))
}

/// `typed` is the same handle, as a catalog has it.
pub(super) fn encode(
    typed: &dyn Any,
    handle: &UntypedHandle,
    encoder: &mut Encoder,
) -> Result<(), Fault> {
    let advice = "this asset has no path, since it was not loaded from one; give it a key with \
                  `app.name_asset(\"key\", &handle)` or in an `AssetCatalog`, or make the field `transient`";
    let key = own_key(handle).or_else(|| encoder.context.get::<AssetCatalog>()?.key_of_any(typed));
    let lent = || {
        Some(format_smolstr!(
            "{LENT_SCHEME}{}",
            Lent::handles(&encoder.context)?.number(handle.clone())
        ))
    };
    let key = key.or_else(lent);
    encoder.bytes.put_str(&key.ok_or_else(|| Fault::invalid(advice))?);
    Ok(())
}

pub(super) fn decode(
    of: &HandleType<'_>,
    decoder: &mut Decoder<'_>,
) -> Result<UntypedHandle, Fault> {
    let key = decoder.input.str()?;
    of.resolve(key, &decoder.state.context).map_err(|reason| Fault::invalid(refusal(key, &reason)))
}

fn refusal(key: &str, reason: &str) -> String {
    format!("cannot load {}: {reason}", quote(key))
}

/// `init_asset` registers each type of handle.
fn find(handle: TypeId, context: &Context) -> Option<(ReflectHandle, &'static str)> {
    let types = context.get::<Server>()?.types.as_ref()?.read();
    let asset = types.get_type_info(handle)?.generics().first()?.ty().path();
    Some((types.get_type_data::<ReflectHandle>(handle)?.clone(), asset))
}

fn path_of_any(handle: &dyn Any, context: &Context) -> Option<SmolStr> {
    own_key(&find(handle.type_id(), context)?.0.downcast_handle_untyped(handle)?)
}

fn any_at_path(
    handle: TypeId,
    key: &str,
    context: &Context,
) -> Option<Result<Box<dyn Any>, BoxError>> {
    let (reflected, asset) = find(handle, context)?;
    let untyped = HandleType::reflected(handle, &reflected, asset).resolve(key, context);
    Some(untyped.map(|it| reflected.typed(it).into_any()).map_err(|it| refusal(key, &it).into()))
}

/// Saved as its asset's path or key. In a [`Scene`](crate::Scene) it holds that in disguise.
impl<A: Asset> SceneValue for Handle<A> {
    fn __shape() -> &'static Shape {
        &Shape::Asset
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encode(self, &self.clone().untyped(), encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let of = HandleType {
            handle: TypeId::of::<Self>(),
            asset: TypeId::of::<A>(),
            asset_name: type_name::<A>(),
            untyped: Untyping::Typed(|it| Some(it.downcast_ref::<Self>()?.clone().untyped())),
        };
        decode(&of, decoder).map(UntypedHandle::typed)
    }
}
