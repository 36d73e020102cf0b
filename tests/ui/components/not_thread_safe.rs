use four_scene::{Scene, SceneComponent};

#[derive(Default)]
struct Cache(std::rc::Rc<u32>);

#[derive(SceneComponent)]
struct Path {
    #[scene(transient)]
    cache: Cache,
}

fn keep(scene: &mut Scene, path: Path) {
    scene.set_global(path);
}

fn main() {}
