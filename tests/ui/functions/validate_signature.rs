use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(validate = is_alive)]
struct Health(u32);

fn is_alive(health: &Health) -> bool {
    health.0 > 0
}

fn main() {}
