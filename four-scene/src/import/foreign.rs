//! Recognising other tools' formats, which are read and never written.

use crate::base::error::Result;
use crate::format::text;

/// The content of a file in another tool's format.
///
/// Every build recognises them all, so that one which cannot read a format says what it lacks.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only an importer reads the content"))]
pub(crate) enum Foreign<'s> {
    FourJs(&'s str),
    Fscene(&'s str),
    Fsceneb(&'s [u8]),
    Gltf(&'s str),
    Glb(&'s [u8]),
}

impl<'s> Foreign<'s> {
    /// The endings of files that only these formats have.
    pub const ENDINGS: [&'static str; 4] = ["gltf", "glb", "fscene", "fsceneb"];

    /// The binary format that `bytes` start as.
    pub fn of_magic(bytes: &'s [u8]) -> Option<Self> {
        match bytes.first_chunk()? {
            b"FSCB" => Some(Self::Fsceneb(bytes)),
            b"glTF" => Some(Self::Glb(bytes)),
            _ => None,
        }
    }

    /// The format that `text` has, to judge by its top-level keys. `None` if it is ours.
    pub fn of_text(text: &'s str) -> Result<Option<Self>> {
        let keys = text::identify(text, &["formatVersion", "fscene", "asset"])?;
        // Any tool may have a key as common as glTF's, so another's mark outweighs it.
        Ok(keys.into_iter().min_by_key(|&key| key == "asset").map(|key| match key {
            "formatVersion" => Self::FourJs(text),
            "fscene" => Self::Fscene(text),
            _ => Self::Gltf(text),
        }))
    }

    /// What messages put before "document".
    pub fn description(self) -> &'static str {
        match self {
            Self::FourJs(_) => "a fourJS",
            Self::Fscene(_) => "an .fscene",
            Self::Fsceneb(_) => "an .fsceneb",
            Self::Gltf(_) => "a glTF",
            Self::Glb(_) => "a binary glTF",
        }
    }

    /// The error of a build without the feature that reads this.
    #[cfg(not(feature = "gltf"))]
    pub fn unsupported(self) -> crate::base::error::Error {
        let feature = match self {
            Self::FourJs(_) | Self::Fscene(_) | Self::Fsceneb(_) => "import",
            Self::Gltf(_) | Self::Glb(_) => "gltf",
        };
        let message = format!(
            "this is {} document; build four-scene with its `{feature}` feature to read it",
            self.description()
        );
        crate::base::error::Error::new(crate::base::error::DiagnosticKind::Syntax, message)
    }
}
