//! The input as the derive thinks of it: saved names, and how each field is saved.

use proc_macro2::{Ident, Span, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, DeriveInput, Generics, LitStr, Member, Type};

use crate::attr::{Attr, Attrs};
use crate::grammar::Site;
use crate::mistakes::Mistakes;
use crate::{names, types};

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Component,
    Value,
}

pub struct Container<'a> {
    pub derive: Derive,
    pub ident: &'a Ident,
    pub generics: &'a Generics,
    pub attrs: Attrs,
    pub data: Data<'a>,
    /// Whether it is `#[repr(packed)]`, so that its fields cannot be borrowed.
    pub is_packed: bool,
}

pub enum Data<'a> {
    Struct(Body<'a>),
    Enum(Vec<Variant<'a>>),
    Union(Span),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub name: LitStr,
    pub attrs: Attrs,
    pub body: Body<'a>,
}

/// The fields of a struct or a variant.
pub struct Body<'a> {
    pub fields: Vec<Field<'a>>,
    is_transparent: bool,
}

/// How a body is saved, which depends on its saved fields alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Fields,
    Tuple,
    Newtype,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    /// `None` in a tuple.
    pub name: Option<LitStr>,
    pub attrs: Attrs,
    pub is_skipped_by_serde: bool,
}

#[derive(Clone, Copy)]
pub enum Codec<'a> {
    Derived,
    Serde,
    Reflect,
    Via(&'a Type),
}

/// A type under a saved name. A generic component has one for each `register`.
pub struct Instance<'a> {
    /// `None` for the container itself.
    pub ty: Option<&'a Type>,
    pub name: LitStr,
    pub aliases: Vec<&'a LitStr>,
}

impl<'a> Container<'a> {
    pub fn parse(input: &'a DeriveInput, derive: Derive, mistakes: &mut Mistakes) -> Self {
        let mut attrs = Attrs::parse(&input.attrs, Site::Type, mistakes);
        if is_from_bitflags(input) && attrs.given(&["serde", "via"]).next().is_none() {
            let (key, value) = (input.ident.clone(), syn::parse_quote!(__four::FlagNames<Self>));
            attrs.via = Some(Attr { key, value });
        }
        let case = attrs.rename_all.as_ref().and_then(|attr| names::case(&attr.value.value()));
        let case = case.unwrap_or(str::to_owned);
        let data = match &input.data {
            syn::Data::Struct(data) => Data::Struct(Body {
                is_transparent: attrs.transparent.is_some(),
                ..Body::parse(&data.fields, case, mistakes)
            }),
            syn::Data::Enum(data) => Data::Enum(
                data.variants
                    .iter()
                    .map(|variant| Variant::parse(variant, case, mistakes))
                    .collect(),
            ),
            syn::Data::Union(data) => Data::Union(data.union_token.span),
        };
        let is_packed = input.attrs.iter().any(|attribute| has_word(attribute, "repr", "packed"));
        Self { derive, ident: &input.ident, generics: &input.generics, attrs, data, is_packed }
    }

    /// The codec that saves the type as a whole, if its fields do not.
    pub fn whole_codec(&self) -> Option<Codec<'_>> {
        let via = self.attrs.via.as_ref().map(|via| Codec::Via(&via.value));
        via.or(self.attrs.serde.as_ref().map(|_| Codec::Serde))
    }

    pub fn version(&self) -> u32 {
        self.attrs.version.as_ref().and_then(|it| it.value.base10_parse().ok()).unwrap_or(1)
    }

    /// Whether its values record their version. That of a component is in its key instead.
    pub fn is_marked(&self) -> bool {
        self.derive == Derive::Value && self.version() > 1
    }

    pub fn bodies(&self) -> Vec<&Body<'a>> {
        match &self.data {
            Data::Struct(body) => vec![body],
            Data::Enum(variants) => variants.iter().map(|variant| &variant.body).collect(),
            Data::Union(_) => Vec::new(),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.bodies().into_iter().flat_map(|body| &body.fields)
    }

    /// Whether it is a component with `snapshot` fields.
    pub fn has_state(&self) -> bool {
        self.derive == Derive::Component && self.fields().any(Field::is_state)
    }

    pub fn is_generic(&self) -> bool {
        self.generics.type_params().next().is_some()
            || self.generics.const_params().next().is_some()
    }

    pub fn instances(&self) -> Vec<Instance<'_>> {
        match (self.derive, self.is_generic()) {
            (Derive::Value, _) => Vec::new(),
            (Derive::Component, false) => vec![Instance {
                ty: None,
                name: saved_name(self.ident, &self.attrs, names::of_component),
                aliases: self.attrs.aliases.iter().map(|alias| &alias.value).collect(),
            }],
            (Derive::Component, true) => (self.attrs.registers.iter())
                .map(|register| Instance {
                    ty: Some(&register.value.ty),
                    name: register.value.name.clone(),
                    aliases: register.value.aliases.iter().collect(),
                })
                .collect(),
        }
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, case: fn(&str) -> String, mistakes: &mut Mistakes) -> Self {
        let attrs = Attrs::parse(&variant.attrs, Site::Variant, mistakes);
        Self {
            ident: &variant.ident,
            name: saved_name(&variant.ident, &attrs, case),
            attrs,
            body: Body::parse(&variant.fields, str::to_owned, mistakes),
        }
    }
}

impl<'a> Body<'a> {
    fn parse(fields: &'a syn::Fields, case: fn(&str) -> String, mistakes: &mut Mistakes) -> Self {
        let fields = fields.iter().zip(fields.members()).map(|(field, member)| {
            let attrs = Attrs::parse(&field.attrs, Site::Field, mistakes);
            let name = field.ident.as_ref().map(|ident| saved_name(ident, &attrs, case));
            let is_skipped_by_serde = field.attrs.iter().any(|it| has_word(it, "serde", "skip"));
            Field { member, ty: &field.ty, name, attrs, is_skipped_by_serde }
        });
        Self { fields: fields.collect(), is_transparent: false }
    }

    pub fn saved(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| field.is_saved())
    }

    pub fn style(&self) -> Style {
        match self.saved().filter(|field| field.name.is_none()).count() {
            0 if self.is_transparent => Style::Newtype,
            0 => Style::Fields,
            1 => Style::Newtype,
            _ => Style::Tuple,
        }
    }
}

impl Field<'_> {
    pub fn is_saved(&self) -> bool {
        self.attrs.transient.is_none() && !types::is_named(self.ty, "PhantomData")
    }

    /// Whether it is saved in a snapshot, and only there.
    pub fn is_state(&self) -> bool {
        self.attrs.transient.is_some() && self.attrs.snapshot.is_some()
    }

    pub fn is_flattened(&self) -> bool {
        self.attrs.flatten.is_some()
    }

    /// The key that it is saved under, then its aliases.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        let name = self.name.iter().filter(|_| !self.is_flattened());
        let names = name.chain(self.attrs.aliases.iter().map(|alias| &alias.value));
        names.map(|name| names::escaped(&name.value()))
    }

    pub fn codec(&self) -> Codec<'_> {
        match (&self.attrs.via, &self.attrs.serde) {
            (Some(via), _) => Codec::Via(&via.value),
            (None, Some(_)) => Codec::Serde,
            (None, None) if self.attrs.reflect.is_some() => Codec::Reflect,
            (None, None) => Codec::Derived,
        }
    }

    /// Whether a garbled attribute leaves it open if and how this field is saved.
    pub fn is_in_doubt(&self) -> bool {
        self.attrs.may_have_meant(&["transient", "reflect", "serde", "via"])
    }

    pub fn is_option(&self) -> bool {
        types::is_named(self.ty, "Option")
    }
}

/// `bitflags!` gives its struct one field, whose type it names through this trait.
fn is_from_bitflags(input: &DeriveInput) -> bool {
    let syn::Data::Struct(data) = &input.data else { return false };
    data.fields.iter().any(|field| types::mention(&field.ty, "PublicFlags").is_some())
}

/// Whether this is `#[name(…, word, …)]`.
fn has_word(attribute: &Attribute, name: &str, word: &str) -> bool {
    let is_word = |token| matches!(token, TokenTree::Ident(ident) if ident == word);
    let list = attribute.meta.require_list();
    list.is_ok_and(|list| list.path.is_ident(name) && list.tokens.clone().into_iter().any(is_word))
}

/// The name given by `name = "…"`, or else the Rust name in the given case.
fn saved_name(ident: &Ident, attrs: &Attrs, case: fn(&str) -> String) -> LitStr {
    match &attrs.name {
        Some(name) => name.value.clone(),
        None => LitStr::new(&case(&ident.unraw().to_string()), ident.span()),
    }
}
