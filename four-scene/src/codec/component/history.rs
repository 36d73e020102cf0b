//! What a column's components were before a recording first wrote them.
//!
//! A component needs no `Clone`, so what is remembered of it is its packed form.

use std::panic::{AssertUnwindSafe, catch_unwind};

use foldhash::HashMap;

use super::live::Source;
use super::{Column, ComponentInfo, KeptFields, Live};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::{Context, Encoder, Fault, Trace};

pub(super) struct History {
    context: Context,
    max_nesting: usize,
    /// `None` for a slot that had no such component.
    formers: HashMap<Slot, Option<Frozen>>,
    /// Whether [`Column::get`] answers with the former components.
    pub is_rewound: bool,
}

/// Stands in for a component in a [`Live`], and encodes as that did.
pub(super) struct Frozen {
    packed: Result<Vec<u8>, Fault>,
    references: Vec<NodeId>,
    handles: Trace,
    kept_fields: Option<KeptFields>,
}

impl History {
    pub fn new(context: &Context, max_nesting: usize) -> Box<Self> {
        let (context, formers) = (context.clone(), HashMap::default());
        Box::new(Self { context, max_nesting, formers, is_rewound: false })
    }

    fn freeze(&self, live: Live<'_>) -> Frozen {
        let handles = Trace::default();
        let mut encoder =
            Encoder::new(self.context.clone().with(handles.clone()), self.max_nesting);
        // This may be the middle of a commit, which a user's codec must not cut short.
        let result = catch_unwind(AssertUnwindSafe(|| live.encode(&mut encoder)));
        let result = result.unwrap_or_else(|_| Err(Fault::invalid("saving it panicked")));
        let packed = result.map(|()| encoder.bytes);
        let kept_fields = live.kept_fields.cloned();
        Frozen { packed, references: encoder.references, handles, kept_fields }
    }
}

impl Frozen {
    fn live(&self, info: &'static ComponentInfo) -> Live<'_> {
        Live { info, source: Source::Frozen(self), kept_fields: self.kept_fields.as_ref() }
    }

    #[cold]
    pub fn encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.bytes.extend(self.packed.as_ref().map_err(Fault::clone)?);
        encoder.references.extend(&self.references);
        encoder.context.get::<Trace>().inspect(|trace| trace.repeat(&self.handles));
        Ok(())
    }

    fn is_certainly(&self, other: &Self) -> bool {
        matches!((&self.packed, &other.packed), (Ok(ours), Ok(theirs)) if ours == theirs)
            && self.kept_fields.is_none()
            && other.kept_fields.is_none()
            && self.handles.is_same_as(&other.handles)
    }
}

impl Column {
    /// Every method that writes the component on `slot` calls this first.
    #[inline]
    pub(super) fn note(&mut self, slot: Slot) {
        if self.history.is_some() {
            self.remember(slot);
        }
    }

    #[cold]
    fn remember(&mut self, slot: Slot) {
        let Some(history) = self.history.as_ref().filter(|it| !it.formers.contains_key(&slot))
        else {
            return;
        };
        let former = self.row(slot).map(|row| history.freeze(self.live(row)));
        self.history.as_mut().map(|history| history.formers.insert(slot, former));
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<Live<'_>> {
        let rewound = self.history.as_ref().filter(|history| history.is_rewound);
        match rewound.and_then(|history| history.formers.get(&slot)) {
            Some(former) => Some(former.as_ref()?.live(self.info)),
            None => Some(self.live(self.row(slot)?)),
        }
    }

    /// The slots whose components may not be saved as they were when the recording started.
    pub fn edited(&self) -> impl Iterator<Item = Slot> {
        self.history.iter().flat_map(|history| {
            let differs =
                |(slot, former): &(&Slot, &Option<Frozen>)| match (former, self.get(**slot)) {
                    (Some(former), Some(live)) => !former.is_certainly(&history.freeze(live)),
                    (former, live) => former.is_some() || live.is_some(),
                };
            history.formers.iter().filter(differs).map(|(&slot, _)| slot)
        })
    }
}
