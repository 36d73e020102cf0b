//! The public methods that reach components by name, on a `Scene` and on a `Document`.

use serde_json::Value;

use super::path;
use super::walk::{Absent, reach};
use crate::component::{ComponentInfo, Payload, split_key};
use crate::document::Document;
use crate::error::{DiagnosticKind, Result};
use crate::id::{NodeId, Slot};
use crate::json::Json;
use crate::scene::Scene;
use crate::wire::{Fault, Problem};

macro_rules! by_name_api {
    ($ty:ident) => {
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
                let slot = self.host.tree.existing_or_scene(node.into());
                slot.map(|slot| self.host.component_names(slot)).unwrap_or_default()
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
                let Ok(slot) = self.host.tree.existing_or_scene(node.into()) else {
                    return Ok(None);
                };
                let name = self.host.current_name(slot, name);
                Ok(self.host.payload(slot, name)?.map(|payload| self.host.lend(&payload.json)))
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
                let slot = self.host.tree.existing_or_scene(node.into())?;
                let component = self.host.current_name(slot, component);
                let (mut draft, path) = (self.host.draft(slot, component)?, path::parse(path)?);
                let part = reach(&mut draft.payload.json, draft.kind, &path, Absent::Refuse);
                Ok(self
                    .host
                    .lend(part.map_err(|problem| self.host.error(slot, component, problem))?))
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
                let slot = self.host.tree.existing_or_scene(node.into())?;
                let component = self.host.current_name(slot, component);
                let (draft, path) = (self.host.draft(slot, component)?, path::parse(path)?);
                let payload = self.host.edited((slot, component), &draft, &path, value)?;
                self.set_payload(slot, component, payload, Some(&draft))
            }

            /// Removes a component, and says whether there was one.
            pub fn remove_component(
                &mut self,
                node: impl Into<Option<NodeId>>,
                name: &str,
            ) -> bool {
                let slot = self.host.tree.existing_or_scene(node.into());
                slot.is_ok_and(|slot| {
                    self.host.remove_component(slot, self.host.current_name(slot, name))
                })
            }
        }
    };
}

by_name_api!(Scene);
by_name_api!(Document);

impl Document {
    fn set_payload(
        &mut self,
        slot: Slot,
        name: &str,
        payload: Payload,
        _before: Option<&super::edit::Draft>,
    ) -> Result<()> {
        self.host.keep(slot, name, payload);
        Ok(())
    }
}

/// # Components by name, with their types
impl Scene {
    /// The type of a node's component, which has its [shape](ComponentInfo::value_shape). One that is
    /// kept without being understood has none.
    pub fn component_info(
        &self,
        node: impl Into<Option<NodeId>>,
        name: &str,
    ) -> Option<&'static ComponentInfo> {
        self.host.live_info(self.host.tree.existing_or_scene(node.into()).ok()?, name)
    }

    /// Adds a component with its defaults, and a [blank](crate::ValueShape::blank_json) in each field
    /// that has none. [`Registry::components`](crate::Registry::components) lists the names.
    ///
    /// ```
    /// use four_scene::serde_json::json;
    /// use four_scene::{Scene, SceneComponent};
    ///
    /// #[derive(SceneComponent)]
    /// struct Dimmer { level: u8 }
    ///
    /// let mut scene = Scene::new();
    /// let hall = scene.spawn("hall");
    /// scene.add_component(hall, "dimmer")?;
    /// scene.set_field_json(hall, "dimmer", "level", &json!(80))?;
    /// assert!(scene.set_field_json(hall, "dimmer", "level", &json!(-1)).is_err());
    /// assert_eq!(scene.get::<Dimmer>(hall).unwrap().level, 80);
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no type has the name, the node has that component already, or the type refuses a blank.
    pub fn add_component(&mut self, node: impl Into<Option<NodeId>>, name: &str) -> Result<()> {
        let slot = self.host.tree.existing_or_scene(node.into())?;
        let info = self.required_info(slot, name)?;
        if info.names().any(|name| self.host.has_component(slot, name)) {
            let problem = Problem::new(DiagnosticKind::InvalidArgument, "it is there already");
            return Err(self.host.error(slot, info.name(), problem));
        }
        let payload = self.first_payload(slot, info)?;
        self.set_payload(slot, name, payload, None)
    }

    /// Adds a component, or sets all the saved fields of the one that is there. Its transient fields
    /// stay as they are.
    ///
    /// `key` is the name, or `name@version` for a value that has to be migrated first.
    ///
    /// # Errors
    ///
    /// If no type has the name, or that type refuses the value. Nothing has changed then.
    pub fn set_component_json(
        &mut self,
        node: impl Into<Option<NodeId>>,
        key: &str,
        value: &Value,
    ) -> Result<()> {
        let slot = self.host.tree.existing_or_scene(node.into())?;
        let ((name, stated_version), limit) = (split_key(key), self.host.limits.nesting);
        // One that cannot be saved is mended by setting it whole.
        let before = self.host.draft(slot, self.host.current_name(slot, name)).ok();
        let version = match &before {
            _ if name != key => stated_version,
            Some(before) => before.payload.version,
            None => self.required_info(slot, name)?.version(),
        };
        let json = before.as_ref().map_or(&Json::Null, |it| &it.payload.json).updated(value, limit);
        let json =
            json.ok_or_else(|| self.host.error(slot, name, Fault::too_deep(limit).into()))?;
        self.set_payload(slot, name, Payload { version, json }, before.as_ref())
    }
}
