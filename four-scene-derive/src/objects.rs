//! `#[scene_trait]` and `#[scene_impl]`.
//!
//! The first gives a trait one more required method, which only the second writes. So an implementation
//! that is not registered does not compile. Bodies stay tokens, which spares users syn's `full` feature.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{
    Attribute, Generics, LitStr, Path, Token, Type, TypeParamBound, Visibility, WhereClause,
};

use crate::mistakes::Mistakes;
use crate::{attr, names};

/// The compiler names this method when either attribute is missing.
fn method() -> Ident {
    Ident::new("__add_scene_trait_to_the_trait_and_scene_impl_to_each_impl", Span::call_site())
}

#[derive(Default)]
struct Arguments {
    crate_path: Option<Path>,
    name: Option<LitStr>,
    aliases: Vec<LitStr>,
}

impl Arguments {
    fn parse(tokens: TokenStream, takes_names: bool, mistakes: &mut Mistakes) -> Self {
        let mut arguments = Self::default();
        let parser = syn::meta::parser(|meta| {
            match meta.path.to_token_stream().to_string().as_str() {
                "crate" => arguments.crate_path = Some(meta.value()?.parse()?),
                "name" if takes_names && arguments.name.is_some() => {
                    return Err(meta.error("`name` is given twice; make one an `alias`"));
                }
                "name" if takes_names => arguments.name = Some(meta.value()?.parse()?),
                "alias" if takes_names => arguments.aliases.push(meta.value()?.parse()?),
                "version" | "migrate" if takes_names => {
                    return Err(meta.error(
                        "this goes on the type: `#[scene(version = 2, migrate = function)]`",
                    ));
                }
                _ if takes_names => {
                    return Err(meta.error("`scene_impl` takes `name`, `alias` and `crate`"));
                }
                _ => {
                    return Err(meta.error(
                        "`scene_trait` takes only `crate`; names go in `#[scene_impl(…)]`",
                    ));
                }
            }
            Ok(())
        });
        parser.parse2(tokens).unwrap_or_else(|error| mistakes.push(error));
        arguments
    }

    fn library(&self) -> TokenStream {
        self.crate_path
            .as_ref()
            .map_or(quote!(::four_scene::__private), |path| quote!(#path::__private))
    }
}

struct Trait {
    attributes: Vec<Attribute>,
    /// From the visibility to the keyword `trait`.
    keywords: TokenStream,
    ident: Ident,
    generics: Generics,
    supertraits: Vec<TypeParamBound>,
    where_clause: Option<WhereClause>,
    body: Group,
}

impl Parse for Trait {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = Attribute::parse_outer(input)?;
        let (visibility, unsafety): (Visibility, Option<Token![unsafe]>) =
            (input.parse()?, input.parse()?);
        let keyword: Token![trait] = input.parse().map_err(|error| {
            syn::Error::new(
                error.span(),
                "`scene_trait` goes on a trait; an `impl` takes `#[scene_impl]`",
            )
        })?;
        let (ident, generics) = (input.parse()?, input.parse()?);
        let mut supertraits = Vec::new();
        if input.parse::<Option<Token![:]>>()?.is_some() {
            while !input.peek(Token![where]) && !input.peek(syn::token::Brace) {
                supertraits.push(input.parse()?);
                input.parse::<Option<Token![+]>>()?;
            }
        }
        let keywords = quote!(#visibility #unsafety #keyword);
        Ok(Self {
            attributes,
            keywords,
            ident,
            generics,
            supertraits,
            where_clause: input.parse()?,
            body: input.parse()?,
        })
    }
}

struct Impl {
    /// All that comes before the body.
    head: TokenStream,
    generics: Generics,
    of_trait: Path,
    ty: Type,
    body: Group,
}

impl Parse for Impl {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let misplaced = |error: syn::Error| {
            syn::Error::new(
                error.span(),
                "`scene_impl` goes on `impl Trait for Type`; the trait takes `#[scene_trait]`",
            )
        };
        let attributes = Attribute::parse_outer(input)?;
        let unsafety: Option<Token![unsafe]> = input.parse()?;
        let keyword: Token![impl] = input.parse().map_err(misplaced)?;
        let (generics, of_trait): (Generics, Path) = (input.parse()?, input.parse()?);
        let for_keyword: Token![for] = input.parse().map_err(misplaced)?;
        let (ty, where_clause): (Type, Option<WhereClause>) = (input.parse()?, input.parse()?);
        let head = quote!(#(#attributes)* #unsafety #keyword #generics #of_trait #for_keyword #ty #where_clause);
        Ok(Self { head, generics, of_trait, ty, body: input.parse()? })
    }
}

fn extended(body: &Group, item: TokenStream) -> Group {
    let mut extended =
        Group::new(Delimiter::Brace, body.stream().into_iter().chain(item).collect());
    extended.set_span(body.span());
    extended
}

/// The item stays, so that its uses are no errors of their own.
fn beside(error: &syn::Error, item: TokenStream) -> TokenStream {
    error.to_compile_error().into_iter().chain(item).collect()
}

pub fn of_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Trait { attributes, keywords, ident, generics, supertraits, where_clause, body } =
        match syn::parse2(item.clone()) {
            Ok(parsed) => parsed,
            Err(error) => return beside(&error, item),
        };
    let mut mistakes = Mistakes::default();
    let (library, method) = (Arguments::parse(arguments, false, &mut mistakes).library(), method());
    let (name, docs) = (ident.to_string(), attr::docs(&attributes));
    let objects = quote! {
        const _: () = {
            use #library as __four;
            static __ALL: __four::Implementations = __four::Implementations::of::<dyn #ident>(#name, #docs);
            __four::scene_object!(dyn #ident, dyn #ident, __ALL, #ident::#method);
            __four::scene_object!(dyn #ident + __four::Send, dyn #ident, __ALL, #ident::#method);
            __four::scene_object!(dyn #ident + __four::Sync, dyn #ident, __ALL, #ident::#method);
            __four::scene_object!(dyn #ident + __four::Send + __four::Sync, dyn #ident, __ALL, #ident::#method);
        };
    };
    if !generics.params.is_empty() {
        let fix = "save a trait without them, which may have this one as a supertrait";
        mistakes.at(&generics, format!("a saved trait cannot have parameters; {fix}"));
    }
    let objects = generics.params.is_empty().then_some(objects);
    let body = extended(
        &body,
        quote! {
            #[doc(hidden)]
            fn #method(&self) -> &'static #library::Implementation;
        },
    );
    let errors = mistakes.into_errors();
    quote! {
        #errors
        #(#attributes)*
        #keywords #ident #generics: #(#supertraits +)* #library::Any + #library::Send + #library::Sync
        #where_clause #body
        #objects
    }
}

pub fn of_impl(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let parsed: Impl = match syn::parse2(item.clone()) {
        Ok(parsed) => parsed,
        Err(error) => return beside(&error, item),
    };
    let mut mistakes = Mistakes::default();
    let arguments = Arguments::parse(arguments, true, &mut mistakes);
    let (library, method) = (arguments.library(), method());
    let names = saved_names(&parsed, arguments, &mut mistakes);
    let errors = mistakes.into_errors();
    let registration = match errors {
        None => registration(&parsed, &names),
        Some(_) => quote!(__four::unreachable!()),
    };
    let body = extended(
        &parsed.body,
        quote! {
            #[inline]
            fn #method(&self) -> &'static #library::Implementation {
                use #library as __four;
                #registration
            }
        },
    );
    let head = &parsed.head;
    quote!(#errors #head #body)
}

/// The name, then the aliases.
fn saved_names(parsed: &Impl, arguments: Arguments, mistakes: &mut Mistakes) -> Vec<LitStr> {
    if !parsed.generics.params.is_empty() {
        let fix = "write one `#[scene_impl(name = \"…\")] impl` for each instantiation";
        mistakes.at(&parsed.generics, format!("only a concrete type can be registered; {fix}"));
        return Vec::new();
    }
    let name = arguments.name.or_else(|| {
        let ident = plain_name(&parsed.ty)?;
        Some(LitStr::new(&names::of_component(&ident.to_string()), ident.span()))
    });
    if name.is_none() {
        mistakes.at(&parsed.ty, "this type needs a saved name: `#[scene_impl(name = \"…\")]`");
    }
    let all = Vec::from_iter(name.into_iter().chain(arguments.aliases));
    for (index, name) in all.iter().enumerate() {
        if let Some(fault) = names::variant_fault(&name.value()) {
            mistakes.at(name, fault);
        } else if all[..index].iter().any(|earlier| earlier.value() == name.value()) {
            mistakes.at(name, "this name is given twice; remove one");
        }
    }
    all
}

/// The last part of a type's path, unless it has arguments.
fn plain_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Group(group) => plain_name(&group.elem),
        Type::Path(path) => {
            path.path.segments.last().filter(|it| it.arguments.is_none()).map(|it| &it.ident)
        }
        _ => None,
    }
}

/// The description is a `static` that the trait's method names. So any use of the type as an object
/// keeps the linker from dropping its registration.
fn registration(parsed: &Impl, names: &[LitStr]) -> TokenStream {
    let Impl { of_trait, ty, .. } = parsed;
    let spelling = crate::types::spelling(quote!(#of_trait:#ty));
    quote! {
        static __IMPLEMENTATION: __four::Implementation = __four::Implementation::new::<#ty, dyn #of_trait>(
            &[#(#names),*],
            &__four::Makers {
                boxed: |__decoder| __four::Ok(__four::attempt!(__four::boxed::<#ty>(__decoder))),
                shared: |__decoder| __four::Ok(__four::attempt!(__four::shared::<#ty>(__decoder))),
            },
        );
        __four::submit_linked!(#spelling, __four::Linked(&__IMPLEMENTATION));
        &__IMPLEMENTATION
    }
}
