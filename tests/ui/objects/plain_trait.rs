trait Ability: Send + Sync {}

#[derive(four_scene::SceneComponent)]
struct Caster(Box<dyn Ability>);

fn main() {}
