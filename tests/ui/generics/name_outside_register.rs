use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(name = "pool")]
struct Pool<T>(Vec<T>);

fn main() {}
