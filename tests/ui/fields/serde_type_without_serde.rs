use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(serde)]
struct Dice(u8);

fn main() {}
