//! The two functions that move a value to and from its packed form, field after field.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::calls::{Calls, Way};
use super::field;
use crate::model::{Body, Container, Data, Field, Style, Variant};

/// The body of `__encode`.
pub fn encode(container: &Container<'_>) -> TokenStream {
    let validation = validation(container, &quote!(self));
    let fields = match (Calls::of_whole(container), &container.data) {
        (Some(calls), _) => {
            let write = calls.encode(quote!(self), quote!(&[]));
            quote!(#write __four::Ok(()))
        }
        (None, Data::Struct(body)) => {
            let filler = body.saved().next().is_none().then(|| quote!(__encoder.filler();));
            let values = body.saved().map(|Field { member, .. }| match container.is_packed {
                true => quote!(&{ self.#member }),
                false => quote!(&self.#member),
            });
            let fields = encode_fields(body, None, values);
            quote!(#filler #fields)
        }
        (None, Data::Enum(variants)) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (ident, body) = (variant.ident, &variant.body);
                let members = body.saved().map(|field| &field.member);
                let bindings: Vec<_> = (0..body.saved().count())
                    .map(|index| format_ident!("__field{index}"))
                    .collect();
                let fields = encode_fields(body, key_of(container, variant), bindings.iter());
                quote! {
                    Self::#ident { #(#members: ref #bindings,)* .. } => {
                        __encoder.variant(#index);
                        #fields
                    }
                }
            });
            quote!(match *self { #(#arms)* })
        }
        (None, Data::Union(_)) => unreachable!("a union is refused unless it has `via`"),
    };
    quote!(#validation #fields)
}

fn encode_fields(
    body: &Body<'_>,
    outer: Option<&Variant<'_>>,
    values: impl Iterator<Item = impl ToTokens>,
) -> TokenStream {
    let fields = body.saved().zip(values).zip(places(body, outer));
    let writes = fields.map(|((field, value), place)| Calls::of_field(field).encode(value, place));
    quote!(#(#writes)* __four::Ok(()))
}

/// The body of `__decode`.
pub fn decode(container: &Container<'_>) -> TokenStream {
    let default = type_default(container);
    let value = match (Calls::of_whole(container), &container.data) {
        (Some(calls), _) => calls.decode(quote!(&[])),
        (None, Data::Struct(body)) => {
            let filler = body
                .saved()
                .next()
                .is_none()
                .then(|| quote!(__four::attempt!(__decoder.filler());));
            let value = match default {
                Some(default) => overwrite(&default, body),
                None => construct(&quote!(Self), body, None),
            };
            quote!({ #filler #value })
        }
        (None, Data::Enum(variants)) if variants.is_empty() => {
            return quote!(__decoder.variant(0).map(|_| __four::unreachable!()));
        }
        (None, Data::Enum(variants)) => or_default(&decode_variant(container, variants), default),
        (None, Data::Union(_)) => unreachable!("a union is refused unless it has `via`"),
    };
    let validation = validation(container, &quote!(&__value));
    quote! {
        let __value: Self = #value;
        #validation
        __four::Ok(__value)
    }
}

/// The items by which long lists of an enum without fields move as blocks.
pub fn plain(container: &Container<'_>) -> Option<TokenStream> {
    let Data::Enum(variants) = &container.data else { return None };
    let attrs = &container.attrs;
    let is_only_an_index = variants.iter().all(|variant| variant.body.fields.is_empty())
        && (1..=128).contains(&variants.len())
        && Calls::of_whole(container).is_none()
        && attrs.validate.is_none()
        && attrs.default.is_none();
    let idents = Vec::from_iter(variants.iter().map(|variant| variant.ident));
    let ((last, others), count) = (idents.split_last()?, idents.len());
    let (indices, other_indices) = (0..=u8::MAX, 0..=u8::MAX);
    is_only_an_index.then(|| {
        quote! {
            const __PLAIN: __four::Option<__four::Plain> = __four::Plain::of_variants(#count);

            #[inline]
            fn __to_block(&self, __bytes: &mut [__four::Byte]) {
                __bytes[0] = match *self { #(Self::#idents { .. } => #indices,)* };
            }

            #[inline]
            fn __from_block(__bytes: &[__four::Byte]) -> Self {
                match __bytes[0] { #(#other_indices => Self::#others {},)* _ => Self::#last {} }
            }
        }
    })
}

pub fn type_default(container: &Container<'_>) -> Option<TokenStream> {
    let default = container.attrs.default.as_ref()?;
    // Spanned so that a missing `Default` is reported at the attribute.
    Some(field::made_by(default, quote_spanned!(default.key.span()=> Self), &quote!(TypeDefault)))
}

fn decode_variant(container: &Container<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let count = variants.len();
    let arms = variants.iter().enumerate().map(|(index, variant)| {
        let ident = variant.ident;
        let pattern = if index + 1 == count { quote!(_) } else { quote!(#index) };
        let value = construct(&quote!(Self::#ident), &variant.body, key_of(container, variant));
        quote!(#pattern => #value,)
    });
    quote!(match __four::attempt!(__decoder.variant(#count)) { #(#arms)* })
}

/// A struct literal. Its fields are evaluated in the order written, which is the order saved.
fn construct(path: &TokenStream, body: &Body<'_>, outer: Option<&Variant<'_>>) -> TokenStream {
    let saved = body.saved().zip(places(body, outer)).map(|(field, place)| {
        // The defaults of a flattened field are filled in before its bytes get here.
        let default = field::default(field).filter(|_| !field.is_flattened());
        let (member, value) =
            (&field.member, or_default(&Calls::of_field(field).decode(place), default));
        quote!(#member: #value,)
    });
    let unsaved = body.fields.iter().filter(|field| !field.is_saved()).map(|field| {
        let (member, value) = (&field.member, field::unsaved(field));
        quote!(#member: #value,)
    });
    quote!(#path { #(#saved)* #(#unsaved)* })
}

/// Starts from the type's default and assigns to it, since fields cannot be moved out of a type
/// that implements `Drop`.
fn overwrite(default: &TokenStream, body: &Body<'_>) -> TokenStream {
    let saved = body.saved().zip(places(body, None)).map(|(field, place)| {
        let (member, value) = (&field.member, Calls::of_field(field).decode(place));
        if field.is_flattened() {
            return quote!(__value.#member = #value;);
        }
        let own_default =
            field.attrs.default.as_ref().and_then(|_| field::default(field)).into_iter();
        quote! {
            if __four::attempt!(__decoder.is_present()) {
                __value.#member = #value;
            } #(else { __value.#member = #own_default; })*
        }
    });
    let has_function = |field: &&Field<'_>| {
        field.attrs.transient.as_ref().is_some_and(|attr| attr.value.is_some())
    };
    let transient = body.fields.iter().filter(has_function).map(|field| {
        let (member, value) = (&field.member, field::unsaved(field));
        quote!(__value.#member = #value;)
    });
    let assignments: Vec<_> = saved.chain(transient).collect();
    if assignments.is_empty() {
        return default.clone();
    }
    quote!({ let mut __value: Self = #default; #(#assignments)* __value })
}

fn or_default(value: &TokenStream, default: Option<TokenStream>) -> TokenStream {
    match default {
        Some(default) => {
            quote!(if __four::attempt!(__decoder.is_present()) { #value } else { #default })
        }
        None => value.clone(),
    }
}

pub fn validation(container: &Container<'_>, value: &TokenStream) -> Option<TokenStream> {
    let function = &container.attrs.validate.as_ref()?.value;
    let verdict = quote_spanned!(function.span()=> __verdict);
    // The same spans in both directions, so that the compiler reports a wrong signature once.
    let pointer = quote_spanned!(function.span()=> __four::Validate<Self, _>);
    let result = quote_spanned!(function.span()=> __four::Verdict::__into_result(#verdict));
    Some(quote! {
        let __validate: #pointer = #function;
        let #verdict = __validate(#value);
        __four::attempt!(#result);
    })
}

/// The variant, if its name is a key on the way to its fields.
fn key_of<'v, 'a>(container: &Container<'_>, variant: &'v Variant<'a>) -> Option<&'v Variant<'a>> {
    container.attrs.tag.is_none().then_some(variant)
}

/// For each saved field, its path within the value, for errors.
fn places(body: &Body<'_>, outer: Option<&Variant<'_>>) -> Vec<Way> {
    let outer = outer.map(|variant| &variant.name).map(|name| quote!(__four::Place::Key(#name),));
    let place = |(index, field): (usize, &Field<'_>)| {
        let own = match (body.style(), field.keys().next()) {
            (Style::Tuple, _) => quote!(__four::Place::Index(#index)),
            (Style::Fields, Some(key)) => quote!(__four::Place::Key(#key)),
            _ => TokenStream::new(),
        };
        let sole_key =
            field.keys().next().filter(|_| body.style() == Style::Fields && outer.is_none());
        Way { places: quote!(&[#outer #own]), sole_key }
    };
    body.saved().enumerate().map(place).collect()
}
