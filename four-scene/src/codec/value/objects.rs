//! Trait objects. To a file they are an enum, whose variants are the implementations that are linked.

use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock};

use super::{Carry, SceneValue};
use crate::base::error::{Diagnostic, DiagnosticKind, Place, quote};
use crate::codec::wire::{
    Body, Decoder, Discard, Encoder, Enum, Fallback, Fault, Field, Named, Shape, ShapeFn,
    ShapeLink, Variant,
};

const AS_REGISTERED: &str = "an implementation is registered with its own type and trait";

/// What `#[scene_impl]` leaves for its trait to find.
#[doc(hidden)]
pub struct Implementation {
    of_trait: TypeId,
    /// The saved name, then the aliases.
    names: &'static [&'static str],
    type_name: fn() -> &'static str,
    shape: ShapeFn,
    encode: fn(&dyn Any, &mut Encoder) -> Result<(), Fault>,
    carry: fn(&mut dyn Any, &mut dyn Any, &mut Carry),
    /// The [`Makers`] of its trait.
    makers: &'static (dyn Any + Sync),
    /// Its place among its trait's [`Implementations`].
    index: OnceLock<usize>,
}

/// The functions that decode one implementation as an object `O`.
#[doc(hidden)]
pub struct Makers<O: ?Sized> {
    pub boxed: fn(&mut Decoder<'_>) -> Result<Box<O>, Fault>,
    pub shared: fn(&mut Decoder<'_>) -> Result<Arc<O>, Fault>,
}

/// What `inventory` collects.
#[doc(hidden)]
pub struct Linked(pub &'static Implementation);

inventory::collect!(Linked);

impl Implementation {
    pub const fn new<T: SceneValue, O: ?Sized + 'static>(
        names: &'static [&'static str],
        makers: &'static Makers<O>,
    ) -> Self {
        Self {
            of_trait: TypeId::of::<O>(),
            names,
            type_name: std::any::type_name::<T>,
            shape: T::__shape,
            encode: |value, encoder| {
                value.downcast_ref::<T>().expect(AS_REGISTERED).__encode(encoder)
            },
            carry: |new, old, carry| {
                if let Some((new, old)) = new.downcast_mut::<T>().zip(old.downcast_mut()) {
                    new.__carry(old, carry);
                }
            },
            makers,
            index: OnceLock::new(),
        }
    }

    /// Nothing is carried from a value of another implementation.
    pub fn carry(&self, new: &mut dyn Any, old: &mut dyn Any, carry: &mut Carry) {
        (self.carry)(new, old, carry);
    }

    fn variant(&self) -> Variant {
        let (shape, fallback) = (ShapeLink::Const(self.shape), Fallback::None);
        let content = Field { name: "", aliases: &[], docs: "", shape, fallback };
        Variant {
            name: self.names[0],
            aliases: &self.names[1..],
            docs: "",
            body: Body::Newtype(content),
        }
    }
}

/// What `#[scene_trait]` keeps for its trait.
#[doc(hidden)]
pub struct Implementations {
    named: Named,
    table: OnceLock<Table>,
}

struct Table {
    all: Vec<&'static Implementation>,
    shape: Shape,
    /// With one, no object of the trait is saved or loaded.
    clash: Option<String>,
}

impl Implementations {
    pub const fn of<O: ?Sized + 'static>(rust_name: &'static str, docs: &'static str) -> Self {
        let (type_id, discard) = (TypeId::of::<O>(), Discard::Named(&[]));
        Self {
            named: Named { type_id, rust_name, docs, discard, takes_version: false },
            table: OnceLock::new(),
        }
    }

    #[inline]
    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let mut all = linked();
            all.retain(|it| it.of_trait == self.named.type_id);
            all.iter().enumerate().for_each(|(index, it)| _ = it.index.set(index));
            let variants = Vec::from_iter(all.iter().map(|it| it.variant())).leak();
            let choice = Enum { variants, tag: None, has_default: false, is_open: true };
            Table { clash: clashes(&all).pop(), all, shape: Shape::Enum(self.named, choice) }
        })
    }

    #[inline]
    fn all(&self) -> Result<&[&'static Implementation], Fault> {
        match self.table() {
            Table { clash: Some(clash), .. } => Err(Fault::new(DiagnosticKind::Registry, clash)),
            Table { all, .. } => Ok(all),
        }
    }

    pub fn shape(&'static self) -> &'static Shape {
        &self.table().shape
    }

    #[inline]
    pub fn encode(
        &self,
        implementation: &Implementation,
        value: &dyn Any,
        encoder: &mut Encoder,
    ) -> Result<(), Fault> {
        let all = self.all()?;
        // A plugin that is loaded at run time counts its implementations in a table of its own.
        let is_ours =
            |&&index: &&usize| all.get(index).is_some_and(|it| std::ptr::eq(*it, implementation));
        let index = implementation.index.get().filter(is_ours);
        encoder.variant(*index.ok_or_else(|| not_linked(implementation))?);
        (implementation.encode)(value, encoder)
            .map_err(|fault| fault.within(&[Place::Key(implementation.names[0])]))
    }

    /// `make` calls one of the makers.
    #[inline]
    pub fn decode<O: ?Sized + 'static, P>(
        &self,
        decoder: &mut Decoder<'_>,
        make: impl FnOnce(&Makers<O>, &mut Decoder<'_>) -> Result<P, Fault>,
    ) -> Result<P, Fault> {
        let all = self.all()?;
        let implementation = all[decoder.variant(all.len())?];
        let makers: &dyn Any = implementation.makers;
        make(makers.downcast_ref().expect(AS_REGISTERED), decoder)
            .map_err(|fault| fault.within(&[Place::Key(implementation.names[0])]))
    }
}

#[cold]
fn not_linked(implementation: &Implementation) -> Fault {
    let message = format!(
        "`{}` was not registered when this program was linked, so it would not load",
        (implementation.type_name)()
    );
    Fault::new(DiagnosticKind::Registry, message)
}

/// Sorted, so that nothing depends on the order in which they were linked.
fn linked() -> Vec<&'static Implementation> {
    let mut all = Vec::from_iter(inventory::iter::<Linked>.into_iter().map(|linked| linked.0));
    all.sort_by_key(|it| (it.names[0], (it.type_name)()));
    all
}

fn clashes(implementations: &[&Implementation]) -> Vec<String> {
    let mut claims = foldhash::HashMap::default();
    let names = implementations.iter().flat_map(|it| it.names.iter().map(move |name| (it, name)));
    let clash = |(second, name): (&&Implementation, &&'static str)| {
        let (second, first) =
            ((second.type_name)(), claims.insert((second.of_trait, *name), (second.type_name)())?);
        Some(format!(
            "`{first}` and `{second}` both claim the name {} for one trait; change one `name` or \
             `alias` in `#[scene_impl(…)]`",
            quote(name)
        ))
    };
    names.filter_map(clash).collect()
}

/// The names that two linked implementations of one trait claim.
pub(crate) fn clashes_of_implementations() -> impl Iterator<Item = Diagnostic> {
    clashes(&linked()).into_iter().map(|clash| Diagnostic::new(DiagnosticKind::Registry, clash))
}

/// Makes one spelling of a trait's object savable, such as `dyn Ability + Send`.
#[doc(hidden)]
#[macro_export]
macro_rules! __scene_object {
    ($spelling:ty, $object:ty, $table:ident, $implementation:path) => {
        impl $crate::__private::Pointee for $spelling {
            fn __pointee_shape() -> &'static $crate::__private::Shape {
                $table.shape()
            }

            #[inline]
            fn __encode_pointee(
                &self,
                __encoder: &mut $crate::__private::Encoder,
            ) -> $crate::__private::Result<(), $crate::__private::Fault> {
                $table.encode($implementation(self), self, __encoder)
            }

            #[inline]
            fn __decode_box(
                __decoder: &mut $crate::__private::Decoder<'_>,
            ) -> $crate::__private::Result<$crate::__private::Box<Self>, $crate::__private::Fault>
            {
                let __made = $table
                    .decode::<$object, _>(__decoder, |__it, __decoder| (__it.boxed)(__decoder));
                $crate::__private::Ok($crate::__private::attempt!(__made))
            }

            #[inline]
            fn __decode_arc(
                __decoder: &mut $crate::__private::Decoder<'_>,
            ) -> $crate::__private::Result<$crate::__private::Arc<Self>, $crate::__private::Fault>
            {
                let __made = $table
                    .decode::<$object, _>(__decoder, |__it, __decoder| (__it.shared)(__decoder));
                $crate::__private::Ok($crate::__private::attempt!(__made))
            }

            fn __carry_pointee(
                &mut self,
                __old: &mut Self,
                __carry: &mut $crate::__private::Carry,
            ) {
                $implementation(&*self).carry(self, __old, __carry);
            }
        }
    };
}
