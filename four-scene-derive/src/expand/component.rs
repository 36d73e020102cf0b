//! What makes a value a component: its descriptor, and its registration at link time.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use super::bounds;
use crate::model::{Container, Instance};

pub fn registered(container: &Container<'_>, instance: &Instance<'_>) -> TokenStream {
    let attrs = &container.attrs;
    let ty =
        instance.ty.map_or_else(|| container.ident.to_token_stream(), ToTokens::to_token_stream);
    let (name, aliases, docs) = (&instance.name, &instance.aliases, &attrs.docs);
    let version =
        attrs.version.as_ref().and_then(|version| version.value.base10_parse::<u32>().ok());
    let version = version.unwrap_or(1);
    // Within the impl, so that `Self::function` works.
    let migration = attrs.migrate.as_ref().map(|migrate| {
        let function = &migrate.value;
        let checked = quote_spanned!(function.span()=> __four::Some(#function));
        quote!(const __MIGRATE: __four::Option<__four::Migrate> = #checked;)
    });
    let is_lenient = attrs.lenient.is_some();
    quote! {
        const _: () = {
            __four::register! {
                __INFO for #ty = __four::ComponentInfo::__new::<#ty>(#name, &[#(#aliases),*], #docs, #version, #is_lenient)
            }

            #[automatically_derived]
            impl __four::SceneComponent for #ty {
                #migration

                #[inline]
                fn __info() -> &'static __four::ComponentInfo {
                    &__INFO
                }
            }
        };
    }
}

/// For every instantiation, since the `register` that was meant may be among the mistakes.
pub fn stand_in(container: &Container<'_>) -> TokenStream {
    let ident = container.ident;
    let mut generics = bounds::of(container);
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(syn::parse_quote!(Self: __four::Send + __four::Sync));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics __four::SceneComponent for #ident #type_generics #where_clause {
            fn __info() -> &'static __four::ComponentInfo {
                __four::unreachable!()
            }
        }
    }
}
