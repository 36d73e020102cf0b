use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Health {
    #[scene(default = full)]
    current: u32,
    #[scene(transient = scaled)]
    flash: f32,
}

#[derive(SceneComponent)]
#[scene(default = full)]
struct Mana {
    current: u32,
}

fn full() -> f32 {
    100.0
}

fn scaled(factor: f32) -> f32 {
    factor * 2.0
}

fn main() {}
