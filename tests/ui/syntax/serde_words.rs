use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(rename = "hp")]
enum Health {
    Hurt {
        #[scene(skip)]
        since: std::time::Instant,
    },
    #[scene(skip)]
    Dead,
}

fn main() {}
