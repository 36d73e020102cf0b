use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(version = 0)]
struct Health(u32);

#[derive(SceneComponent)]
#[scene(version = 4294967296)]
struct Mana(u32);

fn main() {}
