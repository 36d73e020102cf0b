//! Skins. One that cannot be read is kept among the extras.

use gltf::json::accessor::Type;

use super::accessor::Reference;
use super::document::{charge_reference, reference};
use super::ids::Print;
use super::model::{invalid, keep_rest, name_of};
use super::rigs::{Rigs, title};
use crate::base::id::NodeId;
use crate::codec::json::{Json, set_member};
use crate::import::cost;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::rig::{Entry, Skin};

const MATRICES: &str = "inverseBindMatrices";

impl<'s> Rigs<'_, 's> {
    pub fn skins(&mut self, document: &mut Holder<'_, 's>) -> Vec<(Skin, Print)> {
        let (model, mut skins) = (self.model, Vec::new());
        let mut users = vec![Vec::new(); model.skins.items.len()];
        for (node, target) in model.nodes.items.iter().zip(&self.targets) {
            // The node's own reader reports an index that is wrong.
            let skin = node.get("skin").and_then(|skin| model.skins.find(skin));
            skin.into_iter().for_each(|skin| users[skin].push(target.id));
        }
        for (index, (&source, mut nodes)) in model.skins.items.iter().zip(users).enumerate() {
            // The file's order of nodes is an accident of the export.
            nodes.sort_unstable();
            match document.attempt(|document| self.skin(document, source)) {
                Ok(mut skin) => {
                    self.keep_rest_of_skin(document, source);
                    nodes.iter().for_each(|&node| _ = charge_reference(document, source, node));
                    skin.nodes = nodes;
                    let print = print_of(&skin);
                    skins.push((skin, print));
                }
                Err(Some(flaw)) => {
                    let json = self.kept_skin(document, source, &nodes);
                    document.keep_flawed(source, json, &title::<Skin>(source, index), flaw);
                }
                Err(None) => {}
            }
        }
        skins
    }

    fn skin(&mut self, document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Skin> {
        document.charge(source, cost::ENTRY)?;
        let joints = document.object(source).and_then(|it| document.required(it, "joints"))?;
        let joints = document.list(joints)?.items().map(|joint| {
            let index = self.model.nodes.index(document, joint)?;
            self.refer_to(document, joint, index)
        });
        let mut skin = Skin::new(name_of(source), joints.collect::<Option<Vec<_>>>()?);
        if let Some(accessor) = source.get(MATRICES) {
            let joints = skin.joints.len();
            let reference = Reference::of(document, self.model, accessor)?;
            let floats = self.accessors.floats(document, reference, Type::Mat4, joints as u64)?;
            // There may be more than there are joints.
            let matrices = floats.as_chunks().0;
            let matrices = &matrices[..joints.min(matrices.len())];
            document.charge(accessor, size_of_val(matrices) as u64)?;
            skin.inverse_bind_matrices = matrices.into();
            if let Err(problem) = skin.check() {
                return invalid(document, accessor, problem.message);
            }
        }
        Some(skin)
    }

    fn keep_rest_of_skin(&self, document: &mut Holder<'_, 's>, source: Value<'s>) {
        keep_rest(document, source, &[MATRICES, "joints", "skeleton"]);
        if let Some(root) = source.get("skeleton")
            && let Some(index) = document.optional(root, |it| self.model.nodes.index(it, root))
        {
            let json = reference(document, root, self.targets[index].id);
            document.keep_as(root, json);
        }
    }

    /// The skin as the file has it, with its `users`, and what each index leads to.
    fn kept_skin(
        &mut self,
        document: &mut Holder<'_, 's>,
        source: Value<'s>,
        users: &[NodeId],
    ) -> Json {
        let mut kept = document.plain(source);
        self.accessors.spell_out(document, source, MATRICES, &mut kept);
        if let Some((root, json)) = source.get("skeleton").zip(kept.get_mut("skeleton")) {
            self.link(document, root, json);
        }
        if let Some((joints, Json::Array(items))) = source.get("joints").zip(kept.get_mut("joints"))
        {
            joints.items().zip(items).for_each(|(joint, json)| self.link(document, joint, json));
        }
        if let (Json::Object(members), None) = (&mut kept, source.get("nodes")) {
            let users = users.iter().map(|&user| reference(document, source, user));
            set_member(members, "nodes", Json::Array(users.collect()));
        }
        kept
    }
}

fn print_of(skin: &Skin) -> Print {
    let joints = skin.joints.iter().map(|joint| Print::default().number(joint.to_bits()));
    let matrices = skin.inverse_bind_matrices.iter().map(Some).chain(std::iter::repeat(None));
    let bound =
        joints.zip(matrices).map(|(joint, it)| joint.floats(it.into_iter().flatten().copied()));
    bound.fold(Print::default(), Print::among)
}
