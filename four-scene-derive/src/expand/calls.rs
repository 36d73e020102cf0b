//! The calls of a codec, for a field or for a type that is saved as a whole.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;

use crate::model::{Codec, Container, Field};
use crate::types::{self, Passage};

pub struct Calls<'a> {
    codec: Codec<'a>,
    ty: TokenStream,
    /// The field's type, if `via` has to find its way through a tuple or a map in it.
    planned: Option<(&'a Type, &'a Type)>,
    /// Whether the codec hides from the encoder that the value is mutable.
    hides_mutability: bool,
}

/// Where a field lies within its value, for errors.
pub struct Way {
    /// A slice of `Place`s.
    pub places: TokenStream,
    /// The key, if that is all of it. A slice would be one more constant for the compiler to check and emit.
    pub sole_key: Option<String>,
}

impl From<TokenStream> for Way {
    fn from(places: TokenStream) -> Self {
        Self { places, sole_key: None }
    }
}

impl<'a> Calls<'a> {
    pub fn of_field(field: &'a Field<'_>) -> Self {
        let (codec, ty) = (field.codec(), field.ty);
        let planned = match codec {
            Codec::Via(via) if has_parts(ty) => Some((via, ty)),
            _ => None,
        };
        let hides_mutability =
            !matches!(codec, Codec::Derived) && types::mutable_part(ty).is_some();
        Self { codec, ty: ty.to_token_stream(), planned, hides_mutability }
    }

    pub fn of_whole(container: &'a Container<'_>) -> Option<Self> {
        let codec = container.whole_codec()?;
        let is_mutable = |field: &Field<'_>| {
            !field.is_skipped_by_serde && types::mutable_part(field.ty).is_some()
        };
        let hides_mutability = matches!(codec, Codec::Serde) && container.fields().any(is_mutable);
        Some(Self { codec, ty: quote!(Self), planned: None, hides_mutability })
    }

    /// The `<Type as Trait>` that has the functions. All of them go through the same bound at the same
    /// span, which the compiler reports once.
    fn path(&self) -> TokenStream {
        let ty = &self.ty;
        match self.codec {
            Codec::Derived => quote!(<#ty as __four::SceneValue>),
            Codec::Serde => quote!(<#ty as __four::SerdeField>),
            Codec::Reflect => quote!(<#ty as __four::ReflectField>),
            Codec::Via(via) => quote!(<#via as __four::Bridge<#ty, _>>),
        }
    }

    /// One of the codec's functions: a path, or a method of a plan.
    fn function(&self, name: TokenStream) -> TokenStream {
        let Some((via, ty)) = self.planned else {
            let path = self.path();
            return quote!(#path::#name);
        };
        let plan = plan(via, ty);
        // Left to inference, the type would be sought among endlessly nested options.
        quote!(({ use __four::plan::{Missed as _, Reached as _}; #plan }).#name::<#ty, _>)
    }

    /// A `ShapeFn`.
    pub fn shape(&self) -> TokenStream {
        let function = self.function(quote!(__shape));
        let Some((via, ty)) = self.planned else { return function };
        let any = any_probe(via, ty, quote!(__four::plan::unchanged::<()>()));
        quote!(|| {
            use __four::plan::{Missed as _, Reached as _};
            __four::plan::check::<#via, #ty, _>(#any);
            #function()
        })
    }

    /// `None` if it is neither an object nor a mark.
    pub fn outline(&self) -> Option<TokenStream> {
        let path = self.path();
        (matches!(self.codec, Codec::Derived | Codec::Via(_)) && self.planned.is_none())
            .then(|| quote!(#path::__OUTLINE))
    }

    /// The function to call, and the argument that says where the value lies.
    fn at(
        &self,
        way: Way,
        by_places: TokenStream,
        by_key: TokenStream,
    ) -> (TokenStream, TokenStream) {
        match (way.sole_key, self.codec) {
            (Some(key), Codec::Derived) => (self.function(by_key), quote!(#key)),
            _ => (self.function(by_places), way.places),
        }
    }

    /// A statement that writes `value`, which is a reference.
    pub fn encode(&self, value: impl ToTokens, way: impl Into<Way>) -> TokenStream {
        let ((function, place), ty) =
            (self.at(way.into(), quote!(__encode_at), quote!(__encode_as)), &self.ty);
        let comparable = quote!(__four::Comparable::<#ty>(__four::PhantomData));
        let comparisons = matches!(self.codec, Codec::Serde)
            .then(|| quote!((#comparable.__equality(), #comparable.__printer())));
        let note = self.hides_mutability.then(|| quote!(__encoder.mutable();));
        quote!(#note __four::attempt!(#function(#value, __encoder, #place, #comparisons));)
    }

    pub fn decode(&self, way: impl Into<Way>) -> TokenStream {
        let (function, place) = self.at(way.into(), quote!(__decode_at), quote!(__decode_as));
        quote!(__four::attempt!(#function(__decoder, #place)))
    }

    pub fn carry(&self, new: impl ToTokens, old: impl ToTokens) -> TokenStream {
        let function = self.function(quote!(__carry));
        quote!(#function(#new, #old, __carry);)
    }
}

fn has_parts(ty: &Type) -> bool {
    match types::passage(ty) {
        Passage::Parts(_) => true,
        Passage::Items(item) => has_parts(item),
        Passage::None => false,
    }
}

fn probe(via: &Type, ty: &Type, otherwise: &TokenStream) -> TokenStream {
    quote!((&__four::plan::Probe::<#via, #ty>(__four::PhantomData)).__or(#otherwise))
}

/// `via` where it reaches all of `ty`, and otherwise the plans of its parts.
fn plan(via: &Type, ty: &Type) -> TokenStream {
    let otherwise = match types::passage(ty) {
        Passage::Parts(parts) => {
            let plans = parts.into_iter().map(|part| plan(via, part));
            quote!(__four::plan::parts(&(#(#plans,)*)))
        }
        Passage::Items(item) if has_parts(item) => plan(via, item),
        _ => quote!(__four::plan::unchanged::<#ty>()),
    };
    probe(via, ty, &otherwise)
}

/// A plan of `via` if that reaches any part of `ty`.
fn any_probe(via: &Type, ty: &Type, otherwise: TokenStream) -> TokenStream {
    let inner = match types::passage(ty) {
        Passage::Parts(parts) => parts,
        Passage::Items(item) if has_parts(item) => vec![item],
        _ => Vec::new(),
    };
    probe(via, ty, &inner.into_iter().fold(otherwise, |rest, part| any_probe(via, part, rest)))
}
