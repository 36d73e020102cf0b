trait Ability {}

#[derive(four_scene::SceneValue)]
struct Blink;

#[four_scene::scene_impl]
impl Ability for Blink {}

fn main() {}
