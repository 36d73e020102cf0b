//! What a team that builds levels needs, with linked types: deep overrides, authoring, comments and merges.

mod applying;
mod authoring;
mod bases;
mod comments;
#[path = "../common/mod.rs"]
mod common;
mod merges;
mod model;
mod overrides;
mod project;
