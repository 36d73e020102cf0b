use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(version = 2, migarte = upgrade)]
struct Health {
    #[scene(transiant)]
    flash: std::time::Instant,
}

fn main() {}
