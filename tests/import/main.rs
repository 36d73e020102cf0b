//! Reading fourJS and `.fscene` documents.

mod corpus;
mod fourjs;
mod fourjs_components;
mod fscene;
mod fscene_hierarchy;
mod robustness;
mod support;
