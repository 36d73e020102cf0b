use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(register(name = "bytes", ty = u8))]
#[scene(register(name = "any", ty = Pool<T>))]
struct Pool<T>(Vec<T>);

fn main() {}
