use four_scene::{Scene, SceneComponent};

#[derive(SceneComponent)]
struct Flash {
    since: std::time::Instant,
}

fn keep(scene: &mut Scene, flash: Flash) {
    scene.set_global(flash);
}

fn main() {}
