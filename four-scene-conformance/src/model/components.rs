//! The game's types and its migrations.

use four_scene::{BoxError, Document, NodeId, SceneComponent};
use serde_json::{Value, json};

use crate::faults::{Culprit, strike};

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(SceneComponent, Clone)]
        #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
        $item
    )*};
}

components! {
    pub struct Light {
        pub hue: u32,
        pub watts: u32,
        #[scene(transient, snapshot)]
        pub heat: u32,
    }

    /// A world has a type of its own in place of this one, which holds an `Entity`.
    pub struct Wire {
        pub to: NodeId,
    }

    #[scene(version = 2, migrate = rename_points, validate = Armour::check)]
    pub struct Armour {
        pub rating: u32,
    }

    pub struct Walk {
        pub speed: u32,
    }

    pub struct Swim {
        pub speed: u32,
    }
}

impl Armour {
    fn check(&self) -> Result<(), &'static str> {
        strike(Culprit::Validator)
    }
}

fn rename_points(_from: u32, data: &mut Value) -> Result<(), BoxError> {
    strike(Culprit::ComponentMigration)?;
    *data = json!({"rating": data["points"]});
    Ok(())
}

/// Every `save_version` step. It shows in the result when it is left out or runs twice.
pub fn migrate(_from: u32, document: &mut Document) -> Result<(), BoxError> {
    strike(Culprit::SaveMigration)?;
    for node in document.nodes().collect::<Vec<_>>() {
        if let Some(mut light) = document.component_json(node, "light")? {
            light["watts"] = json!(light["watts"].as_u64().ok_or("a light has no watts")? + 10);
            document.set_component_json(node, "light", &light)?;
        }
        let (walk, swim) =
            (document.component_json(node, "walk")?, document.component_json(node, "swim")?);
        for (name, payload) in [("swim", walk), ("walk", swim)] {
            match payload {
                Some(payload) => document.set_component_json(node, name, &payload)?,
                None => _ = document.remove_component(node, name),
            }
        }
    }
    Ok(())
}
