use four_scene::{Scene, SceneComponent};

#[derive(SceneComponent)]
#[scene(register(name = "byte-pool", ty = Pool<u8>))]
struct Pool<T>(Vec<T>);

fn keep(scene: &mut Scene, pool: Pool<f32>) {
    scene.set_global(pool);
}

fn main() {}
