//! The first release.

use four_scene::{SceneComponent, SceneValue};

#[derive(SceneComponent)]
struct Chest {
    items: Vec<Item>,
}

#[derive(SceneValue)]
struct Item {
    kind: Kind,
    qty: u32,
}

#[derive(SceneValue)]
enum Kind {
    Coin,
    Sword,
}

#[derive(SceneComponent)]
struct Hp(u32);

#[derive(SceneComponent)]
struct Stamina(u32);

fn main() {
    four_scene::cli::main()
}
