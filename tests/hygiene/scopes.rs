//! Scopes in which familiar names are missing, or mean something else.

#![allow(dead_code, unused_macros, reason = "the shadows are there to be in the way")]
#![allow(
    non_camel_case_types,
    non_upper_case_globals,
    reason = "they are named for what they shadow"
)]

#[no_implicit_prelude]
mod without_a_prelude {
    every_kind_of_output!("no-prelude", "retired-1");
}

mod with_shadowed_std {
    macro_rules! unreachable {
        () => {
            compile_error!("shadowed")
        };
    }
    macro_rules! concat {
        () => {
            compile_error!("shadowed")
        };
    }
    mod core {}
    mod diagnostic {}
    mod four_scene {}
    mod inventory {}
    mod std {}
    struct Box;
    struct Default;
    struct Err;
    struct None;
    struct Ok;
    struct Option;
    struct PhantomData;
    struct Result;
    struct Send;
    struct Some;
    struct Sync;

    every_kind_of_output!("shadowed-std", "retired-2");
}

mod with_shadowed_primitives {
    struct bool;
    struct str;
    struct u8;
    struct u32;
    struct usize;

    every_kind_of_output!("shadowed-primitives", "retired-3");
}

/// Macro hygiene does not help here: these would turn a binding of the same name into a pattern.
mod with_items_named_like_bindings {
    const decoder: () = ();
    const encoder: () = ();
    const field0: () = ();
    const value: () = ();
    static validate: () = ();
    struct fault;
    struct make;
    struct migrate;
    struct verdict;

    every_kind_of_output!("shadowed-bindings", "retired-4");
}
