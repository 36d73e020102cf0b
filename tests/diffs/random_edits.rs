//! Seeded random edits of a document, over so few names that two runs of them often meet.

use fastrand::Rng;
use four_scene::serde_json::{Value, json};
use four_scene::{Document, NodeId, Skin};

pub struct Editor {
    pub random: Rng,
    /// The nodes that may be edited, moved, deleted, referred to or given children.
    pub reach: Vec<NodeId>,
    /// The names of the globals that may be edited.
    pub globals: &'static [&'static str],
}

impl Editor {
    /// A document of up to about `size` nodes, and an editor that reaches all of it.
    pub fn with_document(seed: u64, size: usize) -> (Self, Document) {
        let mut document = Document::with_seed(seed);
        let mut random = Rng::with_seed(seed);
        let reach = (0..random.usize(2..=size)).map(|_| document.spawn("")).collect();
        let mut editor = Self { random, reach, globals: &["g", "h"] };
        let document = editor.edited(&document, 3 * size);
        editor.reach = document.nodes().collect();
        (editor, document)
    }

    /// A copy with up to `most` edits. It leaves `reach` as it was.
    pub fn edited(&mut self, document: &Document, most: usize) -> Document {
        let (mut edited, reach) = (document.clone(), self.reach.clone());
        edited.seed_ids(self.random.u64(..));
        for _ in 0..self.random.usize(1..=most) {
            self.reach.retain(|&id| edited.contains(id));
            self.edit(&mut edited);
        }
        self.reach = reach;
        edited
    }

    fn node(&mut self) -> Option<NodeId> {
        self.random.choice(&self.reach).copied()
    }

    fn value(&mut self) -> Value {
        match self.random.u8(..4) {
            0 => json!(self.node().map(|id| json!({"$node": id.to_string()}))),
            1 => json!([self.random.u8(..3), 0]),
            _ => json!(self.random.u8(..)),
        }
    }

    fn edit(&mut self, document: &mut Document) {
        let (Some(id), Some(other)) = (self.node(), self.node()) else { return };
        let name = self.random.choice(["a", "b"]).unwrap();
        // A move under itself is refused.
        match self.random.u8(..24) {
            0..3 => self.reach.push(document.spawn_child(id, name).unwrap()),
            3..6 => _ = document.reparent(id, other),
            6..9 if document.parent(other).is_none_or(|parent| self.reach.contains(&parent)) => {
                _ = document.move_before(id, other)
            }
            9 | 10 if document.descendants(id).count() < 4 => document.despawn(id).unwrap(),
            11 => document.rename(id, self.random.u8(..).to_string()).unwrap(),
            12 => {
                document.transform_mut(id).unwrap().position[self.random.usize(..3)] =
                    self.random.f32()
            }
            13 => document.set_visible(id, self.random.bool()).unwrap(),
            14 => _ = document.remove_component(id, name),
            15 => document
                .set_component_json(id, &format!("{name}@2"), &json!({"x": 0, "y": 0}))
                .unwrap(),
            16 => _ = document.add_skin(Skin::new(name, vec![id, other])).unwrap(),
            17 => {
                let global = *self.random.choice(self.globals).unwrap();
                self.edit_field(document, None, global)
            }
            _ => self.edit_field(document, Some(id), name),
        }
    }

    fn edit_field(&mut self, document: &mut Document, holder: Option<NodeId>, name: &str) {
        let mut payload =
            document.component_json(holder, name).unwrap().unwrap_or(json!({"x": 0, "y": 0}));
        match self.random.choice(["x", "y", "z"]).unwrap() {
            "z" if self.random.bool() => _ = payload.as_object_mut().unwrap().remove("z"),
            field => payload[field] = self.value(),
        }
        document.set_component_json(holder, name, &payload).unwrap();
    }
}
