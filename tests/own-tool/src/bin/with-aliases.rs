//! The second release, which reads the first one's files.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, Document, SceneComponent, SceneValue};

#[derive(SceneComponent)]
struct Chest {
    items: Vec<Item>,
}

#[derive(SceneValue)]
struct Item {
    kind: Kind,
    #[scene(alias = "qty")]
    count: u32,
}

#[derive(SceneValue)]
enum Kind {
    #[scene(alias = "Sword")]
    Blade,
    Coin,
}

#[derive(SceneComponent, Default)]
#[scene(alias = "hp", version = 2, migrate = name_the_number, default, lenient)]
struct Health {
    current: u32,
}

fn name_the_number(_from: u32, data: &mut Value) -> Result<(), BoxError> {
    *data = json!({"current": data.as_u64().ok_or("expected a number")?});
    Ok(())
}

four_scene::retire!("stamina");
four_scene::save_version!(2, migrate = rename_the_hero);

fn rename_the_hero(_from: u32, document: &mut Document) -> Result<(), BoxError> {
    if let Some(hero) = document.find("hero") {
        document.rename(hero, "player")?;
    }
    Ok(())
}

fn main() {
    four_scene::cli::main()
}
