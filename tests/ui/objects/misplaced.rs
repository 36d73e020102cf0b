use four_scene::{scene_impl, scene_trait};

#[scene_impl]
trait Ability {}

#[scene_trait]
impl Ability for u8 {}

struct Blink;

#[scene_impl]
impl Blink {}

fn main() {}
