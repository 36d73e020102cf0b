//! `.scene.json`. `docs/text-format.md` specifies it.

pub(crate) mod comments;
mod encoding;
mod header;
mod hierarchy;
mod read;
mod write;

pub(crate) use encoding::{decode, decode_start};
pub(crate) use header::{identify, read_meta};
pub(crate) use read::read;
pub(crate) use write::write;

const FORMAT: &str = "four-scene";
const NEWEST_VERSION: u32 = 2;
/// How many lists and objects are open at the keys of a node.
const NODE_LEVEL: usize = 3;
