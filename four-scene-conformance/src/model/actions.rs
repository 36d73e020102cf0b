//! What one step does, with its targets spelled out. A failure prints these.

use crate::model::reference::{Id, Kind, Part, Unit, Value};

#[derive(Clone, Debug)]
pub enum Action {
    Edit(Edit),
    Duplicate(Id),
    /// Appends a freshly loaded scene, whose placeholders are all loaded if it `is_streamed`.
    Append {
        parent: Option<Id>,
        origin: Origin,
        is_streamed: bool,
    },
    /// Makes an edit in a copy that is all streamed in, and applies the difference as a patch.
    Patch(Edit),
    /// Applies a patch of which one change fits and another does not.
    StalePatch,
    /// Remembers the scene as a document.
    Mark,
    /// Goes back to the mark, and marks what it leaves. So a second one is a redo.
    Undo,
    Reload {
        source: &'static str,
        edit: PrefabEdit,
        is_binary: bool,
    },
    /// Saves a snapshot and resumes from it: in a new host, or as a quickload.
    Snapshot {
        is_binary: bool,
        is_quickload: bool,
    },
    /// Saves, raises the `save_version`, saves the `upgraded` files at the new one, and loads.
    Bump {
        upgraded: Vec<&'static str>,
        is_binary: bool,
    },
}

impl Action {
    /// Whether it uses up the model's next id.
    pub fn names_a_node(&self) -> bool {
        matches!(
            self,
            Self::Edit(Edit::Spawn { .. })
                | Self::Patch(Edit::Spawn { .. })
                | Self::Reload { edit: PrefabEdit::AddFirst(_), .. }
        )
    }
}

/// An action that needs nothing but the scene, so a patch can carry it too.
#[derive(Clone, Debug)]
pub enum Edit {
    Spawn {
        id: Id,
        parent: Option<Id>,
    },
    Despawn(Id),
    Reparent {
        id: Id,
        parent: Option<Id>,
    },
    MoveBefore {
        id: Id,
        sibling: Id,
    },
    /// Every field gets the same value.
    Insert(Id, Kind, Value),
    Remove(Id, Kind),
    Set(Id, Unit, Value),
    /// Sets a snapshot field.
    Heat(Id, u32),
    Instantiate {
        id: Id,
        source: &'static str,
        is_lazy: bool,
    },
    Load(Id),
    Unload(Id),
    Unpack(Id),
    Pin(Id, Part),
    Revert {
        instance: Id,
        id: Id,
        part: Part,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// The file that the game started from.
    Level,
    /// A save of the running scene.
    Itself,
}

#[derive(Clone, Debug)]
pub enum PrefabEdit {
    Set(Id, Unit, Value),
    /// Adds a root before the others.
    AddFirst(Id),
}
