use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(name = "hp" alias = "life")]
struct Health(u32);

fn main() {}
