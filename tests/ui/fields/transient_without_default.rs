use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Flash {
    #[scene(transient)]
    since: std::time::Instant,
}

fn main() {}
