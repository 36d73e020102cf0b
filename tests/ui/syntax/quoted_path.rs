use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Health {
    #[scene(default = "Self::full")]
    current: u32,
}

fn main() {}
