//! `.scene.bin`. `docs/binary-format.md` specifies it.

mod compression;
mod container;
mod read;
mod write;

pub use compression::Compression;
pub(crate) use container::compression_of;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use container::is_intact;
pub(crate) use container::{is_binary, read_meta};
pub(crate) use read::read;
pub(crate) use write::write;

/// The bits of the byte that starts a node, each saying that it has that part.
mod has {
    pub const NAME: u8 = 1 << 0;
    pub const POSITION: u8 = 1 << 1;
    pub const ROTATION: u8 = 1 << 2;
    pub const SCALE: u8 = 1 << 3;
    pub const PIVOT: u8 = 1 << 4;
    pub const MATRIX: u8 = 1 << 5;
    pub const HIDDEN: u8 = 1 << 6;
    pub const OTHER_KEYS: u8 = 1 << 7;
    /// The parts that live in an `Details`.
    pub const EXTRA: u8 = PIVOT | MATRIX | HIDDEN | OTHER_KEYS;
}
