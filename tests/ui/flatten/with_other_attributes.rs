use four_scene::{SceneComponent, SceneValue};

#[derive(SceneValue, Default)]
struct Stats {
    speed: u8,
}

#[derive(SceneValue)]
struct Tuple(#[scene(flatten)] Stats, u8);

#[derive(SceneComponent)]
struct Enemy {
    #[scene(flatten, name = "numbers")]
    named: Stats,
    #[scene(flatten, serde)]
    foreign: u8,
    #[scene(flatten, transient)]
    unsaved: Stats,
    #[scene(flatten, transient, snapshot)]
    state: Stats,
}

fn main() {}
