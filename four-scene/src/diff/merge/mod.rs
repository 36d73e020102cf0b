//! Three-way merging.
//!
//! A run settles every conflict for one *favoured* side, so its result is always a whole scene. If
//! there were conflicts, a second run favours the other side, and the markers show how the two differ.

mod hierarchy;
mod links;
mod markers;
mod mixing;
mod namesakes;
mod order;
mod references;
mod run;
mod sides;
mod values;

use std::borrow::Cow;

use foldhash::HashSet;

use crate::base::error::{Diagnostic, Error, Result};
use crate::graph::Document;
use namesakes::Namesakes;
use sides::{Conflict, Side, Sides};

/// The length of git's conflict markers, unless it is told otherwise.
pub(crate) const MARKER_SIZE: usize = 7;

/// What [`Document::merge`] came to: one scene, or the conflicts and a scene for each way to settle
/// them.
#[derive(Clone, Debug)]
pub struct Merge {
    ours: Document,
    /// `None` if it would be the same.
    theirs: Option<Document>,
    conflicts: Vec<Diagnostic>,
}

/// # Merging
impl Document {
    /// Combines the edits that turned `base` into `ours` with those that turned it into `theirs`.
    ///
    /// ```
    /// use four_scene::Document;
    ///
    /// let mut base = Document::new();
    /// let door = base.spawn("door");
    /// let (mut ours, mut theirs) = (base.clone(), base.clone());
    /// ours.rename(door, "gate")?;
    /// theirs.spawn_child(door, "knob")?;
    /// let merged = Document::merge(&base, &ours, &theirs)?.into_document()?;
    /// assert!(merged.find("gate/knob").is_some());
    ///
    /// theirs.rename(door, "hatch")?;
    /// let merge = Document::merge(&base, &ours, &theirs)?;
    /// assert_eq!(merge.conflicts()[0].field(), Some("name"));
    /// assert!(merge.prefer_theirs().find("hatch/knob").is_some());
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the result is beyond the [`Limits`](crate::Limits) of `ours`. A conflict is no error here.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Result<Merge> {
        let confused =
            Namesakes::confused(&base.graph.tree, [&ours.graph.tree, &theirs.graph.tree]);
        let favouring = |side| {
            let mut documents = Sides::new(side, base, ours, theirs).map(Cow::Borrowed);
            for namesakes in &confused {
                namesakes.revert(&base.graph.tree, &mut documents.other.to_mut().graph);
            }
            let graphs = documents.as_ref().map(|document| &document.graph);
            let (graph, mut conflicts) = run::merge(graphs, &ours.graph)?;
            conflicts.extend(confused.iter().map(Namesakes::conflict));
            Ok::<_, Error>((Self { graph, warnings: Vec::new() }, conflicts))
        };
        let (for_ours, mut conflicts) = favouring(Side::Ours)?;
        let for_theirs = (!conflicts.is_empty()).then(|| favouring(Side::Theirs)).transpose()?;
        let (for_theirs, more) = for_theirs.unzip();
        conflicts.extend(more.into_iter().flatten());
        let mut seen = HashSet::default();
        let graphs = [&ours.graph, &theirs.graph, &base.graph];
        let distinct = conflicts.iter().filter(|&conflict| seen.insert(conflict));
        let conflicts = distinct.map(|conflict: &Conflict| conflict.diagnostic(graphs)).collect();
        Ok(Merge { ours: for_ours, theirs: for_theirs, conflicts })
    }
}

impl Merge {
    /// Where the two sides disagree. A clean merge has none.
    pub fn conflicts(&self) -> &[Diagnostic] {
        &self.conflicts
    }

    /// The result of a clean merge.
    ///
    /// # Errors
    ///
    /// With the conflicts, if there are any.
    pub fn into_document(self) -> Result<Document> {
        Error::check(self.conflicts).map(|()| self.ours)
    }

    /// The result with every conflict settled our way. Their other edits are in it.
    pub fn prefer_ours(self) -> Document {
        self.ours
    }

    /// The result with every conflict settled their way. Our other edits are in it.
    pub fn prefer_theirs(self) -> Document {
        self.theirs.unwrap_or(self.ours)
    }

    /// The result in the text format, with git's markers around each conflict.
    ///
    /// # Errors
    ///
    /// As [`Document::to_json`].
    pub fn to_json(&self) -> Result<String> {
        self.to_marked_json(MARKER_SIZE)
    }

    pub(crate) fn to_marked_json(&self, marker_size: usize) -> Result<String> {
        match &self.theirs {
            Some(theirs) => markers::mark(&self.ours, theirs, marker_size),
            None => self.ours.to_json(),
        }
    }
}
