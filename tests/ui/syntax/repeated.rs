use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(name = "hp")]
#[scene(name = "life")]
struct Health {
    #[scene(default, default)]
    current: u32,
}

fn main() {}
