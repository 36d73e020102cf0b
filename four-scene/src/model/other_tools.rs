//! What every build has to know of other tools, since a file that was converted from one of their
//! formats opens without the importer. No other file of the core names them.

/// The component whose asset keys start with a path.
pub(crate) const PATH_KEYED: &str = "gltf:mesh";

/// The components that the importers add. They are carried without a type, and are not unknown.
pub(crate) const CARRIED: [&str; 9] = [
    "fourjs:document",
    "fourjs:node",
    "fscene:document",
    "fscene:node",
    "gltf:camera",
    "gltf:document",
    "gltf:light",
    PATH_KEYED,
    "gltf:node",
];

/// The global in which a file states its conventions.
pub(crate) const CONVENTIONS: &str = "fscene:document";
/// Its field that is `"left"` in a left-handed file.
pub(crate) const HANDEDNESS: &str = "handedness";
/// Its field that a file has if a cycle of prefabs is cut there, and is no error.
pub(crate) const CUTS_CYCLES: &str = "fscene";

/// An ending that passes for that of our text format, and the tool whose it is.
pub(crate) const LOOKALIKE_ENDING: (&str, &str) = (".four.json", "fourJS");

/// Whether a component is another tool's own, which few projects have a type for.
pub(crate) fn is_imported(name: &str) -> bool {
    name.starts_with("fourjs:") || name.starts_with("fscene:")
}
