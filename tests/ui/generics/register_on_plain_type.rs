use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(register(name = "pool", ty = Pool))]
struct Pool(Vec<u8>);

fn main() {}
