//! Single values, and the one form that Rust types read and write.
//!
//! A derived codec only knows the *packed* form: its values by position, as the binary format stores
//! them. Everything else runs here, from the type's [`Shape`]:
//!
//! ```text
//!              Encoder               Unpacker
//! Rust value ----------> packed ------------------> text
//!            <----------        <------------------ text in declared order (pack_in_order)
//!              Decoder          <------------------ any other JSON         (conform)
//! ```

mod block;
mod bytes;
mod conform;
mod context;
mod decoder;
mod encoder;
mod fault;
mod find_mark;
mod flatten;
mod in_order;
mod keeping;
mod kept_data;
mod layout;
mod migrate;
mod order;
mod outline;
mod shape;
mod sharing;
mod stored_layout;
mod unpack;

pub use block::Plain;
pub(crate) use block::{BLOCK, Lanes};
pub(crate) use bytes::{Put, Reader};
pub(crate) use conform::{ConformRules, Unmarked, conform};
pub use context::Context;
pub(crate) use context::Trace;
pub(crate) use decoder::DecodeState;
pub use decoder::Decoder;
pub use encoder::Encoder;
pub use fault::Fault;
pub(crate) use fault::Problem;
pub use flatten::{HolderDefault, flattened};
pub(crate) use in_order::{LongList, pack_in_order};
pub(crate) use keeping::{Decoded, decode_keeping};
pub(crate) use kept_data::KeptData;
pub(crate) use layout::Layout;
pub use migrate::Migrate;
pub(crate) use migrate::{Migrated, migrate};
pub(crate) use order::Order;
pub use outline::Outline;
pub(crate) use shape::{AXES, built_shape};
pub use shape::{
    Body, Discard, Enum, Fallback, Field, Int, Named, Shape, ShapeFn, ShapeLink, Untyped, Variant,
    Versioned,
};
pub(crate) use sharing::{SHARE_OTHERWISE, Sightings};
pub(crate) use unpack::{Unpacker, parse_stored};
