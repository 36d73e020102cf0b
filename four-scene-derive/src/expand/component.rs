//! What makes a value a component: its descriptor, and its registration at link time.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{bounds, shape};
use crate::model::{Container, Instance};
use crate::{names, types};

pub fn registered(container: &Container<'_>, instance: &Instance<'_>) -> TokenStream {
    let attrs = &container.attrs;
    let ty =
        instance.ty.map_or_else(|| container.ident.to_token_stream(), ToTokens::to_token_stream);
    let (name, aliases, docs) = (&instance.name, &instance.aliases, &attrs.docs);
    let version = container.version();
    let migration = migration(container);
    // The compiler lists a trait's implementors under an error, and ours would only distract. A
    // user's type cannot have the attribute: it does not resolve under `no_implicit_prelude`.
    let unlisted = names::is_in_four_scene().then(|| quote!(#[diagnostic::do_not_recommend]));
    let spelling = types::spelling(&ty);
    let state = container.has_state().then(|| {
        quote! {
            const __STATE: __four::Option<&'static __four::StateCodec> =
                __four::Some(&__four::StateCodec::of::<Self>());
        }
    });
    let is_lenient = attrs.lenient.is_some();
    quote! {
        const _: () = {
            static __INFO: __four::ComponentInfo =
                __four::ComponentInfo::__new::<#ty>(#name, &[#(#aliases),*], #docs, #version, #is_lenient);

            __four::submit_linked!(#spelling, __four::Registration::Component(&__INFO));

            #[automatically_derived]
            #unlisted
            impl __four::SceneComponent for #ty {
                #migration
                #state
                __four::binding!();

                #[inline]
                fn __info() -> &'static __four::ComponentInfo {
                    &__INFO
                }
            }
        };
    }
}

/// An item of the impl, so that `Self::function` works.
fn migration(container: &Container<'_>) -> Option<TokenStream> {
    let function = shape::migration(container)?;
    Some(quote!(const __MIGRATE: __four::Option<__four::Migrate> = __four::Some(#function);))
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
    let migration = migration(container);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics __four::SceneComponent for #ident #type_generics #where_clause {
            #migration

            fn __info() -> &'static __four::ComponentInfo {
                __four::unreachable!()
            }
        }
    }
}
