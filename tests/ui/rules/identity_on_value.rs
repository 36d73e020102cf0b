use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(name = "gait", lenient)]
struct Gait(u8);

fn main() {}
