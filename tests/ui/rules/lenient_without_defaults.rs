use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(lenient)]
struct Health {
    current: u32,
    shield: Option<u32>,
    #[scene(default)]
    regen: f32,
}

#[derive(SceneComponent)]
#[scene(lenient)]
struct Mana(u32);

#[derive(SceneComponent)]
#[scene(lenient)]
enum Gait {
    Walk,
}

fn main() {}
