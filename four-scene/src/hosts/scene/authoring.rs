//! What an editor does with selections and instances.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::Scene;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::NodeId;
use crate::edit::FieldEditor;
use crate::edit::authoring::{
    Selection, confine_rigs, home_with, note_folder, relink, replace_with_instance, take_in_folder,
};
use crate::format::{Findings, SaveOptions};
use crate::graph::{Document, Graph, Storage, Typed};
use crate::io::PrefabFile;
use crate::model::node::Node;

/// # Authoring
///
/// Each of these is one step for a [recording](Self::start_recording) to undo. In a world, call them
/// within its `edit`.
impl Scene {
    /// A document of these nodes and all that is below them, for [`paste`](Self::paste). Its text can go
    /// on the system's clipboard.
    ///
    /// It has their comments, skins and clips, and the embedded assets that they name. An instance stays
    /// one, and a member that is copied without its instance becomes an ordinary node.
    ///
    /// ```
    /// # use four_scene::Scene;
    /// let (mut cave, mut town) = (Scene::new(), Scene::new());
    /// let nodes = [cave.spawn("torch"), cave.spawn("chest")];
    ///
    /// let pasted = town.paste(None, &cave.copy(&nodes)?)?;
    /// assert_eq!(town.name(pasted[1]), Some("chest"));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no nodes, one is not in the scene, or a component cannot be saved.
    pub fn copy(&self, nodes: &[NodeId]) -> Result<Document> {
        let mut copied = Selection::of(&self.graph, nodes)?.to_document(&self.options)?;
        note_folder(&mut copied.graph);
        Ok(copied)
    }

    /// Adds the nodes of a document under `parent`, or with `None` among the roots, and returns its roots.
    ///
    /// As with [`append`](Self::append), a node gets a new id only if its own is taken. So the references
    /// to a node that has been cut hold again, unless it was a member. One that leads out of the document stays as it is, with a
    /// warning if this scene has no such node.
    ///
    /// # Errors
    ///
    /// As [`from_document`](Self::from_document) and [`append`](Self::append). Nothing has changed then.
    pub fn paste(
        &mut self,
        parent: impl Into<Option<NodeId>>,
        nodes: &Document,
    ) -> Result<Vec<NodeId>> {
        let (mut nodes, mut options) =
            (nodes.clone(), self.current_options().within(&self.graph.ledger.home));
        take_in_folder(&mut nodes.graph, &self.graph.ledger.home);
        nodes.graph.ledger.home.join(&self.graph.ledger.home);
        (options.folder, options.is_strict) = (None, false);
        let mut loaded = Self::from_document_with(&nodes, &options)?;
        let is_dangling = |it: &Diagnostic| it.kind() == DiagnosticKind::DanglingReference;
        loaded.warnings.retain(|warning| !is_dangling(warning));
        let roots = Vec::from_iter(loaded.roots());
        let ids = self.append(parent, loaded)?;
        let pasted = HashSet::from_iter(ids.values().copied());
        self.warn_of_dangling(|id| pasted.contains(&id), |_| true);
        Ok(roots.iter().map(|root| ids[root]).collect())
    }

    /// Saves sibling nodes as a new prefab at `source`, puts an instance of it in their place, and returns
    /// that. Nothing moves: the instance is at its parent's origin, and the members keep their transforms.
    ///
    /// Every reference to one of the nodes then leads to its member. One that leads out of them dangles in
    /// the prefab, with a warning, and is an override of this instance. The members are new nodes, so their
    /// transient fields start afresh. Undoing leaves the prefab's file.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, Scene};
    /// # let folder = tempfile::tempdir()?;
    /// let mut street = Scene::new();
    /// street.set_load_options(LoadOptions::new().folder(folder.path()));
    /// let post = street.spawn("post");
    /// street.spawn_child(post, "bulb")?;
    ///
    /// let lamp = street.make_prefab(&[post], "props/lamp.scene.json")?;
    /// assert_eq!(street.instance_of(street.find("lamp/post/bulb").unwrap()), Some(lamp));
    /// # Ok::<(), four_scene::BoxError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the nodes have different parents or one is a member, the prefab exists already or cannot be
    /// written, or the scene cannot be saved. Nothing has changed then.
    pub fn make_prefab(&mut self, nodes: &[NodeId], source: &str) -> Result<NodeId> {
        self.naming(source, |scene| {
            let name = source.rsplit(['/', '\\']).next().and_then(|it| it.split('.').next());
            let name = name.unwrap_or_default();
            let id = scene.graph.mint_id(nodes.first().copied(), name);
            let (home, options) = (scene.graph.ledger.home.clone(), scene.current_options());
            let (file, selection) =
                (PrefabFile::new(source, &home, &options), Selection::of(&scene.graph, nodes)?);

            let (before, mut prefab) =
                (scene.own_document()?, selection.to_document(&options)?.graph);
            let mut after = before.clone();
            confine_rigs(&selection, &mut prefab, &mut after.graph);
            replace_with_instance(&mut after.graph, &selection, Node::new(id, name), source)?;
            let scope = after.graph.ledger.scope(id);
            let successors =
                selection.former_members().map(|it| (it.clone(), scope.spell(&it))).collect();
            let relocated = file.relocation()?;
            prefab.rewrite_sources(&relocated);
            prefab.move_path_keys(&relocated);
            file.write(None, &file.encode(&prefab, None)?)?;
            let patch = before.diff(&after);
            scene.apply_patch(&patch).inspect_err(|_| file.discard())?;
            scene.redirect_members(&successors).map(|()| id).or_else(|error| {
                file.discard();
                scene.apply_patch(&patch.inverse()).and(Err(error))
            })
        })
    }

    /// Points an instance at another prefab, and keeps its overrides, its added nodes and the references to
    /// its members.
    ///
    /// Members are matched by id, also where one prefab is a *variant* that holds an instance of the other,
    /// or both are variants of a third. An override that finds no member is kept, with a warning.
    ///
    /// # Errors
    ///
    /// If the node is not an instance or is itself a member, the prefab cannot be loaded, or an override
    /// does not fit it. Nothing has changed then.
    pub fn relink(&mut self, instance: NodeId, source: &str) -> Result<()> {
        self.naming(source, |scene| {
            let (before, was_loaded) = (scene.own_document()?, scene.is_loaded(instance));
            let (mut after, live) =
                (before.clone(), (&scene.graph, scene.graph.existing(instance)?));
            let departed = relink(&mut after.graph, live, source, &scene.current_options())?;
            let former = HashSet::from_iter(scene.nodes());
            let patch = before.diff(&after);
            scene.apply_patch(&patch)?;
            // A patch leaves a lazy link as a load would.
            let reload =
                |scene: &mut Self| if was_loaded { scene.load_subtree(instance) } else { Ok(()) };
            if let Err(error) = reload(scene).and_then(|()| scene.redirect_members(&departed)) {
                scene.apply_patch(&patch.inverse())?;
                return reload(scene).and(Err(error));
            }
            scene.warn_of_dangling(|_| true, |id| former.contains(&id));
            Ok(())
        })
    }

    /// The document that a patch of this scene has to fit.
    pub(super) fn own_document(&self) -> Result<Document> {
        let saving = SaveOptions { registry: self.options.registry.clone(), ..SaveOptions::new() };
        self.to_document_with(&saving).map(|(document, _)| document)
    }

    /// Runs an edit for which the program has chosen `source`.
    fn naming<T>(&mut self, source: &str, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let home = home_with(&self.graph, source);
        let former = std::mem::replace(&mut self.graph.ledger.home, home);
        edit(self).inspect_err(|_| self.graph.ledger.home = former)
    }

    /// Overrides the references that members have from their prefabs, where the target has another id now.
    fn redirect_members(&mut self, successors: &HashMap<SmolStr, SmolStr>) -> Result<()> {
        let nodes = self.nodes().take_while(|_| !successors.is_empty());
        for id in Vec::from_iter(nodes.filter(|&id| self.graph.owner_of(id).is_some())) {
            let slot = self.graph.existing(id)?;
            for name in
                Vec::from_iter(self.graph.component_names(slot).into_iter().map(SmolStr::new))
            {
                let before = self.graph.editable(slot, &name)?;
                let mut payload = before.payload.clone();
                payload.json.redirect_references(&|spelled| successors.get(spelled).cloned());
                if payload != before.payload {
                    let mut editor = FieldEditor { graph: &mut self.graph, options: &self.options };
                    editor.set_payload(slot, &name, payload, Some(&before))?;
                }
            }
        }
        Ok(())
    }

    fn warn_of_dangling(
        &mut self,
        is_holder: impl Fn(NodeId) -> bool,
        is_target: impl Fn(NodeId) -> bool,
    ) {
        let graph: &Graph = &self.graph;
        let (mut findings, mut encoder) = (Findings::new(false), graph.ledger.codec().encoder);
        let included = |slot| is_holder(graph.tree.node(slot).id);
        let is_missing = |id| is_target(id) && graph.existing(id).is_err();
        let note = &mut |reference| findings.dangling(reference, "not in the scene");
        graph.visit_dangling(Typed::Search, &mut encoder, included, is_missing, note);
        self.warnings.extend(findings.finish(graph, None).into_iter().flatten());
    }
}
