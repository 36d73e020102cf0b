use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(validate = is_alive)]
struct Health {
    #[scene(default = full)]
    current: u32,
}

fn main() {}
