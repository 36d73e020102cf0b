//! A type's outline, and what the compiler checks by means of it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::calls::Calls;
use super::{bounds, carry};
use crate::model::{Body, Container, Data, Style};
use crate::types;

/// The constant `__OUTLINE`, unless the trait's own is right.
pub fn constant(container: &Container<'_>) -> Option<TokenStream> {
    let outline = match container.is_marked() {
        true => quote!(__four::Outline::Mark),
        false if may_be_its_own_content(container) => return None,
        false => of_content(container)?,
    };
    Some(quote!(const __OUTLINE: __four::Outline = #outline;))
}

/// The constant of `struct Count(Option<Box<Count>>)` would depend on itself.
fn may_be_its_own_content(container: &Container<'_>) -> bool {
    let has_pointer = |ty| ["Box", "Arc"].iter().any(|it| types::mention(ty, it).is_some());
    matches!(&container.data, Data::Struct(body) if body.style() == Style::Newtype
        && body.saved().any(|field| has_pointer(field.ty)))
}

fn of_content(container: &Container<'_>) -> Option<TokenStream> {
    match (Calls::of_whole(container), &container.data) {
        (Some(calls), _) => calls.outline(),
        (None, Data::Struct(body)) if body.style() == Style::Fields => Some(of_fields(body, None)),
        (None, Data::Struct(body)) if body.style() == Style::Newtype => {
            let field = body.saved().next().filter(|field| carry::may_hold_more(field))?;
            Calls::of_field(field).outline().map(|outline| quote!(#outline.wrapped()))
        }
        _ => None,
    }
}

fn of_fields(body: &Body<'_>, tag: Option<String>) -> TokenStream {
    let keys = body.saved().flat_map(|field| field.keys()).chain(tag);
    let flattened = body.saved().filter(|field| field.is_flattened());
    let flattened = flattened.filter_map(|field| Calls::of_field(field).outline());
    quote!(__four::Outline::Fields(&[#(#keys),*], &[#(#flattened),*]))
}

fn checks(container: &Container<'_>) -> Vec<TokenStream> {
    let mut checks = Vec::new();
    let content = of_content(container).filter(|_| container.is_marked());
    if let Some((version, content)) = container.attrs.version.as_ref().zip(content) {
        let message = "this type is saved as a value that has a `version` too, and a file could not tell \
                       the two apart; keep the version on the inner type alone";
        checks.push(
            quote_spanned!(version.key.span()=> if #content.is_mark() { ::core::panic!(#message) }),
        );
    }
    let tag = container.attrs.tag.as_ref().map(|tag| tag.value.value());
    for body in container.bodies() {
        let holder = of_fields(body, tag.clone());
        for (field, flatten) in body.saved().filter_map(|it| Some((it, it.attrs.flatten.as_ref()?)))
        {
            let outline = Calls::of_field(field).outline();
            let panic =
                quote_spanned!(flatten.key.span()=> ::core::panic!("{}", __complaint.as_str()));
            let complaint = quote_spanned!(flatten.key.span()=> __complaint);
            checks.push(quote!(if let __four::Some(#complaint) = #outline.flattened_into(#holder) { #panic }));
        }
    }
    checks
}

/// The items that make the checks, and a statement that does so for each instantiation.
pub fn checked(container: &Container<'_>) -> (Option<TokenStream>, Option<TokenStream>) {
    let (checks, ident) = (checks(container), container.ident);
    if checks.is_empty() {
        return (None, None);
    }
    let generics = bounds::of(container);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    // `cargo check` evaluates no constant that only a function names.
    let at_once = (!container.is_generic())
        .then(|| quote!(const _: () = <#ident as __four::Checked>::__CHECKS;));
    let items = quote! {
        #[automatically_derived]
        impl #impl_generics __four::Checked for #ident #type_generics #where_clause {
            const __CHECKS: () = { #(#checks)* };
        }
        #at_once
    };
    (Some(items), container.is_generic().then(|| quote!(<Self as __four::Checked>::__CHECKS;)))
}
