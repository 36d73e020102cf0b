//! Changes to whole components: names, versions and retirement.

use four_scene::{Registry, SceneComponent, SceneValue};

use crate::support::{assert_safe, breaks, build, registry, unchanged};

const OR_LINK: &str =
    "or if its type still exists, the linker left it out: add `use its_crate as _;`";

#[derive(SceneComponent)]
struct Stamina(u8);

#[derive(SceneComponent)]
struct Energy(u8);

fn retiring(name: &str) -> Registry {
    Registry::new().retire(name).unwrap().clone()
}

#[test]
fn a_missing_component_is_retired_or_was_not_linked() {
    assert_eq!(
        breaks(&[&registry!(Stamina), &Registry::new()]),
        [format!(
            r#"component "stamina": is gone; if it is gone for good, add `four_scene::retire!("stamina");`; {OR_LINK}"#
        )]
    );
}

#[test]
fn a_component_that_is_renamed_and_changed_is_offered_an_alias_first() {
    #[derive(SceneComponent)]
    struct Vigour {
        current: u8,
    }

    assert_eq!(
        breaks(&[&registry!(Stamina), &registry!(Vigour)]),
        [format!(
            r#"component "stamina": is gone; if it was renamed, add `#[scene(alias = "stamina")]` to its type; or if it is gone for good, add `four_scene::retire!("stamina");`; {OR_LINK}"#
        )]
    );
}

#[test]
fn a_renamed_component_needs_an_alias_for_good() {
    let aliased = build! {
        #[derive(SceneComponent)]
        #[scene(name = "energy", alias = "stamina")]
        struct It(u8);
    };
    assert_eq!(
        breaks(&[&registry!(Stamina), &registry!(Energy)]),
        [format!(
            r#"component "stamina": seems renamed to "energy"; add `#[scene(alias = "stamina")]` to `Energy`; or if it is gone for good, add `four_scene::retire!("stamina");`; {OR_LINK}"#
        )]
    );
    assert_eq!(
        breaks(&[&registry!(Stamina), &aliased, &registry!(Energy)]),
        [
            r#"component "energy": no longer answers to "stamina", which saved scenes may use; add `#[scene(alias = "stamina")]` to `Energy`"#
        ]
    );
    assert_eq!(
        breaks(&[&aliased, &registry!(Energy, Stamina)]),
        [
            r#"component "energy": was once called "stamina", and such payloads would now load as `Stamina`; choose another saved name for `Stamina`, and restore `alias = "stamina"`"#
        ]
    );
    assert_eq!(
        breaks(&[&registry!(Energy, Stamina), &aliased]),
        [
            r#"component "stamina": loads as `It`, and so does "energy": a node that has both would lose one; retire one name, and join the two in a `save_version!` migration"#
        ]
    );
}

#[test]
fn a_generic_component_takes_its_alias_in_register() {
    #[derive(SceneComponent)]
    #[scene(register(name = "pool", ty = Pool<Stamina>))]
    struct Pool<T>(T);

    let message = &breaks(&[&registry!(Stamina), &registry!(Pool<Stamina>)])[0];
    let fix = message.split("; ").nth(1).unwrap();
    assert_eq!(fix, r#"add `alias = "stamina"` to the `register(…)` of `Pool<Stamina>`"#);
}

#[test]
fn a_retirement_has_to_stay_and_its_name_is_spent() {
    let (old, retired) = (registry!(Stamina), retiring("stamina"));
    assert_eq!(
        breaks(&[&old, &retired, &Registry::new()]),
        [
            r#"component "stamina": is no longer retired, but saved scenes may still hold it; restore `four_scene::retire!("stamina");`"#
        ]
    );
    assert_eq!(
        breaks(&[&old, &retired, &old]),
        [
            r#"component "stamina": was retired, and its old payloads would now load as `Stamina`; choose another saved name for `Stamina`, and restore `four_scene::retire!("stamina");`"#
        ]
    );
}

#[test]
fn a_higher_version_excuses_any_payload_and_cannot_go_down() {
    let first = build!(
        #[derive(SceneComponent)]
        struct It(u8);
    );
    let second = build! {
        #[derive(SceneComponent)]
        #[scene(version = 2, migrate = unchanged)]
        struct It { text: String }
    };
    assert_eq!(
        breaks(&[&first, &second, &first]),
        [
            r#"component "it": went down from version 2 to 1; restore `#[scene(version = 2, migrate = …)]` on `It`"#
        ]
    );
}

#[test]
fn a_migration_does_not_excuse_the_components_that_hold_its_type() {
    let old = {
        #[derive(SceneComponent)]
        struct Health(u32, u32);
        #[derive(SceneComponent)]
        struct Boss(Vec<Health>);
        registry!(Health, Boss)
    };
    let new = {
        #[derive(SceneComponent)]
        #[scene(version = 2, migrate = unchanged)]
        struct Health(u32, f32);
        #[derive(SceneComponent)]
        struct Boss(Vec<Health>);
        registry!(Health, Boss)
    };
    assert_eq!(
        breaks(&[&old, &new]),
        [
            r#"component "boss", field "[][1]": changed from u32 to f32; change the type back; or convert old values with `#[scene(version = 2, migrate = …)]` on `Boss` (the migration of `Health` does not run in a field)"#
        ]
    );
}

#[test]
fn a_nested_change_names_every_component_that_holds_it() {
    macro_rules! holding {
        ($($fields:tt)*) => {{
            #[derive(SceneValue)]
            struct Item { $($fields)* }
            #[derive(SceneComponent)]
            struct Bag { items: Vec<Item>, best: Option<Item> }
            #[derive(SceneComponent)]
            struct Pickup(Item);
            registry!(Bag, Pickup)
        }};
    }
    assert_eq!(
        breaks(&[&holding!(id: u8), &holding!(id: u8, count: u8)]),
        [
            r#"component "bag", field "best.count": is new and required, so saved scenes lack it; also in component "pickup", field "count"; add `#[scene(default)]` to the field "count" of `Item`; or convert old values with `#[scene(version = 2, migrate = …)]` on `Item`"#
        ]
    );
}

#[test]
fn leniency_has_to_stay_and_excuses_nothing() {
    let strict = build!(
        #[derive(SceneComponent)]
        struct It {
            level: Option<u8>,
        }
    );
    let lenient = build!(
        #[derive(SceneComponent)]
        #[scene(lenient)]
        struct It {
            level: Option<u8>,
        }
    );
    let changed = build!(
        #[derive(SceneComponent)]
        #[scene(lenient)]
        struct It {
            level: Option<bool>,
        }
    );
    assert_eq!(
        breaks(&[&strict, &lenient, &strict]),
        [
            r#"component "it": is no longer lenient, so payloads that loaded before may fail; restore `#[scene(lenient)]` on `It`"#
        ]
    );
    assert_eq!(breaks(&[&lenient, &changed]).len(), 1);
}

#[test]
fn the_save_version_cannot_go_down_and_excuses_nothing() {
    let at = |mut registry: Registry, version| {
        registry.set_save_version(version, |_, _| Ok(())).unwrap().clone()
    };
    assert_safe(&[&registry!(Stamina), &at(registry!(Stamina), 3)]);
    assert_eq!(
        breaks(&[&at(registry!(Stamina), 3), &registry!(Stamina)]),
        [
            "the save version went down from 3 to 1; restore `four_scene::save_version!(3, migrate = …);`"
        ]
    );
    assert_eq!(breaks(&[&registry!(Stamina), &at(Registry::new(), 2)]).len(), 1);
}
