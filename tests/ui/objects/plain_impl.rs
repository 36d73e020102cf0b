#[four_scene::scene_trait]
trait Ability {}

#[derive(four_scene::SceneValue)]
struct Blink;

impl Ability for Blink {}

fn main() {}
