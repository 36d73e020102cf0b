use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(crate = engine::scenes)]
struct Health(u32);

fn main() {}
