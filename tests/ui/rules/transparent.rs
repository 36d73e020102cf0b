use four_scene::{SceneComponent, SceneValue};

#[derive(SceneValue)]
#[scene(transparent)]
struct Two {
    a: u8,
    b: u8,
}

#[derive(SceneValue)]
#[scene(transparent)]
enum Choice {
    Only(u8),
}

#[derive(SceneValue)]
#[scene(transparent, rename_all = "camelCase")]
struct Named {
    #[scene(name = "amount")]
    value: u8,
}

#[derive(SceneComponent)]
#[scene(transparent)]
struct WithState {
    value: u8,
    #[scene(transient, snapshot)]
    heat: u8,
}

fn main() {}
