use four_scene::SceneValue;

fn upgrade(_: u32, _: &mut four_scene::serde_json::Value) -> Result<(), four_scene::BoxError> {
    Ok(())
}

#[derive(SceneValue)]
#[scene(version = 2, migrate = upgrade)]
struct Stats {
    speed: u8,
}

#[derive(SceneValue)]
struct Enemy {
    #[scene(flatten)]
    stats: Stats,
}

fn main() {}
