//! What can be told about a type from its spelling.

use proc_macro2::Ident;
use syn::visit::{self, Visit};
use syn::{Generics, Type, TypePath, TypeReference};

/// Whether the type's own name, without its path and arguments, is `name`.
pub fn is_named(ty: &Type, name: &str) -> bool {
    match ty {
        Type::Group(group) => is_named(&group.elem, name),
        Type::Paren(paren) => is_named(&paren.elem, name),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| last.ident == name),
        _ => false,
    }
}

#[derive(Default)]
struct Parts<'t> {
    idents: Vec<&'t Ident>,
    references: Vec<&'t TypeReference>,
}

impl<'t> Visit<'t> for Parts<'t> {
    fn visit_ident(&mut self, ident: &'t Ident) {
        self.idents.push(ident);
    }

    fn visit_type_reference(&mut self, reference: &'t TypeReference) {
        self.references.push(reference);
        visit::visit_type_reference(self, reference);
    }
}

fn parts(ty: &Type) -> Parts<'_> {
    let mut parts = Parts::default();
    parts.visit_type(ty);
    parts
}

/// The first place where `name` occurs in the type.
pub fn mention<'t>(ty: &'t Type, name: &str) -> Option<&'t Ident> {
    parts(ty).idents.into_iter().find(|ident| *ident == name)
}

pub fn first_reference(ty: &Type) -> Option<&TypeReference> {
    parts(ty).references.first().copied()
}

/// The parts of a type that depend on `generics`: parameters, and projections such as `T::Item`.
/// Those that only mark a `PhantomData` are left out.
pub fn generic_parts<'t>(ty: &'t Type, generics: &Generics) -> Vec<&'t TypePath> {
    let mut finder = GenericParts { found: Vec::new(), generics };
    finder.visit_type(ty);
    finder.found
}

/// Whether any type or const parameter of `generics` occurs in the type.
pub fn is_generic(ty: &Type, generics: &Generics) -> bool {
    let idents = parts(ty).idents;
    let types = generics.type_params().map(|parameter| &parameter.ident);
    let consts = generics.const_params().map(|parameter| &parameter.ident);
    types.chain(consts).any(|ident| idents.contains(&ident))
}

struct GenericParts<'t, 'g> {
    found: Vec<&'t TypePath>,
    generics: &'g Generics,
}

impl<'t> Visit<'t> for GenericParts<'t, '_> {
    fn visit_type_path(&mut self, ty: &'t TypePath) {
        let segments = &ty.path.segments;
        let is_generic = match (&ty.qself, segments.first()) {
            (Some(qself), _) => is_generic(&qself.ty, self.generics),
            (None, Some(first)) => {
                self.generics.type_params().any(|parameter| parameter.ident == first.ident)
            }
            (None, None) => false,
        };
        if is_generic {
            self.found.push(ty);
        } else if segments.last().is_none_or(|last| last.ident != "PhantomData") {
            visit::visit_type_path(self, ty);
        }
    }
}
