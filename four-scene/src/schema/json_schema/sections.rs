//! The sections that hold embedded assets, skins, clips and shared bases.

use super::keywords::{anything, closed_object, described, object};
use super::values::Definitions;
use crate::codec::json::{Json, Members};
use crate::codec::value::SceneValue;
use crate::format::prefab::BASES;
use crate::model::asset::{ASSETS, BYTES, VALUE};
use crate::model::rig::{Clip, Entry, Skin};

pub(super) fn sections(definitions: &mut Definitions) -> Members {
    let bytes = object! { "type" => "string", "contentEncoding" => "base64" };
    let asset = closed_object(vec![
        (VALUE.into(), described(anything(), "Any value. It may refer to other assets.")),
        (BYTES.into(), described(bytes, "Raw bytes, in base64.")),
    ]);
    let (skin, clip) = (definitions.schema(Skin::__shape()), definitions.schema(Clip::__shape()));
    vec![
        (ASSETS.into(), keyed(asset, "The assets that this file carries, by key.")),
        (Skin::SECTION.into(), keyed(skin, "Skins, by id.")),
        (Clip::SECTION.into(), keyed(clip, "Animation clips, by id.")),
        (
            BASES.into(),
            keyed(anything(), "The payloads that several overrides have as their base."),
        ),
    ]
}

fn keyed(entry: Json, docs: &str) -> Json {
    described(object! { "type" => "object", "additionalProperties" => entry }, docs)
}
