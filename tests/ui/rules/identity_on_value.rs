use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(name = "gait", version = 2, lenient)]
struct Gait(u8);

fn main() {}
