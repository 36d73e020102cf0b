//! The lock on values with versions, flattened structs and trait objects.

use four_scene::{SceneComponent, SceneValue, scene_impl, scene_trait};

use crate::support::*;

fn with_a_byte() -> four_scene::Registry {
    build! {
        #[derive(SceneValue)]
        struct Grid { cells: u8 }
        #[derive(SceneComponent)]
        struct It { walls: Grid, floors: Vec<Grid> }
    }
}

fn at_version_2() -> four_scene::Registry {
    build! {
        #[derive(SceneValue)]
        #[scene(version = 2, migrate = unchanged)]
        struct Grid { cells: String }
        #[derive(SceneComponent)]
        struct It { walls: Grid, floors: Vec<Grid> }
    }
}

#[test]
fn a_break_in_a_value_is_cured_by_a_migration_on_that_value() {
    let changed = build! {
        #[derive(SceneValue)]
        struct Grid { cells: String }
        #[derive(SceneComponent)]
        struct It { walls: Grid, floors: Vec<Grid> }
    };
    let found = breaks(&[&with_a_byte(), &changed]);
    assert!(found[0].ends_with("`#[scene(version = 2, migrate = …)]` on `Grid`"), "{found:?}");
    assert_safe(&[&with_a_byte(), &at_version_2()]);
}

#[test]
fn a_version_excuses_nothing_later_and_cannot_be_lowered() {
    let changed_again = build! {
        #[derive(SceneValue)]
        #[scene(version = 2, migrate = unchanged)]
        struct Grid { cells: bool }
        #[derive(SceneComponent)]
        struct It { walls: Grid, floors: Vec<Grid> }
    };
    let found = breaks(&[&at_version_2(), &changed_again]);
    assert!(found[0].ends_with("`#[scene(version = 3, migrate = …)]` on `Grid`"), "{found:?}");
    let lowered = breaks(&[&at_version_2(), &with_a_byte()]);
    assert!(lowered[0].contains("version"), "{lowered:?}");
}

#[test]
fn only_a_lock_that_records_such_a_version_is_of_the_second_format() {
    assert!(Lock::of(&[&with_a_byte()]).text().contains("lock-version 1\n"));
    assert!(Lock::of(&[&at_version_2()]).text().contains("lock-version 2\n"));
}

#[test]
fn flattening_and_transparent_change_no_line() {
    let plain = build! {
        #[derive(SceneComponent)]
        struct It { a: u8, #[scene(alias = "bee", default)] b: u8, c: u8 }
    };
    let wrapped = build! {
        #[derive(SceneValue)]
        #[scene(transparent)]
        struct Count { value: u8 }
        #[derive(SceneValue)]
        struct Part { #[scene(alias = "bee", default)] b: u8, c: Count }
        #[derive(SceneComponent)]
        struct It { a: u8, #[scene(flatten)] part: Part }
    };
    assert_eq!(Lock::of(&[&plain, &wrapped]).text(), Lock::of(&[&plain]).text());
}

macro_rules! with_implementations {
    ($($name:literal $(alias $alias:literal)? = $ty:ty),*) => {
        build! {
            #[scene_trait]
            trait Effect {}
            $(#[scene_impl(name = $name $(, alias = $alias)?)] impl Effect for $ty {})*
            #[derive(SceneComponent)]
            struct It(Vec<Box<dyn Effect>>);
        }
    };
}

#[test]
fn an_implementation_may_be_added_or_renamed_with_an_alias_but_not_dropped_or_changed() {
    let first = with_implementations!("burn" = u8);
    assert_safe(&[&first, &with_implementations!("fire" alias "burn" = u8, "ice" = bool)]);
    let renamed = breaks(&[&first, &with_implementations!("fire" = u8)]);
    assert!(renamed[0].contains(r#"`#[scene_impl(alias = "burn")]`"#), "{renamed:?}");
    assert_eq!(breaks(&[&first, &with_implementations!("burn" = bool)]).len(), 1);
}
