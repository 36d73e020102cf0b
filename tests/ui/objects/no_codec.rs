#[four_scene::scene_trait]
trait Ability {}

struct Blink;

#[four_scene::scene_impl]
impl Ability for Blink {}

fn main() {}
