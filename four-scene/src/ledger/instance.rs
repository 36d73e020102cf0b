//! One prefab instance: its link, and what it has been expanded from if it is loaded.

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::base::error::Place;
use crate::codec::json::Json;
use crate::codec::wire::Problem;
use crate::model::Template;
use crate::model::link::{ComponentKey, Link, MemberOverride};
use crate::model::node::{INSTANCE, Node};

#[derive(Clone)]
pub(crate) struct Instance {
    /// For a loaded instance, this has what is pinned. Its members have the other edits.
    link: Arc<Link>,
    state: State,
    /// How many unknown keys come before the link in its node.
    place: usize,
}

#[derive(Clone)]
enum State {
    /// With the link as its file has it, which is written back as long as nothing changes it.
    Placeholder(Option<Arc<Json>>),
    Loaded(Expansion),
}

#[derive(Clone)]
pub(crate) struct Expansion {
    pub template: Arc<Template>,
    /// The overrides of components that are only being kept, each after its member.
    pub unapplied: HashSet<(SmolStr, ComponentKey)>,
}

impl Instance {
    pub fn placeholder(link: Link) -> Self {
        Self { link: link.into(), state: State::Placeholder(None), place: usize::MAX }
    }

    pub fn loaded(link: Link, mut expansion: Expansion) -> Self {
        expansion.unapplied.retain(|(member, key)| link.component(member, key).is_some());
        Self { state: State::Loaded(expansion), ..Self::placeholder(link) }
    }

    /// A placeholder for a link as a file has it.
    pub fn parse(json: Json) -> Result<Self, Problem> {
        let link = Link::parse(&json)?;
        Ok(Self { state: State::Placeholder(Some(json.into())), ..Self::placeholder(link) })
    }

    /// Takes the link out of a node that has just been read.
    pub fn take_from(node: &mut Node) -> Option<Result<Self, Problem>> {
        let place = node.details().unknown_keys.iter().position(|(key, _)| key == INSTANCE)?;
        let (_, json) = node.edit_details(|details| details.unknown_keys.remove(place));
        let instance = Self::parse(json).map_err(|it| it.within(&[Place::Key(INSTANCE)]));
        Some(instance.map(|instance| Self { place, ..instance }))
    }

    /// Gives a node that is about to be written this instance's link, spelled as `link`.
    pub fn put_into(&self, node: &mut Node, link: Json) {
        let keys = &mut node.details_mut().unknown_keys;
        keys.retain(|(key, _)| key != INSTANCE);
        keys.insert(self.place.min(keys.len()), (INSTANCE.into(), link));
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    pub fn into_link(self) -> Link {
        Arc::unwrap_or_clone(self.link)
    }

    pub fn link_json(&self) -> Json {
        match &self.state {
            State::Placeholder(Some(written)) => Json::clone(written),
            _ => self.link.to_json(),
        }
    }

    pub fn expansion(&self) -> Option<&Expansion> {
        match &self.state {
            State::Loaded(expansion) => Some(expansion),
            State::Placeholder(_) => None,
        }
    }

    /// Turns a placeholder into a loaded instance, unless `expand` gives `None`. That may update the link.
    pub fn expanded_by(mut self, expand: impl FnOnce(&mut Link) -> Option<Expansion>) -> Self {
        self.state =
            expand(Arc::make_mut(&mut self.link)).map_or(State::Placeholder(None), State::Loaded);
        self
    }

    /// This instance with another link to the same prefab.
    pub fn with_link(&self, link: Link) -> Self {
        let instance = match self.expansion() {
            Some(expansion) => Self::loaded(link, expansion.clone()),
            None => Self::placeholder(link),
        };
        Self { place: self.place, ..instance }
    }

    /// This instance with its link edited as JSON, in a way that leaves it well-formed.
    pub fn with_edited_json(&self, edit: impl FnOnce(&mut Json)) -> Self {
        let mut json = self.link_json();
        edit(&mut json);
        let edited = Self::parse(json).expect("the edit keeps the link's form");
        match self.state {
            State::Placeholder(_) => Self { place: self.place, ..edited },
            State::Loaded(_) => self.with_link(edited.into_link()),
        }
    }

    /// Takes over what a copy with a [narrowed](Template::narrowed) template says of its members.
    pub(super) fn take_overrides_of(&mut self, narrowed: &Self) {
        let (State::Loaded(ours), Some(theirs)) = (&mut self.state, narrowed.expansion()) else {
            return;
        };
        let overrides = &mut Arc::make_mut(&mut self.link).overrides;
        for member in theirs.template.members.iter().map(|member| &member.spelled) {
            let MemberOverride { components, .. } = overrides.remove(member).unwrap_or_default();
            components
                .into_keys()
                .for_each(|key| _ = ours.unapplied.remove(&(member.clone(), key)));
            let edits = narrowed.link.overrides.get(member).cloned().unwrap_or_default();
            overrides.extend((!edits.is_empty()).then(|| (member.clone(), edits)));
        }
        ours.unapplied.extend(theirs.unapplied.iter().cloned());
    }

    pub(super) fn take_place_of(&mut self, former: &Self) {
        self.place = former.place;
    }
}
