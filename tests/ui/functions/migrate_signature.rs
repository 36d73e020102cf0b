use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(version = 2, migrate = upgrade)]
struct Health(u32);

fn upgrade(_: &mut four_scene::serde_json::Value) {}

fn main() {}
