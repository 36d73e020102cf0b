use four_scene::{SceneComponent, SceneValue};

#[derive(SceneValue)]
struct Barrel {
    #[scene(transient, snapshot)]
    heat: f32,
}

#[derive(SceneComponent)]
enum Door {
    Shut,
    Opening {
        #[scene(transient, snapshot)]
        progress: f32,
    },
}

#[derive(SceneComponent)]
struct Fuse(#[scene(transient, snapshot)] f32);

#[derive(SceneComponent)]
#[repr(C, packed)]
struct Tight {
    #[scene(transient, snapshot)]
    count: u32,
}

fn main() {}
