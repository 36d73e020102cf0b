//! Three-way merging.
//!
//! A run settles every conflict for one *favoured* side, so its result is always a whole scene. If
//! there were conflicts, a second run favours the other side, and the markers show how the two differ.

#[cfg(feature = "cli")]
mod ancestor;
mod arrangement;
mod comments;
mod departures;
mod disputes;
mod hierarchy;
mod links;
mod markers;
mod mixing;
mod moved_files;
mod namesakes;
mod overlaps;
mod prefabs;
mod references;
mod removals;
mod run;
mod sides;
mod survey;
mod validation;
mod values;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use crate::base::error::{Diagnostic, Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::format::{LoadOptions, Registry};
use crate::graph::{Document, Graph, Storage};
use crate::model::comments::Comments;
use crate::model::node::Node;
use disputes::Dispute;
pub(crate) use markers::Markers;
pub(crate) use moved_files::SceneMove;
use prefabs::Prefabs;
pub(crate) use sides::Side;
use sides::Sides;
use survey::Survey;
use validation::Validator;

/// What [`Document::merge`] came to: one scene, or the conflicts and a scene for each way to settle
/// them.
#[derive(Clone, Debug)]
pub struct Merge {
    ours: Document,
    /// `None` if it would be the same.
    theirs: Option<Alternative>,
    /// Those of either result. They are kept apart, since markers go in first.
    comments: Arc<Comments>,
    conflicts: Vec<Diagnostic>,
}

/// The result with the conflicts settled their way, at the cost of what differs from ours.
#[derive(Clone, Debug)]
struct Alternative {
    /// A node that is just as in our result has only its id here.
    document: Document,
    /// The other nodes.
    own: HashSet<NodeId>,
}

/// # Merging
impl Document {
    /// Combines the edits that turned `base` into `ours` with those that turned it into `theirs`.
    ///
    /// It needs no types and no prefabs, but uses the linked types and the prefabs that `ours` may read.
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
    /// If the result is beyond the [`Limits`](crate::Limits) of `ours`, or the linked types clash. A
    /// conflict is no error here.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Result<Merge> {
        Self::merge_with(base, ours, theirs, &LoadOptions::new())
    }

    /// As [`merge`](Self::merge), with the registry, the context and the way to prefabs that `options` have.
    ///
    /// # Errors
    ///
    /// As [`merge`](Self::merge).
    pub fn merge_with(
        base: &Self,
        ours: &Self,
        theirs: &Self,
        options: &LoadOptions,
    ) -> Result<Merge> {
        let versions = [base, ours, theirs];
        Self::merge_moved(versions, SceneMove::seen_in(versions).as_ref(), options)
    }

    /// As [`Self::merge_with`], for the base, ours and theirs, of which one side may have moved the file.
    pub(crate) fn merge_moved(
        [base, ours, theirs]: [&Self; 3],
        scene_move: Option<&SceneMove>,
        options: &LoadOptions,
    ) -> Result<Merge> {
        let registry = Registry::given_or_linked(&options.registry)?;
        let mut prefabs = Prefabs::of(&ours.graph, options);
        let mut versions = Sides::new(Side::Ours, base, ours, theirs).map(Cow::Borrowed);
        let mut disputes = moved_files::follow(&mut versions, scene_move, &mut prefabs);
        let graphs = versions.as_ref().map(|document| &document.graph);
        let survey = Survey::of(graphs, &mut prefabs);
        disputes.extend(Dispute::find(graphs, &survey));

        let mut validator = Validator::new(&registry.types, graphs, options);
        let mut favouring = |side, validator: &mut Validator<'_>, is_stub: run::IsStub<'_>| {
            let graphs = graphs.favouring(side);
            let conceded = (!disputes.is_empty()).then(|| {
                let mut other = graphs.other.without_columns();
                disputes.iter().for_each(|it| it.concede(side.opposite(), graphs.base, &mut other));
                other
            });
            let graphs = Sides { other: conceded.as_ref().unwrap_or(graphs.other), ..graphs };
            let own_survey = conceded.as_ref().map(|_| Survey::of(graphs, &mut prefabs));
            run::merge(graphs, own_survey.as_ref().unwrap_or(&survey), validator, is_stub)
        };
        let for_ours = favouring(Side::Ours, &mut validator, None)?;
        let mut conflicts = for_ours.conflicts.clone();
        let mut for_theirs = None;
        if !(conflicts.is_empty() && disputes.is_empty()) {
            let tree = &for_ours.graph.tree;
            let is_stub = |node: &Node, parent, is_untouched: bool| {
                let is_untouched =
                    is_untouched && disputes.is_empty() && !for_ours.edited.contains(&node.id);
                let slot = tree.slot(node.id).filter(|&slot| tree.parent_id(slot) == parent);
                slot.is_some_and(|slot| is_untouched || tree.node(slot).says_the_same(node))
            };
            let again = || {
                run::merge_values_again(
                    graphs.favouring(Side::Theirs),
                    &survey,
                    &mut validator,
                    &for_ours,
                )
            };
            let outcome = match disputes.is_empty().then(again).transpose()?.flatten() {
                Some(outcome) => outcome,
                None => favouring(Side::Theirs, &mut validator, Some(&is_stub))?,
            };
            conflicts
                .extend(disputes.iter().map(|it| it.conflict.clone()).chain(outcome.conflicts));
            for_theirs =
                Some(Alternative { document: Document::of(outcome.graph), own: outcome.whole });
        }
        let mut seen = HashSet::default();
        let distinct = conflicts.iter().filter(|&conflict| seen.insert(conflict));
        let known_by = [graphs.favoured, graphs.other, graphs.base];
        Ok(Merge {
            conflicts: distinct.map(|conflict| conflict.diagnostic(known_by)).collect(),
            comments: comments::merge(graphs.map(|graph| &*graph.ledger.sections.comments)).into(),
            ours: Document::of(for_ours.graph),
            theirs: for_theirs,
        })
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
        Error::check(self.conflicts.clone()).map(|()| self.prefer_ours())
    }

    /// The result with every conflict settled our way. Their other edits are in it.
    pub fn prefer_ours(mut self) -> Document {
        self.ours.graph.ledger.sections.comments = self.comments;
        self.ours
    }

    /// The result with every conflict settled their way. Our other edits are in it.
    pub fn prefer_theirs(mut self) -> Document {
        let Some(Alternative { mut document, own }) = self.theirs.take() else {
            return self.prefer_ours();
        };
        let (Graph { tree, ledger, .. }, ours) = (&mut document.graph, &mut self.ours.graph.tree);
        for slot in Vec::from_iter(tree.subtree(Slot::SCENE).skip(1)) {
            let id = tree.node(slot).id;
            if let Some(whole) = ours.slot(id).filter(|_| !own.contains(&id)) {
                std::mem::swap(tree.node_mut(slot), ours.node_mut(whole));
            }
        }
        ledger.sections.comments = self.comments;
        document
    }

    /// The result in the text format, with git's markers around each conflict.
    ///
    /// # Errors
    ///
    /// As [`Document::to_json`].
    pub fn to_json(&self) -> Result<String> {
        self.to_marked_json(Markers::default())
    }

    pub(crate) fn to_marked_json(&self, markers: Markers<'_>) -> Result<String> {
        let text = match &self.theirs {
            Some(theirs) => markers.between(&self.ours, theirs)?,
            None => self.ours.to_json()?,
        };
        Ok(comments::put_into(text, &self.comments, self.ours.graph.ledger.limits.nesting))
    }
}
