//! The derive macros of [four-scene](https://docs.rs/four-scene). Use them through that crate.
//!
//! A derive runs in three stages: `model` parses the input with the help of `attr`, `validate`
//! checks the rules between attributes, and `expand` writes the code. `objects` has the two attributes
//! for trait objects.

mod attr;
mod expand;
mod grammar;
mod mistakes;
mod model;
mod names;
mod objects;
mod types;
mod validate;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::mistakes::Mistakes;
use crate::model::{Container, Derive};

/// Makes a type a component: it can be inserted into a scene, and it saves and loads.
#[proc_macro_derive(SceneComponent, attributes(scene))]
pub fn derive_scene_component(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Derive::Component).into()
}

/// Makes a type usable as a field of a component.
#[proc_macro_derive(SceneValue, attributes(scene))]
pub fn derive_scene_value(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Derive::Value).into()
}

/// Lets `Box<dyn Trait>` and `Arc<dyn Trait>` be fields of a component.
///
/// Each `impl` of the trait, in any crate, then needs [`#[scene_impl]`](macro@scene_impl), or it does
/// not compile. The trait gains the supertraits `Any`, `Send` and `Sync`. It takes `crate = path`, as
/// the derives do.
#[proc_macro_attribute]
pub fn scene_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    objects::of_trait(arguments.into(), item.into()).into()
}

/// Registers an implementation of a trait that has [`#[scene_trait]`](macro@scene_trait).
///
/// The type needs `#[derive(SceneValue)]`, which also gives it its `version`. It is saved under its
/// name in kebab case, or under `name = "…"`. Each `alias = "…"` is a former name.
#[proc_macro_attribute]
pub fn scene_impl(arguments: TokenStream, item: TokenStream) -> TokenStream {
    objects::of_impl(arguments.into(), item.into()).into()
}

fn derive(input: &DeriveInput, derive: Derive) -> proc_macro2::TokenStream {
    let mut mistakes = Mistakes::default();
    let container = Container::parse(input, derive, &mut mistakes);
    validate::container(&container, &mut mistakes);
    match mistakes.into_errors() {
        None => expand::implementation(&container),
        Some(mut errors) => {
            errors.extend(expand::stand_in(&container));
            errors
        }
    }
}
