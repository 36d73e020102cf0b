//! The public methods for skins and clips, which a `Scene` and a `Document` have in common.

/// Implements them for a struct with the field `graph`.
macro_rules! rig_api {
    ($ty:ident) => {
        const _: () = {
            use $crate::{Clip, ClipReport, NodeId, Result, RigId, Skin};

            /// # Skins
            ///
            /// One that came with a prefab instance can be read and used, but not changed or removed.
            impl $ty {
                /// Adds a skin under a new id.
                ///
                /// # Errors
                ///
                /// If it has matrices, but not a finite one for each joint.
                pub fn add_skin(&mut self, skin: Skin) -> Result<RigId> {
                    self.graph.add_entry(skin)
                }

                /// A skin.
                pub fn skin(&self, id: RigId) -> Option<&Skin> {
                    self.graph.ledger.sections.rigs.skins.get(id)
                }

                /// Replaces a skin. To keep its unknown fields, edit a clone of it.
                ///
                /// # Errors
                ///
                /// As [`add_skin`](Self::add_skin) and [`remove_skin`](Self::remove_skin).
                pub fn set_skin(&mut self, id: RigId, skin: Skin) -> Result<()> {
                    self.graph.replace_entry(id, skin)
                }

                /// Takes a skin out.
                ///
                /// # Errors
                ///
                /// If there is no such skin, or it came with an instance.
                pub fn remove_skin(&mut self, id: RigId) -> Result<Skin> {
                    self.graph.remove_entry(id)
                }

                /// The skins with a joint or a user at or below `top`, or with `None` all of them.
                pub fn skins(
                    &self,
                    top: impl Into<Option<NodeId>>,
                ) -> impl Iterator<Item = (RigId, &Skin)> {
                    self.graph.entries_within(top.into(), |_| true)
                }

                /// The first of [`skins`](Self::skins) that has this name.
                pub fn find_skin(
                    &self,
                    top: impl Into<Option<NodeId>>,
                    name: &str,
                ) -> Option<RigId> {
                    self.graph.find_entry::<Skin>(top.into(), name)
                }

                /// The first skin that lists a node as its user. It searches them all.
                pub fn skin_of(&self, node: NodeId) -> Option<RigId> {
                    self.skins(None).find(|(_, skin)| skin.nodes.contains(&node)).map(|(id, _)| id)
                }

                /// For each joint, its world matrix times its inverse bind matrix: from the mesh's
                /// space to the world's. As in glTF, the transform of the mesh's node plays no part.
                ///
                /// # Errors
                ///
                /// If the skin or one of its joints is missing.
                pub fn joint_matrices(&self, id: RigId) -> Result<Vec<[f32; 16]>> {
                    self.graph.joint_matrices(id)
                }
            }

            /// # Animation clips
            ///
            /// One that came with a prefab instance can be read and played, but not changed or removed.
            impl $ty {
                /// Adds a clip under a new id. A channel with no `target_name` gets its target's.
                ///
                /// # Errors
                ///
                /// If a channel's times do not rise, or its values do not fit them or are not finite.
                pub fn add_clip(&mut self, clip: Clip) -> Result<RigId> {
                    self.graph.add_entry(self.graph.with_target_names(clip))
                }

                /// A clip.
                pub fn clip(&self, id: RigId) -> Option<&Clip> {
                    self.graph.ledger.sections.rigs.clips.get(id)
                }

                /// Replaces a clip. To keep its unknown fields, edit a clone: that shares the keyframes.
                ///
                /// # Errors
                ///
                /// As [`add_clip`](Self::add_clip) and [`remove_clip`](Self::remove_clip).
                pub fn set_clip(&mut self, id: RigId, clip: Clip) -> Result<()> {
                    self.graph.replace_entry(id, self.graph.with_target_names(clip))
                }

                /// Takes a clip out.
                ///
                /// # Errors
                ///
                /// If there is no such clip, or it came with an instance.
                pub fn remove_clip(&mut self, id: RigId) -> Result<Clip> {
                    self.graph.remove_entry(id)
                }

                /// The clips with their root or a target at or below `top`, or with `None` all of them.
                pub fn clips(
                    &self,
                    top: impl Into<Option<NodeId>>,
                ) -> impl Iterator<Item = (RigId, &Clip)> {
                    self.graph.entries_within(top.into(), |_| true)
                }

                /// The one of [`clips`](Self::clips) that has this name. Of several, one whose root is
                /// `top` comes first. It searches them all, so keep the result.
                pub fn find_clip(
                    &self,
                    top: impl Into<Option<NodeId>>,
                    name: &str,
                ) -> Option<RigId> {
                    self.graph.find_entry::<Clip>(top.into(), name)
                }

                /// Poses the nodes as a clip has them at `time`, in seconds. It does not loop.
                ///
                /// # Errors
                ///
                /// If there is no such clip.
                pub fn apply_clip(&mut self, id: RigId, time: f32) -> Result<ClipReport> {
                    self.graph.apply_clip(id, time)
                }
            }
        };
    };
}

pub(crate) use rig_api;
