//! Assets by logical key: the fields that name them, the catalog that resolves them, and those that
//! a file carries.

mod catalog;
mod embedded;
mod key;
mod provenance;
mod reference;
mod source;

pub use catalog::AssetCatalog;
#[cfg(feature = "bevy-0_20")]
pub(crate) use catalog::ByPath;
pub(crate) use embedded::{ASSETS, BYTES, Embedded, EmbeddedAssets, VALUE};
pub use key::AssetKey;
pub(crate) use provenance::Provenance;
pub use reference::AssetRef;
pub use source::AssetSource;
