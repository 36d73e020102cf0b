//! Reading fourJS and `.fscene` documents.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod digits;
mod fourjs;
mod fourjs_components;
mod fscene;
mod fscene_assets;
mod fscene_container;
mod fscene_hierarchy;
mod fscene_instances;
mod fscene_sources;
mod robustness;
mod support;
