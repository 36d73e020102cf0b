//! Takes one save file through three versions of a game, with a lock watching over the types.
//!
//! A real game has one version of its types, and needs no registry: it loads with `Scene::load` and
//! tests with `four_scene::assert_compatible`. Here each version has a registry of its own, so that
//! all three fit in one program.

use four_scene::{BoxError, LoadOptions, Registry, SaveOptions, Scene};

mod v1 {
    use four_scene::{Registry, Result, SceneComponent};

    #[derive(SceneComponent)]
    pub struct Health {
        pub hp: u16,
    }

    #[derive(SceneComponent)]
    pub struct Purse {
        pub coins: u32,
    }

    #[derive(SceneComponent)]
    pub struct Stamina(pub f32);

    pub fn registry() -> Result<Registry> {
        Ok(Registry::new()
            .register::<Health>()?
            .register::<Purse>()?
            .register::<Stamina>()?
            .clone())
    }
}

/// Renames a field, and forgets about the saves that have the old name.
mod v2_draft {
    use four_scene::{Registry, Result, SceneComponent};

    use crate::v1::{Purse, Stamina};

    #[derive(SceneComponent)]
    pub struct Health {
        pub current: u16,
    }

    pub fn registry() -> Result<Registry> {
        Ok(Registry::new()
            .register::<Health>()?
            .register::<Purse>()?
            .register::<Stamina>()?
            .clone())
    }
}

/// Renames the field with an alias, widens it, and adds another.
mod v2 {
    use four_scene::{Registry, Result, SceneComponent};

    use crate::v1::{Purse, Stamina};

    #[derive(SceneComponent)]
    pub struct Health {
        #[scene(alias = "hp")]
        pub current: u32,
        #[scene(default)]
        pub regen: f32,
    }

    pub fn registry() -> Result<Registry> {
        Ok(Registry::new()
            .register::<Health>()?
            .register::<Purse>()?
            .register::<Stamina>()?
            .clone())
    }
}

/// Splits coins into gold and silver, which takes a migration, and does away with stamina.
mod v3 {
    use four_scene::serde_json::{Value, json};
    use four_scene::{BoxError, Registry, Result, SceneComponent};

    pub use crate::v2::Health;

    #[derive(SceneComponent)]
    #[scene(version = 2, migrate = split_coins)]
    pub struct Purse {
        pub gold: u32,
        pub silver: u32,
    }

    fn split_coins(_from: u32, data: &mut Value) -> Result<(), BoxError> {
        let coins = data["coins"].as_u64().ok_or("the purse has no coins")?;
        *data = json!({"gold": coins / 100, "silver": coins % 100});
        Ok(())
    }

    pub fn registry() -> Result<Registry> {
        Ok(Registry::new().register::<Health>()?.register::<Purse>()?.retire("stamina")?.clone())
    }
}

fn main() -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let (file, lock) =
        (folder.path().join("save.scene.json"), folder.path().join("scene-schema.lock"));
    let load =
        |game: &Registry| Scene::load_with(&file, &LoadOptions::new().registry(game.clone()));
    let save = |game: &Registry, scene: &Scene| {
        scene.save_with(&file, &SaveOptions::new().registry(game.clone()))
    };

    let game = v1::registry()?;
    game.update_lock(&lock, &[])?;
    let mut scene = Scene::with_seed(1);
    let player = scene.spawn("player");
    scene.insert(player, v1::Health { hp: 80 })?;
    scene.insert(player, v1::Purse { coins: 1234 })?;
    scene.insert(player, v1::Stamina(0.5))?;
    save(&game, &scene)?;
    println!("Version 1 saves:\n{}", std::fs::read_to_string(&file)?);

    let draft = v2_draft::registry()?;
    assert!(load(&draft).is_err());
    let error = draft.check_lock(&lock).expect_err("the lock catches the rename");
    let caught = &error.diagnostics()[0];
    assert_eq!((caught.component(), caught.field()), (Some("health"), Some("hp")));
    assert!(caught.message().contains(r#"add `#[scene(alias = "hp")]` to the field "current""#));
    println!("A draft of version 2 cannot load that, and the lock says so first:\n{error}\n");

    let game = v2::registry()?;
    game.update_lock(&lock, &[])?;
    let mut scene = load(&game)?;
    let health = scene.get_mut::<v2::Health>(player).ok_or("no health")?;
    assert_eq!((health.current, health.regen), (80, 0.0));
    health.regen = 1.5;
    save(&game, &scene)?;
    println!("Version 2, with the alias, saves:\n{}", std::fs::read_to_string(&file)?);

    let game = v3::registry()?;
    game.update_lock(&lock, &[])?;
    let scene = load(&game)?;
    let purse = scene.get::<v3::Purse>(player).ok_or("no purse")?;
    assert_eq!((purse.gold, purse.silver), (12, 34));
    assert_eq!(scene.get::<v3::Health>(player).ok_or("no health")?.regen, 1.5);
    assert_eq!(scene.component_names(player), ["health", "purse"]);
    assert!(scene.warnings().is_empty());
    save(&game, &scene)?;
    println!(
        "Version 3 migrates the purse and drops stamina:\n{}",
        std::fs::read_to_string(&file)?
    );

    println!("The lock now reads:\n{}", std::fs::read_to_string(&lock)?);
    Ok(())
}
