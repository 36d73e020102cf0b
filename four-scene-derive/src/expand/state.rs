//! The second codec of a component that has `snapshot` fields.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::calls::Calls;
use super::{bounds, codec, shape};
use crate::model::{Container, Field};

pub fn implementation(container: &Container<'_>) -> Option<TokenStream> {
    if !container.has_state() {
        return None;
    }
    let fields: Vec<_> = container.fields().filter(|field| field.is_state()).collect();
    let (shape, encode, restore) =
        (shape(container, &fields), encode(&fields), restore(container, &fields));
    let ident = container.ident;
    let generics = bounds::of(container);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    Some(quote! {
        #[automatically_derived]
        impl #impl_generics __four::Stateful for #ident #type_generics #where_clause {
            fn __state_shape() -> &'static __four::Shape {
                #shape
            }

            fn __encode_state(&self, __encoder: &mut __four::Encoder) -> __four::Result<(), __four::Fault> {
                #encode
            }

            fn __restore_state(&mut self, __decoder: &mut __four::Decoder<'_>) -> __four::Result<(), __four::Fault> {
                #restore
            }
        }
    })
}

/// A struct of its own, in which every field may be missing.
fn shape(container: &Container<'_>, fields: &[&Field<'_>]) -> TokenStream {
    let rust_name = format!("{}State", container.ident.unraw());
    let fields = fields.iter().map(|field| shape::field(field, true));
    quote! {
        const {
            &__four::Shape::Struct(
                __four::Named {
                    type_id: __four::TypeId::of::<__four::PhantomData<Self>>(),
                    rust_name: #rust_name,
                    docs: "",
                    discard: __four::Discard::Named(&[]),
                    takes_version: false,
                },
                __four::Body::Fields(&[#(#fields),*]),
            )
        }
    }
}

fn encode(fields: &[&Field<'_>]) -> TokenStream {
    let writes = fields.iter().map(|field| {
        let member = &field.member;
        Calls::of_field(field).encode(quote!(&self.#member), place(field))
    });
    quote!(#(#writes)* __four::Ok(()))
}

/// Reads every field before it sets any, and swaps them back if the validator refuses.
fn restore(container: &Container<'_>, fields: &[&Field<'_>]) -> TokenStream {
    let bindings: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
    let reads = fields.iter().map(|field| Calls::of_field(field).decode(place(field)));
    let members = fields.iter().map(|field| &field.member);
    let exchange = quote!(#(__four::exchange(&mut self.#members, &mut #bindings);)*);
    let verdict = match codec::validation(container, &quote!(&*self)) {
        Some(validation) => quote! {
            let __check = || { #validation __four::Ok(()) };
            let __result: __four::Result<(), __four::Fault> = __check();
            if __result.is_err() { #exchange }
            __result
        },
        None => quote!(__four::Ok(())),
    };
    quote! {
        #(let mut #bindings = match __four::attempt!(__decoder.is_present()) {
            true => __four::Some(#reads),
            false => __four::None,
        };)*
        #exchange
        #verdict
    }
}

fn place(field: &Field<'_>) -> TokenStream {
    let name = field.keys().take(1);
    quote!(&[#(__four::Place::Key(#name))*])
}
