use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(transparent)]
struct Health(#[scene(flatten)] u32);

fn main() {}
