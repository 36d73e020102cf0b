use four_scene::SceneComponent;

#[derive(SceneComponent)]
union Bits {
    float: f32,
    integer: u32,
}

fn main() {}
