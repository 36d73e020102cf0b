//! A reload's changes to what lies beside the nodes.

use four_scene::serde_json::{Value, json};
use four_scene::{AssetCatalog, AssetRef, Channel, Clip, Context, Document, Interpolation};
use four_scene::{LoadOptions, Property, SceneComponent, Skin};

use crate::game::*;
use crate::support::{file, id};

#[test]
fn globals_and_meta_change_field_by_field() {
    let level = |n| {
        let globals = format!(r#""globals": {{"light": {{"hue": 1, "watts": {n}}}}}"#);
        file(&format!(r#""meta": {{"round": {n}, "score": 0}}, {globals}, "nodes": []"#))
    };
    let mut game = Game::new(&level(1));
    game.scene.set_global(Light { hue: 2, watts: 1, heat: 3 });
    game.scene.set_global(Span { from: 0, to: 1 });
    game.scene.set_meta(&json!({"round": 1, "score": 50})).unwrap();

    game.edit(&level(2));
    assert_eq!(game.scene.global(), Some(&Light { hue: 2, watts: 2, heat: 3 }));
    assert_eq!(game.scene.meta::<Value>().unwrap(), Some(json!({"round": 2, "score": 50})));
    game.edit(&nodes(""));
    assert_eq!(game.scene.component_names(None), ["span"]);
    assert_eq!(game.scene.meta::<Value>().unwrap(), None);
}

#[test]
fn skins_and_clips_follow_the_file_and_those_of_the_game_stay() {
    let rise = |height| {
        let (times, values) = ([0.0, 1.0], [0.0, 0.0, 0.0, 0.0, height, 0.0]);
        let kind = Interpolation::Linear;
        Clip::new("rise", [Channel::new(id("a"), Property::Translation, kind, times, values)])
    };
    let mut level = Document::from_json(&tree("a b")).unwrap();
    let clip = level.add_clip(rise(2.0)).unwrap();
    let old = level.add_skin(Skin::new("old", [id("a")])).unwrap();
    let mut game = Game::new(&level.to_json().unwrap());
    game.scene.add_skin(Skin::new("own", [id("b")])).unwrap();

    level.set_clip(clip, rise(6.0)).unwrap();
    level.remove_skin(old).unwrap();
    level.add_skin(Skin::new("new", [id("b")])).unwrap();
    game.edit(&level.to_json().unwrap());
    let mut names: Vec<_> = game.scene.skins(None).map(|(_, skin)| skin.name.to_string()).collect();
    names.sort();
    assert_eq!(names, ["new", "own"]);
    game.scene.apply_clip(clip, 0.5).unwrap();
    assert_eq!(game.scene.transform(id("a")).unwrap().position, [0.0, 3.0, 0.0]);
}

#[derive(SceneComponent)]
struct Sign {
    font: AssetRef<Vec<u8>>,
    #[scene(transient)]
    wear: u8,
}

fn with_fonts(options: LoadOptions) -> LoadOptions {
    let catalog = AssetCatalog::new();
    catalog.set_loader(|it| Ok(AssetRef::new(it.bytes().ok_or("it is not embedded")?.to_vec())));
    options.context(Context::new().with(catalog))
}

fn sign(font: u8) -> String {
    let sign = node("sign", r#""components": {"sign": {"font": {"$asset": "serif"}}}"#);
    let mut document = Document::from_json(&nodes(&sign)).unwrap();
    document.embed_bytes("serif", [font]);
    document.to_json().unwrap()
}

#[test]
fn a_changed_embedded_asset_reaches_the_components_that_name_it() {
    let mut game = Game::with(&sign(1), with_fonts);
    game.scene.embed_bytes("own", [7]);
    game.scene.get_mut::<Sign>(id("sign")).unwrap().wear = 5;
    assert_eq!(game.edit(&sign(2)).changed(), [id("sign")]);

    let live = game.scene.get::<Sign>(id("sign")).unwrap();
    assert_eq!((live.font[0], live.wear), (2, 5));
    assert_eq!(game.scene.embedded_bytes("serif"), Some(&[2][..]));
    assert_eq!(game.scene.embedded_keys().collect::<Vec<_>>(), ["own", "serif"]);
    assert_eq!(game.scene.to_document().unwrap().embedded_bytes("serif"), Some(&[2][..]));
}

#[test]
fn so_does_one_that_a_prefab_embeds() {
    let mut game = Game::with(&nodes(""), with_fonts);
    game.prefabs.write("sign", sign(1));
    game.edit(&nodes(&instance("a", "sign", "")));
    assert_eq!(game.scene.get::<Sign>(id("a/sign")).unwrap().font[0], 1);
    game.edit_prefab("sign", &sign(2));
    assert_eq!(game.scene.get::<Sign>(id("a/sign")).unwrap().font[0], 2);
    assert_eq!(game.scene.to_document().unwrap().embedded_keys().count(), 0);
}
