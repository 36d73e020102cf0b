use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene("hp")]
struct Health(u32);

fn main() {}
