use four_scene::{BoxError, SceneComponent};

#[derive(SceneComponent)]
#[scene(migrate = upgrade)]
struct Health(u32);

fn upgrade(_: u32, _: &mut four_scene::serde_json::Value) -> Result<(), BoxError> {
    Ok(())
}

fn main() {}
