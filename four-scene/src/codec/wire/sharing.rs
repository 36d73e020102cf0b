//! Noticing an `Arc` of something mutable that is held twice. It would load as two things.
//!
//! No type says whether it has a lock or an atomic inside, so the encoder counts those as it goes.

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::{Context, Encoder, Fault};

/// The end of each message about a mutable value that is shared.
pub(crate) const SHARE_OTHERWISE: &str =
    "put it on a node and hold its `NodeId`, make it a global, or hold an `AssetRef`";

/// Tells one `Arc` from its clones, however often it is encoded: a host's holder, and an address.
type Handle = (usize, usize);

/// In a context, this has the first handle that was seen of each shared value, by its address. No value
/// may move while it is in use.
#[derive(Default)]
pub(crate) struct Sightings(Mutex<HashMap<usize, Handle>>);

impl Sightings {
    /// `context`, for encoders that refuse what is shared among all that they encode.
    pub fn watching(context: &Context) -> Context {
        context.clone().with(Self::default())
    }
}

/// What an encoder knows of the mutable values around the one at hand.
#[derive(Default)]
pub(crate) struct Mutables {
    /// How many have been encoded.
    pub count: usize,
    /// Tells the stand-ins for a host's components apart, since all of them have one address.
    pub holder: usize,
    /// The address of the value whose `via` stand-in is being encoded.
    original: Option<usize>,
    locked: Vec<(usize, TypeId)>,
}

impl Mutables {
    /// Forgets what a panic has left behind.
    pub(super) fn reset(&mut self) {
        self.original = None;
        self.locked.clear();
    }
}

fn address<T: ?Sized>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Encoder {
    /// Says that a lock or an atomic is being encoded.
    #[inline]
    pub fn mutable(&mut self) {
        self.mutables.count += 1;
    }

    /// Encodes the content of an `Arc`.
    #[inline]
    pub(crate) fn shared<T: ?Sized>(
        &mut self,
        handle: &Arc<T>,
        content: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let before = self.mutables.count;
        content(self)?;
        match self.mutables.count > before && Arc::strong_count(handle) > 1 {
            true => self.claim(address(&**handle), address(handle)),
            false => Ok(()),
        }
    }

    #[cold]
    fn claim(&self, content: usize, handle: usize) -> Result<(), Fault> {
        let Some(Sightings(seen)) = self.context.get() else { return Ok(()) };
        let handle = (self.mutables.holder, self.mutables.original.unwrap_or(handle));
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        if *seen.entry(content).or_insert(handle) == handle {
            return Ok(());
        }
        Err(Fault::invalid(format!(
            "another field holds this `Arc` too, and what it points to is mutable, so it would load \
             as two separate values; {SHARE_OTHERWISE}"
        )))
    }

    /// Runs `encode`, which takes `lock`. Taking it a second time would wait for ever.
    pub(crate) fn locking<L: 'static>(
        &mut self,
        lock: &L,
        encode: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let identity = (address(lock), TypeId::of::<L>());
        if self.mutables.locked.contains(&identity) {
            return Err(Fault::invalid(format!("this value holds itself; {SHARE_OTHERWISE}")));
        }
        self.mutable();
        self.mutables.locked.push(identity);
        let result = encode(self);
        self.mutables.locked.pop();
        result
    }

    /// Runs `encode` on a temporary stand-in for `original`.
    #[inline]
    pub(crate) fn standing_in_for<T>(
        &mut self,
        original: &T,
        encode: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let outer = self.mutables.original;
        self.mutables.original = outer.or(Some(address(original)));
        let result = encode(self);
        self.mutables.original = outer;
        result
    }
}
