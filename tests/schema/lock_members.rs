//! Changes to fields and variants.

use std::collections::BTreeSet;

use four_scene::{Registry, SceneComponent, SceneValue};

use crate::support::{assert_safe, breaks, build, or_migrate};

macro_rules! it {
    ($($declaration:tt)*) => { build!(#[derive(SceneComponent)] $($declaration)*) };
}

/// Each expected message starts at the field's path, and leaves out the migration.
#[track_caller]
fn assert_breaks(builds: &[&Registry], expected: &[&str]) {
    assert_breaks_in("It", builds, expected);
}

/// As [`assert_breaks`], where the migration is offered on `ty`.
#[track_caller]
fn assert_breaks_in(ty: &str, builds: &[&Registry], expected: &[&str]) {
    let whole = |middle| format!("component \"it\", field {middle}; {}", or_migrate(ty));
    assert_eq!(breaks(builds), expected.iter().map(whole).collect::<Vec<_>>());
}

#[test]
fn a_renamed_field_needs_an_alias_for_good() {
    let old = it!(
        struct It {
            hp: u32,
        }
    );
    let bare = it!(
        struct It {
            current: u32,
        }
    );
    let aliased = it!(
        struct It {
            #[scene(alias = "hp")]
            current: u32,
        }
    );
    assert_breaks(
        &[&old, &bare],
        &[
            r#""hp": seems renamed to "current"; add `#[scene(alias = "hp")]` to the field "current" of `It`; or if it is gone for good, add `#[scene(discard = "hp")]` to `It`"#,
        ],
    );
    assert_breaks(
        &[&old, &aliased, &bare],
        &[
            r#""current": no longer answers to "hp", which saved scenes may use; add `#[scene(alias = "hp")]` to the field "current" of `It`"#,
        ],
    );
    assert_safe(&[
        &old,
        &aliased,
        &it!(
            struct It {
                #[scene(alias = "current")]
                hp: u32,
            }
        ),
    ]);
}

#[test]
fn a_rename_is_told_from_a_removal_by_name_and_then_by_type() {
    let old = it!(
        struct It {
            colour: u8,
            label: String,
            seen: bool,
        }
    );
    let new = it!(
        struct It {
            color: u8,
            count: u8,
            title: String,
        }
    );
    assert_breaks(
        &[&old, &new],
        &[
            r#""colour": seems renamed to "color"; add `#[scene(alias = "colour")]` to the field "color" of `It`; or if it is gone for good, add `#[scene(discard = "colour")]` to `It`"#,
            r#""label": seems renamed to "title"; add `#[scene(alias = "label")]` to the field "title" of `It`; or if it is gone for good, add `#[scene(discard = "label")]` to `It`"#,
            r#""seen": is gone; if it is gone for good, add `#[scene(discard = "seen")]` to `It`"#,
            r#""count": is new and required, so saved scenes lack it; add `#[scene(default)]` to the field "count" of `It`"#,
        ],
    );
}

#[test]
fn advice_spells_a_name_as_the_attribute_does() {
    assert_breaks(
        &[
            &it!(
                struct It {
                    #[scene(name = "$cost")]
                    cost: u8,
                }
            ),
            &it!(
                struct It {}
            ),
        ],
        &[
            r#""$$cost": is gone; if it is gone for good, add `#[scene(discard = "$cost")]` to `It`"#,
        ],
    );
}

#[test]
fn a_default_has_to_stay() {
    assert_breaks(
        &[
            &it!(
                struct It {}
            ),
            &it!(
                struct It {
                    #[scene(default)]
                    regen: f32,
                    note: Option<String>,
                }
            ),
            &it!(
                struct It {
                    regen: f32,
                    note: Option<String>,
                }
            ),
        ],
        &[
            r#""regen": is now required, but saved scenes may lack it; add `#[scene(default)]` to the field "regen" of `It`"#,
        ],
    );
    assert_breaks(
        &[
            &it!(
                struct It(u8, u8);
            ),
            &it!(
                struct It(u8, u8, u8);
            ),
        ],
        &[
            r#""[2]": is required, but saved scenes may lack it; use a tuple struct, with `#[scene(default)]` on its item 2"#,
        ],
    );
}

#[test]
fn a_discard_has_to_stay_and_its_name_is_spent() {
    let old = it!(
        struct It {
            mana: u8,
        }
    );
    let discarded = it!(
        #[scene(discard = "mana")]
        struct It {}
    );
    let discards_all = it!(
        #[scene(discard)]
        struct It {}
    );
    for middle in [&discarded, &discards_all] {
        assert_breaks(
            &[
                &old,
                middle,
                middle,
                &it!(
                    struct It {}
                ),
            ],
            &[
                r#""mana": is no longer discarded, but saved scenes may still hold it; restore `#[scene(discard = "mana")]` on `It`"#,
            ],
        );
        assert_breaks(
            &[
                &old,
                middle,
                &it!(
                    struct It {
                        mana: Option<u8>,
                    }
                ),
            ],
            &[
                r#""mana": was discarded, and its old values would now load into a new field; choose another name for the field "mana" of `It`"#,
            ],
        );
    }
    assert_safe(&[&old, &discarded, &discards_all, &discarded]);
}

#[test]
fn discarding_everything_does_not_hide_a_rename() {
    let old = it!(
        #[scene(discard)]
        struct It {
            volume: u8,
        }
    );
    let new = it!(
        #[scene(discard)]
        struct It {
            #[scene(default)]
            level: u8,
        }
    );
    assert_breaks(
        &[&old, &new],
        &[
            r#""volume": seems renamed to "level"; add `#[scene(alias = "volume")]` to the field "level" of `It`; or if it is gone for good, update the lock before you add the new field"#,
        ],
    );
    assert_safe(&[
        &old,
        &it!(
            #[scene(discard)]
            struct It {}
        ),
        &new,
    ]);
}

#[test]
fn an_alias_cannot_move_to_another_field_or_join_two() {
    assert_breaks(
        &[
            &it!(
                struct It {
                    #[scene(alias = "size")]
                    width: u8,
                }
            ),
            &it!(
                struct It {
                    width: u8,
                    size: Option<u8>,
                }
            ),
        ],
        &[
            r#""width": was once called "size", and such values would now load into another field; choose another name for the field "size" of `It`, and add `#[scene(alias = "size")]` to the field "width" of `It`"#,
        ],
    );
    assert_breaks(
        &[
            &it!(
                struct It {
                    a: u8,
                    b: u8,
                }
            ),
            &it!(
                struct It {
                    #[scene(alias = "b")]
                    a: u8,
                }
            ),
        ],
        &[
            r#""b": now shares a field with "a", but saved scenes hold both; replace the alias with a `discard` on `It`"#,
        ],
    );
}

#[test]
fn variants_may_be_added_and_merged_but_not_lost() {
    let old = it!(
        enum It {
            Walk,
            Sprint,
            Swim(u8),
        }
    );
    assert_safe(&[
        &old,
        &it!(
            enum It {
                Fly,
                Swim(u16),
                #[scene(alias = "Sprint")]
                Walk,
            }
        ),
    ]);
    assert_breaks(
        &[
            &old,
            &it!(
                enum It {
                    Walk,
                    Run,
                }
            ),
        ],
        &[
            r#""Sprint": seems renamed to "Run"; add `#[scene(alias = "Sprint")]` to the variant "Run" of `It`"#,
            r#""Swim": is gone; add `#[scene(alias = "Swim")]` to the variant of `It` that replaces it"#,
        ],
    );
}

#[test]
fn a_variant_may_gain_content_that_has_defaults() {
    let old = it!(
        enum It {
            A,
            B,
        }
    );
    assert_safe(&[
        &old,
        &it!(
            enum It {
                A { level: Option<u8> },
                B(#[scene(default)] u8),
            }
        ),
    ]);
    assert_breaks(
        &[
            &old,
            &it!(
                enum It {
                    A { level: u8 },
                    B(u8),
                }
            ),
        ],
        &[
            r#""A.level": is new and required, so saved scenes lack it; add `#[scene(default)]` to the field "level" of "A" in `It`"#,
            r#""B": now needs content, but saved scenes may hold its name alone; add `#[scene(default)]` to each field of the variant "B" of `It`"#,
        ],
    );
}

#[test]
fn a_variants_fields_may_move_into_a_struct() {
    assert_safe(&[
        &it!(
            enum It {
                Spring { stiffness: f32 },
            }
        ),
        &it!(
            enum It {
                Spring(Spring),
            }
            #[derive(SceneValue)]
            struct Spring {
                stiffness: f32,
            }
        ),
    ]);
}

#[test]
fn a_tag_cannot_change() {
    let plain = it!(
        struct It {
            form: Form,
        }
        #[derive(SceneValue)]
        enum Form {
            Ball { r: u8 },
        }
    );
    let tagged = it! {
        struct It { form: Form }
        #[derive(SceneValue)]
        #[scene(tag = "type")]
        enum Form { Ball { r: u8 } }
    };
    assert_breaks_in(
        "Form",
        &[&plain, &tagged],
        &[r#""form": was saved without a tag; remove `tag` from `Form`"#],
    );
    assert_breaks_in(
        "Form",
        &[&tagged, &plain],
        &[r#""form": was saved with the tag "type"; restore `#[scene(tag = "type")]` on `Form`"#],
    );
}

#[test]
fn keys_have_to_stay_distinct() {
    let old = it! {
        struct It { keys: BTreeSet<Key> }
        #[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
        enum Key { A { n: u8 }, B, C }
    };
    let new = it! {
        struct It { keys: BTreeSet<Key> }
        #[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
        #[scene(discard = "n")]
        enum Key { A, #[scene(alias = "C")] B }
    };
    assert_breaks_in(
        "Key",
        &[&old, &new],
        &[
            r#""keys[].A.n": is dropped from a key, so two saved keys may become one; restore the field"#,
            r#""keys[].C": now shares a variant with "B", so two saved keys may become one; restore the variant"#,
        ],
    );
}
