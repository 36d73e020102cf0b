//! The reference model: what each action does, in plain values. It uses nothing of the library.

mod copies;
mod node;
mod overrides;
mod read;
mod streaming;
mod tree;
mod values;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use node::{Link, Node};
pub use streaming::EAGER;
pub use tree::{Outcome, Refused, Tree};
pub use values::{Id, Kind, Part, Unit, Value, Values, blank};

use crate::model::actions::{Action, Edit, Origin, PrefabEdit};
use crate::model::files::{self, LEVEL};
use copies::Minted;
use tree::{Prefabs, require};

#[derive(Clone)]
pub struct Model {
    pub scene: Tree,
    /// The project's files, as the present build reads them. Each needs only those before it.
    pub files: Vec<(&'static str, Tree)>,
    /// The file that an undo returns to.
    pub mark: Option<Tree>,
    /// How many ids have been handed out.
    pub id_count: usize,
    /// The ids that a reference has dangled at. A file finds a later node with one, but an `Entity` is dead.
    pub dangled: BTreeSet<Id>,
    /// Whether a reference is an `Entity`, which dies with its target.
    has_entities: bool,
}

/// What a step that succeeds has to say.
#[derive(Default)]
pub struct Effects {
    pub minted: Minted,
    /// A reload has met a node or a component that the game removed.
    pub has_conflict: bool,
}

impl Model {
    pub fn new(has_entities: bool) -> Self {
        let files =
            files::all().iter().map(|(source, nodes)| (*source, read::tree(nodes))).collect();
        let mut model = Self {
            scene: Tree::default(),
            files,
            mark: None,
            id_count: 0,
            dangled: BTreeSet::new(),
            has_entities,
        };
        model.scene.prefabs = model.prefabs();
        model.scene = model.level();
        model
    }

    pub fn next_id(&self) -> Id {
        format!("n{}", self.id_count)
    }

    /// The model after an action. This one stays as it is, for the steps that fail.
    pub fn after(&self, action: &Action) -> Outcome<(Self, Effects)> {
        let (mut next, mut effects) = (self.clone(), Effects::default());
        next.id_count += usize::from(action.names_a_node());
        next.apply(action, &mut effects)?;
        for node in &next.scene.nodes {
            if let Some(Value::Node(id)) = node.values.get(&Unit::Target)
                && !(next.scene.has(id) || next.scene.is_in_placeholder(id))
            {
                next.dangled.insert(id.clone());
            }
        }
        Ok((next, effects))
    }

    fn apply(&mut self, action: &Action, effects: &mut Effects) -> Outcome {
        let mut count = self.id_count;
        let mint = || {
            count += 1;
            format!("n{}", count - 1)
        };
        match action {
            Action::Edit(edit) => {
                let before = self.scene.clone();
                self.scene.edit(edit)?;
                if self.has_entities && matches!(edit, Edit::Despawn(_)) {
                    self.kill_references(&before);
                }
            }
            Action::Duplicate(id) => effects.minted = self.scene.duplicate(id, mint)?,
            Action::Append { parent, origin, is_streamed } => {
                let other = self.incoming(*origin, *is_streamed).0;
                effects.minted = self.scene.append(parent.as_deref(), &other, mint)?;
            }
            Action::Patch(edit) => {
                let mut copy = self.incoming(Origin::Itself, true).0;
                copy.edit(edit)?;
                self.scene.patch_to(&copy.file())?;
            }
            Action::StalePatch => return Err(Refused),
            Action::Mark => self.mark = Some(self.scene.file()),
            Action::Undo => {
                let target = self.mark.replace(self.scene.file()).ok_or(Refused)?;
                self.scene.patch_to(&target)?;
            }
            Action::Reload { source, edit, .. } => {
                let (_, file) = self.files.iter_mut().find(|(it, _)| it == source).unwrap();
                match edit {
                    PrefabEdit::Set(id, unit, value) => {
                        file.get_mut(id)?.values.insert(*unit, value.clone());
                    }
                    PrefabEdit::AddFirst(id) => file.nodes.insert(0, spawned(id, None)),
                }
                effects.has_conflict = self.scene.reload(self.prefabs());
            }
            Action::Snapshot { .. } => {
                // It resumes just as it was, except that its overrides now come from a file.
                let was = self.scene.clone();
                let pinned = was.file().opened(&|id, _| was.is_loaded(id)).expect("a save loads");
                for node in &mut self.scene.nodes {
                    node.link.clone_from(&pinned.get(&node.id).expect("a save is whole").link);
                }
            }
            Action::Bump { .. } => {
                let mut file = self.scene.file();
                let files = self.files.iter_mut().map(|(_, file)| file).chain([&mut file]);
                files.flat_map(|file| &mut file.nodes).for_each(Node::migrate);
                file.prefabs = self.prefabs();
                (self.scene, self.mark) = (file.opened(EAGER).expect("a save loads"), None);
            }
        }
        self.id_count = count;
        Ok(())
    }

    /// A freshly loaded scene, with the placeholders that were tried if it `is_streamed`.
    pub fn incoming(&self, origin: Origin, is_streamed: bool) -> (Tree, Vec<(Id, bool)>) {
        let mut tree = match origin {
            Origin::Level => self.level(),
            Origin::Itself => self.scene.file().opened(EAGER).expect("a save loads"),
        };
        let tried = if is_streamed { tree.stream_in() } else { Vec::new() };
        (tree, tried)
    }

    fn level(&self) -> Tree {
        let (_, file) = self.files.iter().find(|(source, _)| *source == LEVEL).unwrap();
        Tree { prefabs: self.scene.prefabs.clone(), ..file.clone() }.opened(EAGER).unwrap()
    }

    /// The members of a prefab's own eager instances count as that prefab's.
    fn prefabs(&self) -> Prefabs {
        let mut prefabs = Prefabs::default();
        for (source, file) in &self.files {
            let tree = Tree { prefabs: prefabs.clone(), ..file.clone() }.opened(EAGER).unwrap();
            let member = |id: &Id| {
                let node = tree.get(id).unwrap().clone();
                Node { link: node.link.filter(|link| link.is_lazy), ..node }
            };
            let members = tree.below(None).iter().map(member).collect();
            Rc::make_mut(&mut prefabs).insert(source.to_string(), members);
        }
        prefabs
    }

    fn kill_references(&mut self, before: &Tree) {
        let gone = before.ids_where(|id| !self.scene.has(id));
        for value in self.scene.nodes.iter_mut().flat_map(|node| node.values.values_mut()) {
            if matches!(value, Value::Node(target) if gone.contains(target)) {
                *value = Value::Dead;
            }
        }
    }
}

fn spawned(id: &str, parent: Option<Id>) -> Node {
    Node { id: id.into(), parent, values: blank(id), ..Node::default() }
}

impl Tree {
    fn edit(&mut self, edit: &Edit) -> Outcome {
        match edit {
            Edit::Spawn { id, parent } => {
                require(parent.as_ref().is_none_or(|parent| self.has(parent)))?;
                self.nodes.push(spawned(id, parent.clone()));
            }
            Edit::Despawn(id) => self.despawn(id)?,
            Edit::Reparent { id, parent } => self.place(id, parent.as_deref(), None)?,
            Edit::MoveBefore { id, sibling } => {
                let parent = self.get(sibling)?.parent.clone();
                if id != sibling {
                    self.place(id, parent.as_deref(), Some(sibling))?;
                }
            }
            Edit::Insert(id, kind, value) => {
                let node = self.get_mut(id)?;
                node.values.extend(kind.units().iter().map(|&unit| (unit, value.clone())));
                node.heat *= u32::from(*kind != Kind::Light);
            }
            Edit::Remove(id, kind) => {
                let node = self.get_mut(id)?;
                require(kind.is_in(&node.values))?;
                node.values.retain(|unit, _| unit.kind() != Some(*kind));
                node.heat *= u32::from(*kind != Kind::Light);
            }
            Edit::Set(id, unit, value) => {
                *self.get_mut(id)?.values.get_mut(unit).ok_or(Refused)? = value.clone();
            }
            Edit::Heat(id, heat) => {
                let node = self.get_mut(id)?;
                require(Kind::Light.is_in(&node.values))?;
                node.heat = *heat;
            }
            Edit::Instantiate { id, source, is_lazy } => {
                let link =
                    Link { source: source.to_string(), is_lazy: *is_lazy, ..Link::default() };
                require(self.get_mut(id)?.link.replace(link).is_none())?;
                if !is_lazy {
                    self.load(id, EAGER)?;
                }
            }
            Edit::Load(id) => self.load(id, EAGER)?,
            Edit::Unload(id) => self.unload(id)?,
            Edit::Unpack(id) => {
                require(self.is_loaded(id))?;
                self.get_mut(id)?.link = None;
            }
            Edit::Pin(id, part) => self.pin(id, *part)?,
            Edit::Revert { instance, id, part } => self.revert(instance, id, *part)?,
        }
        Ok(())
    }
}
