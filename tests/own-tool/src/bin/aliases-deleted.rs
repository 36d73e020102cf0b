//! The third release, which has forgotten the first.

use four_scene::serde_json::Value;
use four_scene::{BoxError, SceneComponent, SceneValue};

#[derive(SceneComponent)]
struct Chest {
    items: Vec<Item>,
}

#[derive(SceneValue)]
struct Item {
    kind: Kind,
    count: u32,
}

#[derive(SceneValue)]
enum Kind {
    Blade,
    Coin,
}

#[derive(SceneComponent)]
#[scene(version = 2, migrate = too_old)]
struct Health {
    current: u32,
}

fn too_old(_from: u32, _data: &mut Value) -> Result<(), BoxError> {
    Err("this version is no longer read".into())
}

fn main() {
    four_scene::cli::main()
}
