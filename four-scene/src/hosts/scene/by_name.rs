//! Adding and setting components by their names.

use serde_json::Value;

use super::Scene;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{ComponentInfo, Payload, split_key};
use crate::codec::json::Json;
use crate::codec::wire::{Fault, Problem};
use crate::edit::{Editable, FieldEditor};

/// # Components by name, with their types
impl Scene {
    /// The type of a node's component, which has its [shape](ComponentInfo::value_shape). One that is
    /// kept without being understood has none.
    pub fn component_info(
        &self,
        node: impl Into<Option<NodeId>>,
        name: &str,
    ) -> Option<&'static ComponentInfo> {
        self.graph.live_info(self.graph.existing_or_scene(node.into()).ok()?, name)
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
        let slot = self.graph.existing_or_scene(node.into())?;
        let info = self.editor().required_info(slot, name)?;
        if info.names().any(|name| self.graph.has_component(slot, name)) {
            let problem = Problem::new(DiagnosticKind::InvalidArgument, "it is there already");
            return Err(self.graph.error(slot, info.name(), problem));
        }
        let payload = self.editor().first_payload(slot, info)?;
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
        let slot = self.graph.existing_or_scene(node.into())?;
        let ((name, stated_version), limit) = (split_key(key), self.graph.ledger.limits.nesting);
        // One that cannot be saved is mended by setting it whole.
        let before = self.graph.editable(slot, self.graph.current_name(slot, name)).ok();
        let version = match &before {
            _ if name != key => stated_version,
            Some(before) => before.payload.version,
            None => self.editor().required_info(slot, name)?.version(),
        };
        let json = before.as_ref().map_or(&Json::Null, |it| &it.payload.json).updated(value, limit);
        let json =
            json.ok_or_else(|| self.graph.error(slot, name, Fault::too_deep(limit).into()))?;
        self.set_payload(slot, name, Payload { version, json }, before.as_ref())
    }

    pub(super) fn set_payload(
        &mut self,
        slot: Slot,
        name: &str,
        payload: Payload,
        before: Option<&Editable>,
    ) -> Result<()> {
        self.editor().set_payload(slot, name, payload, before)
    }

    fn editor(&mut self) -> FieldEditor<'_> {
        FieldEditor { graph: &mut self.graph, options: &self.options }
    }
}
