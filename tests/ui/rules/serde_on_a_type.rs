use four_scene::SceneValue;
use serde::{Deserialize, Serialize};

#[derive(SceneValue, Serialize, Deserialize)]
#[scene(serde, rename_all = "camelCase")]
struct WithAttributes {
    #[scene(transient)]
    heat: u8,
}

#[derive(SceneValue)]
#[scene(serde, via = u8)]
struct WithVia(u8);

impl four_scene::Via<WithVia> for u8 {
    fn save(value: &WithVia, _: &four_scene::Context) -> Result<Self, four_scene::BoxError> {
        Ok(value.0)
    }

    fn load(self, _: &four_scene::Context) -> Result<WithVia, four_scene::BoxError> {
        Ok(WithVia(self))
    }
}

fn main() {}
