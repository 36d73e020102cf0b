use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(version = 2)]
struct Health(u32);

fn main() {}
