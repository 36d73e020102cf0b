//! Writes the code. It trusts its input, and it emits descriptions and calls, never algorithms.
//!
//! Everything is reached through `__four`, an alias of the library's hidden module, so that the
//! output depends on nothing that is in scope at the type.

mod bounds;
mod calls;
mod carry;
mod checks;
mod codec;
mod component;
mod field;
mod outline;
mod shape;
mod state;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::model::{Container, Derive};

pub fn implementation(container: &Container<'_>) -> TokenStream {
    let (checks, check) = outline::checked(container);
    let (shape, carry) = (shape::of(container), carry::method(container));
    let outline = outline::constant(container).filter(|_| !container.has_state());
    let plain = codec::plain(container);
    let value = value_impl(
        container,
        &quote!({ #check #shape }),
        &codec::encode(container),
        &codec::decode(container),
        &quote!(#outline #plain #carry),
    );
    let components = container
        .instances()
        .into_iter()
        .map(|instance| component::registered(container, &instance));
    let state = state::implementation(container);
    in_anonymous_const(container, &quote!(#value #checks #state #(#components)*))
}

/// Implementations that only have to type-check, for a type with mistakes. They keep each use of the
/// type from becoming an error of its own, and they still find the fields that have no codec.
pub fn stand_in(container: &Container<'_>) -> TokenStream {
    let never = quote!(__four::unreachable!());
    let checks = checks::of(container);
    // Whatever flattens this type has made no mistake.
    let outline = (!container.has_state()).then(|| {
        quote!(
            const __OUTLINE: __four::Outline =
                __four::Outline::Fields(&[], &[__four::Outline::Other]);
        )
    });
    let value = value_impl(
        container,
        &quote!({ #never }),
        &quote!(#checks #never),
        &never,
        &quote!(#outline),
    );
    let component = (container.derive == Derive::Component).then(|| component::stand_in(container));
    in_anonymous_const(container, &quote!(#value #component))
}

fn value_impl(
    container: &Container<'_>,
    shape: &TokenStream,
    encode: &TokenStream,
    decode: &TokenStream,
    other_items: &TokenStream,
) -> TokenStream {
    let ident = container.ident;
    let generics = bounds::of(container);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    // In a field its state would be out of a snapshot's reach, so such a component is no value.
    let (codec, shape) = match container.has_state() {
        true => (quote!(Storable), quote!(const __SHAPE: __four::ShapeFn = || #shape;)),
        false => (quote!(SceneValue), quote!(fn __shape() -> &'static __four::Shape #shape)),
    };
    quote! {
        #[automatically_derived]
        impl #impl_generics __four::#codec for #ident #type_generics #where_clause {
            #shape

            #[inline]
            fn __encode(&self, __encoder: &mut __four::Encoder) -> __four::Result<(), __four::Fault> {
                #encode
            }

            #[inline]
            fn __decode(__decoder: &mut __four::Decoder<'_>) -> __four::Result<Self, __four::Fault> {
                #decode
            }

            #other_items
        }

        #[automatically_derived]
        impl #impl_generics __four::SceneComponentIncludesSceneValueSoRemoveThatDerive
            for #ident #type_generics #where_clause {}
    }
}

fn in_anonymous_const(container: &Container<'_>, items: &TokenStream) -> TokenStream {
    let library = match &container.attrs.crate_path {
        Some(path) => path.value.to_token_stream(),
        None => quote!(::four_scene),
    };
    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #library::__private as __four;
            #items
        };
    }
}
