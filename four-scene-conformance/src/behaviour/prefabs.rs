//! Instances, streaming, and spawning many copies.

use four_scene::world::{self, Host, Prefab};

use super::references::target;
use crate::game::Game;
use crate::levels::{CHEST, as_saved, chest, names, scene, vault};
use crate::samples::Light;
use crate::subject::{Subject, Twin};

pub fn an_edit_of_a_member_is_saved_as_an_override<S: Subject>() {
    let mut game = Game::<S>::of(vault(false));
    assert_eq!(game.text(), as_saved(vault(false)));
    let (lid, gem) = (game.one("lid"), game.one("gem"));
    assert_eq!((target(&game, gem), target(&game, game.one("thief"))), (lid, gem));
    game.modify(lid, |light: &mut Light| light.watts = 1);

    let mut expected = scene(vault(false));
    let light = <S as Twin<Light>>::held(Light { hue: 1, watts: 1, heat: 0 });
    *expected.get_mut(game.id(lid)).unwrap() = light;
    assert_eq!(game.text(), expected.to_json().unwrap());
    game.host.despawn(gem);
    assert_eq!(names(game.text()), ["chest", "lid", "thief"]);

    game.load(vault(false));
    assert_eq!((game.text(), game.one("lid")), (as_saved(vault(false)), lid));
}

pub fn a_reference_into_a_placeholder_comes_alive_with_its_instance<S: Subject>() {
    let mut game = Game::<S>::of(vault(true));
    let (chest, awaited) = (game.one("chest"), target(&game, game.one("thief")));
    assert_eq!(game.named("gem"), []);
    assert_eq!(game.text(), as_saved(vault(true)));
    let (mut twin, id) = (scene(vault(true)), game.id(chest));
    twin.load_subtree(id).and_then(|()| twin.unload_subtree(id)).unwrap();
    let unloaded = twin.to_json().unwrap();
    for _ in 0..2 {
        world::load_subtree(&mut game.host, chest).unwrap();
        assert_eq!(game.one("gem"), awaited);
        assert_eq!(game.entry(awaited).parent, Some(game.one("lid")));
        assert_eq!(target(&game, awaited), game.one("lid"));

        assert_eq!(world::unload_subtree(&mut game.host, chest).unwrap(), []);
        assert_eq!((game.named("lid"), game.named("gem")), (vec![], vec![]));
        assert!(game.host.contains(awaited), "a member that is referred to is only emptied");
        assert_eq!(game.text(), unloaded);
    }
}

pub fn edits_of_members_outlast_unloading_and_saving<S: Subject>() {
    let mut game = Game::<S>::of(vault(true));
    let chest = game.one("chest");
    world::load_subtree(&mut game.host, chest).unwrap();
    game.modify(game.one("lid"), |light: &mut Light| light.watts = 1);
    world::unload_subtree(&mut game.host, chest).unwrap();

    for mut game in [Game::<S>::of(game.text()), game] {
        let chest = game.one("chest");
        world::load_subtree(&mut game.host, chest).unwrap();
        assert_eq!(game.get(game.one("lid")), Some(Light { hue: 1, watts: 1, heat: 0 }));
    }
}

pub fn a_file_that_is_spawned_twice_has_two_instances<S: Subject>() {
    for is_lazy in [false, true] {
        let mut game = Game::<S>::of(vault(is_lazy));
        let spawned = game.add(vault(is_lazy));
        let &[chest, thief] = spawned.roots() else { panic!("the file has two roots") };
        world::load_subtree(&mut game.host, chest).unwrap();
        let lid = game.entry(target(&game, thief)).parent.unwrap();
        assert_eq!(game.entry(lid).parent, Some(chest));
        let saved = game.text();
        assert_eq!((saved.matches(CHEST).count(), saved.matches("overrides").count()), (2, 0));
    }
}

pub fn each_spawn_of_a_prefab_has_its_own_ids_and_references<S: Subject>() {
    let prefab = Prefab::new(scene(chest(5))).unwrap();
    let mut game = Game::<S>::new();
    for _ in 0..3 {
        let spawned = world::spawn_prefab(&mut game.host, &prefab).unwrap();
        let [lid, gem] = ["lid", "gem"].map(|id| spawned.entities()[&id.parse().unwrap()]);
        assert_eq!(spawned.roots(), [lid]);
        assert_eq!((game.entry(gem).parent, target(&game, gem)), (Some(lid), lid));
        assert_eq!(game.get(lid), Some(Light { hue: 1, watts: 5, heat: 0 }));
        assert_eq!(world::entity_of(&game.host, game.id(gem)), Some(gem));
        game.modify(lid, |light: &mut Light| light.watts = 0);
    }
    assert_eq!(names(game.text()), ["lid", "gem"].repeat(3));
}
