//! What codecs may consult besides the value at hand.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Values of yours that [`Via`](crate::Via) codecs can look up by type, such as an asset catalog.
///
/// Give it to [`LoadOptions::context`](crate::LoadOptions::context) or
/// [`Scene::set_context`](crate::Scene::set_context). Clones share the values.
///
/// ```
/// use four_scene::Context;
///
/// struct Palette(Vec<&'static str>);
///
/// let context = Context::new().with(Palette(vec!["red", "green"]));
/// assert_eq!(context.get::<Palette>().unwrap().0[1], "green");
/// ```
#[derive(Clone, Default)]
pub struct Context {
    values: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Context {
    /// A context that holds nothing.
    pub const fn new() -> Self {
        Self { values: Vec::new() }
    }

    /// Adds a value, in place of any other of its type.
    #[must_use]
    pub fn with<T: Any + Send + Sync>(mut self, value: T) -> Self {
        self.values.retain(|held| !held.is::<T>());
        self.values.push(Arc::new(value));
        self
    }

    /// Adds the values of `other`, in place of any of their types.
    pub(crate) fn extend(&mut self, other: &Self) {
        let is_replaced =
            |held: &dyn Any| other.values.iter().any(|new| (**new).type_id() == held.type_id());
        self.values.retain(|held| !is_replaced(&**held));
        self.values.extend(other.values.iter().cloned());
    }

    /// The value of this type, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.values.iter().find_map(|held| held.downcast_ref())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

/// In a context, this gathers the provenance of each asset handle that is saved or loaded.
#[derive(Clone, Default)]
pub(crate) struct Trace(Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>);

impl Trace {
    pub fn note<T: Any + Send + Sync>(&self, provenance: Option<Arc<T>>) {
        self.notes().extend(provenance.map(|it| it as _));
    }

    /// Notes all that `other` has.
    pub fn repeat(&self, other: &Self) {
        self.notes().extend_from_slice(&other.notes());
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let address = |note: &Arc<dyn Any + Send + Sync>| Arc::as_ptr(note).cast::<()>();
        self.notes().iter().map(address).eq(other.notes().iter().map(address))
    }

    pub fn take<T: Any + Send + Sync>(&self) -> Vec<Arc<T>> {
        self.notes().drain(..).filter_map(|note| note.downcast().ok()).collect()
    }

    fn notes(&self) -> MutexGuard<'_, Vec<Arc<dyn Any + Send + Sync>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
