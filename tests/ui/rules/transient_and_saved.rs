use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Flash {
    #[scene(transient, default = now)]
    since: std::time::Instant,
    #[scene(transient, name = "n")]
    count: u32,
}

fn main() {}
