use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(alias = "health")]
struct Health(u32);

fn main() {}
