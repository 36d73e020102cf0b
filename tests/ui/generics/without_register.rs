use four_scene::{Scene, SceneComponent};

#[derive(SceneComponent)]
struct Pool<T>(Vec<T>);

fn main() {
    Scene::new().set_global(Pool(vec![1_u8]));
}
