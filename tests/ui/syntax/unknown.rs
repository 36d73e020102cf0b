use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(compressed)]
struct Health(#[scene(hidden)] u32);

fn main() {}
