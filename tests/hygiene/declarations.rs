//! Unusual ways to declare a type.

use four_scene::{SceneComponent, SceneValue};

use crate::support::assert_saved_as;

#[test]
fn raw_identifiers_are_saved_without_their_prefix() {
    #[derive(SceneValue)]
    #[expect(non_camel_case_types)]
    enum r#enum {
        r#match { r#in: u8 },
    }
    #[derive(SceneComponent)]
    #[expect(non_camel_case_types)]
    struct r#struct {
        r#type: r#enum,
    }
    assert_saved_as(
        r#struct { r#type: r#enum::r#match { r#in: 1 } },
        r#"{"struct": {"type": {"match": {"in": 1}}}}"#,
    );
}

#[test]
fn a_macro_can_supply_any_part() {
    macro_rules! component {
        ($name:ident, $whole:meta, $check:path, $field:ident: $ty:ty = $default:expr, $marker:ty) => {
            #[derive(SceneComponent)]
            #[scene($whole, validate = $check)]
            struct $name {
                #[scene(default = $default)]
                $field: $ty,
                marker: $marker,
            }
        };
    }
    fn is_some(made: &Made) -> Result<(), &'static str> {
        made.level.map(drop).ok_or("no level")
    }
    component!(Made, name = "by-macro", is_some, level: Option<u8> = Option::default, std::marker::PhantomData<u8>);
    assert_saved_as(
        Made { level: Some(1), marker: std::marker::PhantomData },
        r#"{"by-macro": {"level": 1}}"#,
    );
}

#[test]
fn the_crate_can_be_reached_by_another_path() {
    mod engine {
        pub use four_scene as scenes;
    }
    #[derive(engine::scenes::SceneComponent)]
    #[scene(crate = engine::scenes)]
    struct Reexported(u8);
    assert_saved_as(Reexported(1), r#"{"reexported": 1}"#);
}

#[test]
fn packed_fields_are_copied_and_never_borrowed() {
    #[derive(SceneComponent, Default)]
    #[scene(default)]
    #[repr(C, packed(2))]
    struct Packed {
        flag: u8,
        count: u64,
    }
    assert_saved_as(Packed { flag: 1, count: 2 }, r#"{"packed": {"flag": 1, "count": 2}}"#);
}

#[test]
fn deprecated_and_disabled_members_raise_no_warning() {
    #[derive(SceneComponent, Default)]
    struct Ageing {
        #[deprecated]
        old: u8,
        #[cfg(false)]
        absent: std::time::Instant,
    }
    assert_saved_as(Ageing::default(), r#"{"ageing": {"old": 0}}"#);
}
