use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Gun {
    #[scene(transient, snapshot)]
    cooldown: f32,
}

#[derive(SceneComponent)]
struct Turret {
    guns: Vec<Gun>,
}

fn main() {}
