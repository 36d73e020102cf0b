//! The function that hands what no file holds from a value to the one that replaces it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::calls::Calls;
use crate::model::{Body, Codec, Container, Data, Field};
use crate::types;

/// The method `__carry`, unless the trait's own, which does nothing, is plainly enough.
pub fn method(container: &Container<'_>) -> Option<TokenStream> {
    let body = match (Calls::of_whole(container), &container.data) {
        (Some(calls), _) => calls.carry(quote!(self), quote!(__old)),
        (None, _) if !container.fields().any(may_hold_more) => return None,
        (None, Data::Struct(body)) if container.is_packed => of_packed(body),
        (None, Data::Struct(body)) => (carried(body).map(|field| {
            let member = &field.member;
            step(field, &quote!(&mut self.#member), &quote!(&mut __old.#member))
        }))
        .collect(),
        (None, Data::Enum(variants)) => {
            variants.iter().filter_map(|variant| of_variant(variant.ident, &variant.body)).collect()
        }
        (None, Data::Union(_)) => unreachable!("a union is refused unless it has `via`"),
    };
    Some(quote! {
        fn __carry(&mut self, __old: &mut Self, __carry: &mut __four::Carry) {
            #body
        }
    })
}

fn of_variant(ident: &syn::Ident, body: &Body<'_>) -> Option<TokenStream> {
    let members: Vec<_> = carried(body).map(|field| &field.member).collect();
    let bindings = |prefix: &str| -> Vec<_> {
        (0..members.len()).map(|index| format_ident!("__{prefix}{index}")).collect()
    };
    let (new, old) = (bindings("new"), bindings("old"));
    let steps = (carried(body).zip(new.iter().zip(&old)))
        .map(|(field, (new, old))| step(field, &quote!(#new), &quote!(#old)));
    (!members.is_empty()).then(|| {
        quote! {
            if let __four::Some((Self::#ident { #(#members: #new,)* .. }, Self::#ident { #(#members: #old,)* .. })) =
                __four::Some((&mut *self, &mut *__old))
            {
                #(#steps)*
            }
        }
    })
}

/// No field can be borrowed, and only the saved ones are known to be `Copy`. So the values change
/// places whole, and the saved fields change back.
fn of_packed(body: &Body<'_>) -> TokenStream {
    let steps = body.saved().map(|field| {
        let (member, step) = (&field.member, step(field, &quote!(&mut __new), &quote!(&mut __was)));
        quote! {
            let (mut __new, mut __was) = (__old.#member, self.#member);
            #step
            (self.#member, __old.#member) = (__new, __was);
        }
    });
    quote!(__four::swap(self, __old); #(#steps)*)
}

fn step(field: &Field<'_>, new: &TokenStream, old: &TokenStream) -> TokenStream {
    if !field.is_saved() {
        return quote!(__four::swap(#new, #old););
    }
    Calls::of_field(field).carry(new, old)
}

fn carried<'b, 'a>(body: &'b Body<'a>) -> impl Iterator<Item = &'b Field<'a>> {
    body.fields.iter().filter(|field| may_hold_more(field))
}

/// Most fields are numbers and strings, and leaving those out saves compiling a call for each.
pub fn may_hold_more(field: &Field<'_>) -> bool {
    const SCALARS: [&str; 18] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize", "str", "String",
    ];
    let is_scalar = |ty: &syn::Type| SCALARS.contains(&types::spelling(ty).as_str());
    match field.codec() {
        _ if !field.is_saved() => field.attrs.transient.is_some(),
        Codec::Derived => !types::contents(field.ty).into_iter().all(is_scalar),
        Codec::Serde | Codec::Reflect | Codec::Via(_) => true,
    }
}
