use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(register(name = "bytes", ty = Pool<u8>))]
#[scene(register(name = "octets", ty = Pool<u8>))]
#[scene(register(name = "bytes", ty = Pool<i8>))]
struct Pool<T>(Vec<T>);

fn main() {}
