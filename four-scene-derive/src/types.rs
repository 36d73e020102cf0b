//! What can be told about a type from its spelling.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{GenericArgument, Generics, PathArguments, Type, TypePath, TypeReference};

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
}

impl<'t> Visit<'t> for Parts<'t> {
    fn visit_ident(&mut self, ident: &'t Ident) {
        self.idents.push(ident);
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

/// The first lock, atomic or cell that occurs in the type.
pub fn mutable_part(ty: &Type) -> Option<&Ident> {
    parts(ty).idents.into_iter().find(|ident| {
        let name = ident.to_string();
        matches!(&*name, "Mutex" | "RwLock" | "OnceLock") || name.starts_with("Atomic")
    })
}

/// How `via` gets inside a type.
pub enum Passage<'t> {
    /// A tuple's items, or a map's keys and values. It may reach any of them.
    Parts(Vec<&'t Type>),
    Items(&'t Type),
    None,
}

pub fn passage(ty: &Type) -> Passage<'_> {
    let is_any_of = |names: &[&str]| names.iter().any(|name| is_named(ty, name));
    match (ty, held_by(ty).unwrap_or_default()) {
        (Type::Group(group), _) => passage(&group.elem),
        (Type::Slice(_), _) => Passage::None,
        (_, held)
            if held.is_empty() || is_any_of(&["Arc", "BinaryHeap", "IndexSet", "SmallVec"]) =>
        {
            Passage::None
        }
        (Type::Tuple(_), held) => Passage::Parts(held),
        (_, held) if held.len() == 2 => Passage::Parts(held),
        (_, held) => Passage::Items(held[0]),
    }
}

/// The first reference that a value of this type is known to hold.
pub fn first_reference(ty: &Type) -> Option<&TypeReference> {
    contents(ty).into_iter().find_map(|content| match content {
        Type::Reference(reference) => Some(reference),
        Type::Group(group) => first_reference(&group.elem),
        _ => None,
    })
}

/// What is left of a type once tuples, arrays and std's containers are peeled off.
pub fn contents(ty: &Type) -> Vec<&Type> {
    match held_by(ty) {
        Some(held) => held.into_iter().flat_map(contents).collect(),
        None => vec![ty],
    }
}

/// Whether both types hold their contents in containers that are nested the same way.
pub fn are_packaged_alike(one: &Type, other: &Type) -> bool {
    match (held_by(one), held_by(other)) {
        (Some(one), Some(other)) => {
            one.len() == other.len()
                && one.into_iter().zip(other).all(|(one, other)| are_packaged_alike(one, other))
        }
        (one, other) => one.is_none() && other.is_none(),
    }
}

/// The types that a container saves, if this is a container. A hasher is not among them.
fn held_by(ty: &Type) -> Option<Vec<&Type>> {
    let last = match ty {
        Type::Group(group) => return held_by(&group.elem),
        Type::Paren(paren) => return Some(vec![&paren.elem]),
        Type::Array(array) => return Some(vec![&array.elem]),
        Type::Slice(slice) => return Some(vec![&slice.elem]),
        Type::Tuple(tuple) => return Some(tuple.elems.iter().collect()),
        Type::Path(path) => path.path.segments.last()?,
        _ => return None,
    };
    let count = match last.ident.to_string().as_str() {
        "Option" | "Box" | "Arc" | "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap" => 1,
        "BTreeSet" | "HashSet" | "IndexSet" | "SmallVec" => 1,
        "BTreeMap" | "HashMap" | "IndexMap" => 2,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    Some(types.take(count).collect())
}

/// The type's tokens as text, by which two types can be compared.
pub fn spelling(ty: impl ToTokens) -> String {
    ty.to_token_stream().to_string().replace(' ', "")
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
