//! The public methods that reach components by name, on a `Scene` and on a `Document`.

macro_rules! by_name_api {
    ($ty:ident) => {
        const _: () = {
            use serde_json::Value;
            use $crate::base::error::Result;
            use $crate::base::id::NodeId;
            use $crate::codec::fields::{Absent, parse_path, reach};

            /// # Components by name
            ///
            /// These reach every component, whether or not this build has its type. Pass `None` as the
            /// node to reach the globals.
            ///
            /// Values are JSON as a file has it, with references as `{"$node": id}`. A path is spelled as
            /// in [`Diagnostic::field`](crate::Diagnostic::field), such as `items[2].count`; the empty
            /// one is the whole component. `docs/fields.md` in the repository has the rules.
            impl $ty {
                /// The saved names of a node's components, sorted.
                pub fn component_names(&self, node: impl Into<Option<NodeId>>) -> Vec<&str> {
                    let slot = self.graph.existing_or_scene(node.into());
                    slot.map(|slot| self.graph.component_names(slot)).unwrap_or_default()
                }

                /// A whole component.
                ///
                /// # Errors
                ///
                /// If the component cannot be saved.
                pub fn component_json(
                    &self,
                    node: impl Into<Option<NodeId>>,
                    name: &str,
                ) -> Result<Option<Value>> {
                    let Ok(slot) = self.graph.existing_or_scene(node.into()) else {
                        return Ok(None);
                    };
                    let name = self.graph.current_name(slot, name);
                    Ok(self
                        .graph
                        .payload(slot, name)?
                        .map(|payload| self.graph.lend(&payload.json)))
                }

                /// A part of a component.
                ///
                /// # Errors
                ///
                /// If there is no such node, component or part, or the component cannot be saved.
                pub fn field_json(
                    &self,
                    node: impl Into<Option<NodeId>>,
                    component: &str,
                    path: &str,
                ) -> Result<Value> {
                    let slot = self.graph.existing_or_scene(node.into())?;
                    let component = self.graph.current_name(slot, component);
                    let (mut draft, path) =
                        (self.graph.editable(slot, component)?, parse_path(path)?);
                    // Without the type, only its mark could tell a later set what version a value is at.
                    let keeps_mark = matches!(draft.kind, $crate::ValueKind::Any);
                    let part = reach(&mut draft.payload.json, draft.kind, &path, Absent::Refuse);
                    let part =
                        part.map_err(|problem| self.graph.error(slot, component, problem))?;
                    Ok(self.graph.lend(if keeps_mark { part } else { part.unmarked() }))
                }

                /// Sets a part of a component. All else stays as it is, transient fields too.
                ///
                /// A path that ends in a map's new key, or just after a list's last item, adds to it.
                ///
                /// # Errors
                ///
                /// If there is no such node, component or part, or the component's type, where that is
                /// known, refuses the result. Nothing has changed then.
                pub fn set_field_json(
                    &mut self,
                    node: impl Into<Option<NodeId>>,
                    component: &str,
                    path: &str,
                    value: &Value,
                ) -> Result<()> {
                    let slot = self.graph.existing_or_scene(node.into())?;
                    let component = self.graph.current_name(slot, component);
                    let (draft, path) = (self.graph.editable(slot, component)?, parse_path(path)?);
                    let payload = self.graph.edited((slot, component), &draft, &path, value)?;
                    self.set_payload(slot, component, payload, Some(&draft))
                }

                /// Removes a component, and says whether there was one.
                pub fn remove_component(
                    &mut self,
                    node: impl Into<Option<NodeId>>,
                    name: &str,
                ) -> bool {
                    let slot = self.graph.existing_or_scene(node.into());
                    slot.is_ok_and(|slot| {
                        self.graph.remove_component(slot, self.graph.current_name(slot, name))
                    })
                }
            }
        };
    };
}

pub(crate) use by_name_api;
