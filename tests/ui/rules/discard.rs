use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(discard = "armour", discard = "armour", discard = "current")]
struct Health {
    current: u32,
}

#[derive(SceneComponent)]
#[scene(discard, discard = "regen")]
struct Mana {
    current: u32,
}

fn main() {}
