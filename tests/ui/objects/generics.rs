use four_scene::{SceneValue, scene_impl, scene_trait};

#[scene_trait]
trait Effect<T> {}

#[scene_trait]
trait Ability {}

#[derive(SceneValue)]
struct Twice<T>(T);

#[scene_impl]
impl<T: Ability> Ability for Twice<T> {}

#[scene_impl]
impl Ability for Vec<u8> {}

fn main() {}
