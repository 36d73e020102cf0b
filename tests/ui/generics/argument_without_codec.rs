use four_scene::SceneComponent;

struct Socket;

#[derive(SceneComponent)]
#[scene(register(name = "sockets", ty = Pool<Socket>))]
struct Pool<T>(Vec<T>);

fn main() {}
