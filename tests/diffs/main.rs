//! Diff, patch and merge on documents. No component type is linked into this program.

mod depth;
mod markers;
mod merge_links;
mod merge_namesakes;
mod merge_nodes;
mod merge_sections;
mod merge_values;
mod patch_files;
mod patch_versions;
mod patches;
mod properties;
mod random_edits;
mod support;
