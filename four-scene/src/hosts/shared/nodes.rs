//! The public methods that a `Scene` and a `Document` have in common.

/// Implements them for a struct with the fields `graph` and `warnings`.
macro_rules! node_api {
    ($ty:ident) => {
        const _: () = {
            use $crate::base::error::{Diagnostic, Result};
            use $crate::base::id::{Mint, NodeId, Slot};
            use $crate::codec::value::SceneValue;
            use $crate::edit;
            use $crate::graph::{Storage as _, decode_meta};
            use $crate::model::node::{Node, Transform};

            /// # Nodes
            ///
            /// A method that reads gives `None` for an id that is not here. One that edits fails with
            /// [`DiagnosticKind::NoSuchNode`].
            impl $ty {
                /// Starts with no nodes, and mints random ids.
                pub fn new() -> Self {
                    Self::default()
                }

                /// Starts with no nodes, and mints the same ids on every run.
                pub fn with_seed(seed: u64) -> Self {
                    let mut seeded = Self::new();
                    seeded.seed_ids(seed);
                    seeded
                }

                /// Makes the ids minted from now on the same on every run. None of them is in use, or
                /// is named by a dangling reference.
                pub fn seed_ids(&mut self, seed: u64) {
                    self.graph.reserve_known_ids();
                    self.graph.ledger.mint = Mint::seeded(seed);
                }

                /// What loading had to say, also of prefabs that were loaded later.
                pub fn warnings(&self) -> &[Diagnostic] {
                    &self.warnings
                }

                /// Takes the [`warnings`](Self::warnings) out, so that each is shown once.
                pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
                    std::mem::take(&mut self.warnings)
                }

                /// The number of nodes.
                pub fn len(&self) -> usize {
                    self.graph.tree.len()
                }

                /// Whether there are no nodes.
                pub fn is_empty(&self) -> bool {
                    self.len() == 0
                }

                /// Whether a node has this id.
                pub fn contains(&self, id: NodeId) -> bool {
                    self.graph.tree.slot(id).is_some()
                }

                /// Adds a root, after the others. Names need not be unique.
                pub fn spawn(&mut self, name: impl AsRef<str>) -> NodeId {
                    self.spawn_at(Slot::SCENE, name.as_ref())
                }

                /// Adds a node as the last child of `parent`.
                pub fn spawn_child(
                    &mut self,
                    parent: NodeId,
                    name: impl AsRef<str>,
                ) -> Result<NodeId> {
                    Ok(self.spawn_at(self.graph.existing(parent)?, name.as_ref()))
                }

                fn spawn_at(&mut self, parent: Slot, name: &str) -> NodeId {
                    $crate::base::id::pool::stir(name.as_bytes());
                    let origin = parent.as_node().map(|parent| self.id_at(parent));
                    let id = self.graph.mint_id(origin, name);
                    self.graph.tree.add(Node::new(id, name), parent);
                    id
                }

                /// Adds a node under an id of your choice, such as one from the network. It goes last
                /// under `parent`, or with `None` last among the roots.
                ///
                /// # Errors
                ///
                /// If the id is in use, or is known to be that of an instance's member which is removed
                /// or not loaded.
                pub fn spawn_with_id(
                    &mut self,
                    id: NodeId,
                    parent: impl Into<Option<NodeId>>,
                    name: impl AsRef<str>,
                ) -> Result<()> {
                    self.graph.check_free(id)?;
                    let parent = self.graph.existing_or_scene(parent.into())?;
                    self.graph.tree.add(Node::new(id, name.as_ref()), parent);
                    let ledger = &mut self.graph.ledger;
                    ledger.reserved.extend(ledger.mint.is_seeded.then_some(id));
                    Ok(())
                }

                /// Removes a node and its descendants. References to them dangle from then on.
                ///
                /// A clip goes with its root, and a skin with the last of its joints and users.
                pub fn despawn(&mut self, id: NodeId) -> Result<()> {
                    let slot = self.graph.existing(id)?;
                    self.graph.sweep_labels();
                    self.graph.despawn_rigs(slot);
                    self.graph.despawn(slot);
                    Ok(())
                }

                /// Copies a node and its descendants under new ids, as its next sibling.
                ///
                /// References within the copy lead to the copy, and those that leave it stay as they
                /// are. Transient fields start afresh, as on a load. The copy gets its own skins and
                /// clips.
                ///
                /// # Errors
                ///
                /// If a component cannot be saved. Nothing has changed then.
                pub fn duplicate(&mut self, id: NodeId) -> Result<NodeId> {
                    let (transaction, copy) =
                        edit::duplicate(&self.graph, self.graph.existing(id)?)?;
                    self.commit(transaction);
                    Ok(copy)
                }

                /// Moves a node to be the last child of `parent`, or with `None` the last root. Its
                /// transform is unchanged, and so now relative to the new parent.
                ///
                /// A member of a prefab instance that is moved out of it becomes an ordinary node. It
                /// keeps its id, so whatever refers to it still does.
                ///
                /// # Errors
                ///
                /// If `parent` is the node or one of its descendants.
                pub fn reparent(
                    &mut self,
                    id: NodeId,
                    parent: impl Into<Option<NodeId>>,
                ) -> Result<()> {
                    let slot = self.graph.existing(id)?;
                    let parent = self.graph.existing_or_scene(parent.into())?;
                    edit::relocate(&self.graph, slot, parent, None).map(|it| self.commit(it))
                }

                /// Moves a node to just before `sibling`, under that one's parent.
                ///
                /// # Errors
                ///
                /// As [`reparent`](Self::reparent).
                pub fn move_before(&mut self, id: NodeId, sibling: NodeId) -> Result<()> {
                    let (slot, sibling) = (self.graph.existing(id)?, self.graph.existing(sibling)?);
                    let parent = self.graph.tree.parent(sibling);
                    edit::relocate(&self.graph, slot, parent, Some(sibling))
                        .map(|it| self.commit(it))
                }

                /// A node's name.
                pub fn name(&self, id: NodeId) -> Option<&str> {
                    self.node(id).map(|node| node.name.as_str())
                }

                /// Changes a node's name. No reference depends on it.
                pub fn rename(&mut self, id: NodeId, name: impl AsRef<str>) -> Result<()> {
                    self.graph.existing(id).map(|slot| self.graph.tree.rename(slot, name.as_ref()))
                }

                /// The first node, depth first, that a path of names such as `"player/camera"` leads to.
                pub fn find(&self, path: &str) -> Option<NodeId> {
                    self.graph.tree.find(path).map(|slot| self.id_at(slot))
                }

                /// A node's parent. A root has none.
                pub fn parent(&self, id: NodeId) -> Option<NodeId> {
                    let tree = &self.graph.tree;
                    tree.parent(tree.slot(id)?).as_node().map(|slot| self.id_at(slot))
                }

                /// The nodes without a parent, in order.
                pub fn roots(&self) -> impl Iterator<Item = NodeId> {
                    self.graph.tree.children(Slot::SCENE).map(|slot| self.id_at(slot))
                }

                /// A node's children, in order.
                pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
                    let tree = &self.graph.tree;
                    tree.slot(id)
                        .into_iter()
                        .flat_map(|slot| tree.children(slot))
                        .map(|slot| self.id_at(slot))
                }

                /// Everything below a node, depth first.
                pub fn descendants(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
                    let tree = &self.graph.tree;
                    tree.slot(id)
                        .into_iter()
                        .flat_map(|slot| tree.subtree(slot).skip(1))
                        .map(|slot| self.id_at(slot))
                }

                /// Every node, depth first, as a file lists them.
                pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
                    self.graph.tree.subtree(Slot::SCENE).skip(1).map(|slot| self.id_at(slot))
                }

                /// An id as a file spells it: the label that it was loaded with, or else its digits.
                pub fn spelling(&self, id: NodeId) -> String {
                    self.graph.ledger.labels.spell(id).into()
                }

                /// Whether a node is marked visible. It says nothing of the node's ancestors.
                pub fn is_visible(&self, id: NodeId) -> Option<bool> {
                    self.node(id).map(|node| !node.details().is_hidden)
                }

                /// Marks a node visible or hidden.
                pub fn set_visible(&mut self, id: NodeId, is_visible: bool) -> Result<()> {
                    self.node_mut(id)
                        .map(|node| node.edit_details(|details| details.is_hidden = !is_visible))
                }

                pub(crate) fn commit(&mut self, transaction: edit::Transaction) {
                    self.warnings.extend(transaction.commit(&mut self.graph));
                }

                fn id_at(&self, slot: Slot) -> NodeId {
                    self.graph.tree.node(slot).id
                }

                fn node(&self, id: NodeId) -> Option<&Node> {
                    self.graph.tree.slot(id).map(|slot| self.graph.tree.node(slot))
                }

                fn node_mut(&mut self, id: NodeId) -> Result<&mut Node> {
                    self.graph.existing(id).map(|slot| self.graph.tree.node_mut(slot))
                }
            }

            /// # Transforms
            ///
            /// Matrices are column-major, with the translation in elements 12 to 14.
            impl $ty {
                /// A node's position, rotation and scale, relative to its parent. For a node with
                /// a [matrix](Self::set_matrix), this is the transform that the matrix amounts to.
                pub fn transform(&self, id: NodeId) -> Option<&Transform> {
                    self.node(id).map(Node::effective_transform)
                }

                /// A node's [transform](Self::transform), to change it.
                ///
                /// A change also moves a node with a [matrix](Self::set_matrix), which keeps that
                /// only if it shears.
                pub fn transform_mut(&mut self, id: NodeId) -> Option<&mut Transform> {
                    self.graph.tree.slot(id).map(|slot| self.graph.tree.transform_mut(slot))
                }

                /// The point that a node scales and rotates about, in its own space.
                pub fn pivot(&self, id: NodeId) -> Option<[f32; 3]> {
                    self.node(id).map(|node| node.details().pivot)
                }

                /// Sets the point that a node scales and rotates about. A node with a matrix is
                /// edited as by [`transform_mut`](Self::transform_mut).
                pub fn set_pivot(&mut self, id: NodeId, pivot: [f32; 3]) -> Result<()> {
                    self.node_mut(id).map(|node| node.set_pivot(pivot))
                }

                /// The matrix that poses a node in place of its transform, if any.
                pub fn matrix(&self, id: NodeId) -> Option<[f32; 16]> {
                    self.node(id)?.pose().matrix
                }

                /// Poses a node by a matrix, which can also shear. It takes the place of the transform
                /// and the pivot that the node has, until one of those is edited.
                pub fn set_matrix(
                    &mut self,
                    id: NodeId,
                    matrix: impl Into<Option<[f32; 16]>>,
                ) -> Result<()> {
                    self.node_mut(id).map(|node| node.set_matrix(matrix.into()))
                }

                /// The matrix from a node's space to the world's. It takes as long as the node is deep.
                pub fn world_matrix(&self, id: NodeId) -> Option<[f32; 16]> {
                    self.graph.tree.world_matrix(self.graph.tree.slot(id)?)
                }

                /// Every node with its [`world_matrix`](Self::world_matrix), depth first, in one pass.
                pub fn world_matrices(&self) -> impl Iterator<Item = (NodeId, [f32; 16])> {
                    self.graph
                        .tree
                        .world_matrices()
                        .map(|(slot, matrix)| (self.id_at(slot), matrix))
                }
            }

            /// # Meta
            ///
            /// `meta` is the application's own description of a file, such as a save game's title and
            /// play time. It comes first in the file, where [`load_meta`](crate::load_meta) reads it
            /// alone.
            impl $ty {
                /// `meta`, as a type of yours or as a `serde_json::Value`.
                ///
                /// # Errors
                ///
                /// If it does not fit `T`.
                pub fn meta<T: SceneValue>(&self) -> Result<Option<T>> {
                    let meta = self.graph.ledger.sections.meta.as_ref();
                    meta.map(|meta| {
                        decode_meta(meta, &self.graph.ledger.context, &self.graph.ledger.limits)
                    })
                    .transpose()
                }

                /// Sets `meta`. Keys that `T`, or a struct within it, has no field for stay as in a
                /// component, since a newer build may have written them. Saving warns of any that had
                /// no place left, such as those of a list item that has changed.
                ///
                /// # Errors
                ///
                /// If `value` cannot be saved.
                pub fn set_meta<T: SceneValue>(&mut self, value: &T) -> Result<()> {
                    self.graph.set_meta(value)
                }

                /// Removes `meta`.
                pub fn remove_meta(&mut self) {
                    self.graph.ledger.sections.meta = None;
                    self.graph.ledger.sections.lost_from_meta.clear();
                }
            }

            impl std::fmt::Debug for $ty {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.debug_struct(stringify!($ty))
                        .field("len", &self.len())
                        .finish_non_exhaustive()
                }
            }
        };
    };
}

pub(crate) use node_api;
