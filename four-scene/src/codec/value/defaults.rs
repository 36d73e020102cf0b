//! `Default` under three names, so that a missing one gets a message that names the right fix.

#[diagnostic::on_unimplemented(
    message = "a transient field needs a value on load, and `{Self}` has no `Default`",
    label = "this type has no default",
    note = "name a function that makes one: `#[scene(transient = path)]`",
    note = "or implement `Default`, or wrap the type in an `Option`"
)]
#[doc(hidden)]
pub trait TransientDefault: Sized {
    fn value() -> Self;
}

#[diagnostic::on_unimplemented(
    message = "`#[scene(default)]` needs `{Self}` to implement `Default`",
    label = "this type has no default",
    note = "implement `Default`, or name a function that makes the value: `#[scene(default = path)]`"
)]
#[doc(hidden)]
pub trait FieldDefault: Sized {
    fn value() -> Self;
}

#[diagnostic::on_unimplemented(
    message = "`#[scene(default)]` on a type needs `{Self}` to implement `Default`",
    label = "this type has no default",
    note = "add `#[derive(Default)]`, or name a function that makes the value: `#[scene(default = path)]`"
)]
#[doc(hidden)]
pub trait TypeDefault: Sized {
    fn value() -> Self;
}

macro_rules! for_every_default {
    ($($name:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Default> $name for T {
            #[inline]
            fn value() -> Self {
                Self::default()
            }
        }
    )*};
}

for_every_default!(TransientDefault FieldDefault TypeDefault);
