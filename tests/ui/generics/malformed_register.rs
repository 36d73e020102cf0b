use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(register)]
#[scene(register())]
#[scene(register(name = "a"))]
#[scene(register(ty = Pool<u8>))]
#[scene(register(name = b, ty = Pool<u8>))]
#[scene(register(name = "c", ty = "Pool<u8>"))]
#[scene(register(name = "d", type = Pool<u8>))]
#[scene(register(name = "e", ty = Pool<u8>, ty = Pool<i8>))]
struct Pool<T>(Vec<T>);

fn main() {}
