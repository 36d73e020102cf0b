//! Turning a step's numbers into an action on the nodes that are there.

use crate::model::actions::{Action, Edit, Origin, PrefabEdit};
use crate::model::files::PREFABS;
use crate::model::reference::{Id, Kind, Model, Part, Tree, Unit, Value};
use crate::model::steps::{OPERATIONS, Operation, Step};

/// Larger scenes are slower, and show nothing new.
const MOST_NODES_TO_COPY: usize = 45;

/// `None` if the step has nothing to act on.
pub fn action(step: &Step, model: &Model) -> Option<Action> {
    Picker { picks: step.picks.to_vec(), model, tree: &model.scene }.action(step.operation)
}

struct Picker<'p> {
    picks: Vec<u8>,
    model: &'p Model,
    tree: &'p Tree,
}

impl Picker<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.picks.rotate_left(1);
        usize::from(self.picks[0]) % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn among<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.below(choices.len())].clone())
    }

    /// Ranks the ids by a hash, so that the choice stands when shrinking takes other nodes away.
    fn among_ids(&mut self, ids: Vec<Id>) -> Id {
        let salt = self.below(256).to_string();
        let rank = |id: &Id| {
            fastrand::Rng::with_seed(crc32fast::hash((salt.clone() + id).as_bytes()).into()).u32(..)
        };
        ids.into_iter().min_by_key(rank).unwrap_or("nobody".into())
    }

    /// Mostly a node that `suits`. Now and then any other, or an id that no node has.
    fn node(&mut self, suits: impl Fn(&Tree, &str) -> bool) -> Id {
        let tree = self.tree;
        let choices = match self.below(16) {
            0 => Vec::new(),
            1 => tree.below(None),
            _ => tree.ids_where(|id| suits(tree, id)),
        };
        self.among_ids(choices)
    }

    fn any_node(&mut self) -> Id {
        self.node(|_, _| true)
    }

    fn parent(&mut self) -> Option<Id> {
        (!self.one_in(4)).then(|| self.any_node())
    }

    fn holder_of(&mut self, unit: Unit) -> Id {
        self.node(|tree, id| tree.get(id).unwrap().values.contains_key(&unit))
    }

    /// Few values, so that an edit often equals the prefab. A speed never does: a migration moves it,
    /// and nothing would show where a pin at the prefab's value went.
    fn value(&mut self, unit: Unit) -> Value {
        match unit {
            Unit::Name => Value::Text(self.among(&["seat", "this", "that"]).unwrap().into()),
            Unit::Target => {
                let mut all = self.tree.clone();
                all.stream_in();
                Value::Node(self.among_ids(all.below(None)))
            }
            _ => Value::Number(self.below(4) as u32),
        }
    }

    fn action(&mut self, operation: Operation) -> Option<Action> {
        let has_room = self.tree.nodes.len() <= MOST_NODES_TO_COPY;
        Some(match operation {
            Operation::Duplicate | Operation::Append if !has_room => return None,
            Operation::Duplicate => Action::Duplicate(self.any_node()),
            Operation::Append => Action::Append {
                parent: if self.one_in(2) { None } else { Some(self.any_node()) },
                origin: self.among(&[Origin::Level, Origin::Itself])?,
                is_streamed: self.one_in(2),
            },
            Operation::Patch if self.one_in(8) => Action::StalePatch,
            Operation::Patch => {
                let edits = OPERATIONS.iter().filter(|it| it.0 < Operation::Duplicate);
                let (operation, _) = *self.among(&edits.collect::<Vec<_>>())?;
                let (tree, _) = &self.model.incoming(Origin::Itself, true);
                let picks = self.picks.clone();
                Action::Patch(Picker { picks, model: self.model, tree }.edit(operation)?)
            }
            Operation::Mark => Action::Mark,
            Operation::Undo => self.model.mark.as_ref().map(|_| Action::Undo)?,
            Operation::Reload => self.reload()?,
            Operation::Snapshot => {
                Action::Snapshot { is_binary: self.one_in(2), is_quickload: self.one_in(2) }
            }
            Operation::Bump => Action::Bump {
                upgraded: PREFABS.into_iter().filter(|_| self.one_in(2)).collect(),
                is_binary: self.one_in(2),
            },
            _ => Action::Edit(self.edit(operation)?),
        })
    }

    fn edit(&mut self, operation: Operation) -> Option<Edit> {
        use Unit::*;
        Some(match operation {
            Operation::Spawn => Edit::Spawn { id: self.model.next_id(), parent: self.parent() },
            Operation::Despawn => Edit::Despawn(self.any_node()),
            Operation::Reparent => Edit::Reparent { id: self.any_node(), parent: self.parent() },
            Operation::Leave => {
                let id = self.member_with(Part::Node);
                let parent = self.node(|_, other| id.split('/').next() != other.split('/').next());
                Edit::Reparent { id, parent: Some(parent) }
            }
            Operation::Return => {
                let id = self.node(|tree, id| id.contains('/') && tree.instance_of(id).is_none());
                let parent = self.node(|_, other| id.split('/').next() == other.split('/').next());
                Edit::Reparent { id, parent: Some(parent) }
            }
            Operation::MoveBefore => {
                let id = self.any_node();
                let sibling = self.node(|_, other| id.split('/').next() == other.split('/').next());
                Edit::MoveBefore { id, sibling }
            }
            Operation::Insert => {
                let kind = self.among(&Kind::ALL)?;
                Edit::Insert(self.any_node(), kind, self.value(kind.units()[0]))
            }
            Operation::Remove => {
                let kind = self.among(&Kind::ALL)?;
                Edit::Remove(self.holder_of(kind.units()[0]), kind)
            }
            Operation::Set => {
                let unit =
                    self.among(&[Name, Position, Hue, Watts, Rating, WalkSpeed, SwimSpeed])?;
                Edit::Set(self.holder_of(unit), unit, self.value(unit))
            }
            Operation::Refer => Edit::Set(self.holder_of(Target), Target, self.value(Target)),
            Operation::Heat => Edit::Heat(self.holder_of(Watts), 1 + self.below(9) as u32),
            Operation::Instantiate => Edit::Instantiate {
                id: self.node(|tree, id| tree.link(id).is_err()),
                source: if self.one_in(12) { "missing" } else { self.among(&PREFABS)? },
                is_lazy: self.one_in(2),
            },
            Operation::Load => Edit::Load(self.node(Tree::is_placeholder)),
            Operation::Unload => Edit::Unload(self.node(Tree::is_loaded)),
            Operation::Unpack => Edit::Unpack(self.node(Tree::is_loaded)),
            Operation::Pin => {
                let part = self.part();
                Edit::Pin(self.member_with(part), part)
            }
            Operation::Revert => self.revert(),
            _ => unreachable!("{operation:?} is no edit"),
        })
    }

    fn member_with(&mut self, part: Part) -> Id {
        self.node(|tree, id| {
            let values = &tree.get(id).unwrap().values;
            tree.instance_of(id).is_some() && part.units().iter().all(|it| values.contains_key(it))
        })
    }

    fn part(&mut self) -> Part {
        use Unit::*;
        let units = [Name, Position, Hue, Watts, Target, Rating].map(Part::Unit);
        self.among(&[&units[..], &Kind::ALL.map(Part::Component), &[Part::Node]].concat()).unwrap()
    }

    fn revert(&mut self) -> Edit {
        let instance = self.node(|tree, id| tree.is_loaded(id) && !tree.overrides(id).is_empty());
        let is_listed = self.tree.is_loaded(&instance) && !self.one_in(7);
        let listed = if is_listed { self.tree.overrides(&instance) } else { Vec::new() };
        let (id, part) =
            self.among(&listed).unwrap_or_else(|| (self.member_with(Part::Node), self.part()));
        Edit::Revert { instance, id, part }
    }

    fn reload(&mut self) -> Option<Action> {
        let source = self.among(&PREFABS)?;
        let (_, file) = self.model.files.iter().find(|(it, _)| *it == source)?;
        let node = self.among(&file.nodes)?;
        let unit = *self.among(&node.values.keys().collect::<Vec<_>>())?;
        let value = match unit {
            Unit::Target => Value::Node(self.among(&file.nodes)?.id),
            Unit::WalkSpeed | Unit::SwimSpeed => Value::Number(200 + self.below(256) as u32),
            _ => self.value(unit),
        };
        let edit = match self.one_in(6) {
            true => PrefabEdit::AddFirst(format!("p{}", self.model.id_count)),
            false => PrefabEdit::Set(node.id, unit, value),
        };
        Some(Action::Reload { source, edit, is_binary: self.one_in(2) })
    }
}
