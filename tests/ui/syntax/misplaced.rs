use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(transient)]
enum Health {
    Hurt(#[scene(version = 2)] u32),
    #[scene(default)]
    Dead,
}

fn main() {}
