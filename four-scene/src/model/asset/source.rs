//! What a catalog's loader is given.

use std::fmt;

use smol_str::SmolStr;

use super::Embedded;
use super::embedded::InScope;
use crate::base::error::{BoxError, Result};
use crate::codec::value::SceneValue;
use crate::codec::wire::Context;

/// How long a chain of embedded assets that need each other may be. Each link takes stack.
const MAX_CHAIN: usize = 16;

/// The keys that are being loaded, outermost first.
#[derive(Clone, Default)]
struct Chain(Vec<SmolStr>);

/// An asset to load: its key, and what the scene file embeds under that key.
///
/// See [`AssetCatalog::set_loader`](crate::AssetCatalog::set_loader).
pub struct AssetSource<'s> {
    key: &'s str,
    embedded: Option<&'s Embedded>,
    context: Context,
}

impl<'s> AssetSource<'s> {
    pub(super) fn new(
        key: &'s str,
        embedded: Option<&'s Embedded>,
        context: &Context,
    ) -> Result<Self, BoxError> {
        let Chain(mut chain) = context.get().cloned().unwrap_or_default();
        let is_cycle = chain.iter().any(|outer| outer == key);
        chain.push(key.into());
        if is_cycle {
            return Err(format!("embedded assets need each other: {}", chain.join(" -> ")).into());
        }
        if chain.len() > MAX_CHAIN {
            return Err(format!("embedded assets need each other over {MAX_CHAIN} deep").into());
        }
        Ok(Self { key, embedded, context: context.clone().with(Chain(chain)) })
    }

    /// The key, as the file spells it.
    pub fn key(&self) -> &str {
        self.key
    }

    /// The bytes that the file embeds, if any.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.embedded?.bytes.as_deref()
    }

    /// The value that the file embeds, if any. The assets that it refers to are loaded in turn.
    ///
    /// # Errors
    ///
    /// If it does not fit `T`.
    pub fn value<T: SceneValue>(&self) -> Result<Option<T>> {
        let (Some(embedded), Some(scope)) = (self.embedded, self.context.get::<InScope>()) else {
            return Ok(None);
        };
        embedded.decode(self.key, &self.context, &scope.limits)
    }
}

impl fmt::Debug for AssetSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetSource").field("key", &self.key).finish_non_exhaustive()
    }
}
