use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(name = "hit points", alias = "hp@2", alias = "", alias = "game:", alias = "four:health")]
struct Health(u32);

fn main() {}
