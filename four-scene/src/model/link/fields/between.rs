//! Finding the smallest parts in which a member's payload differs from the prefab's.

use foldhash::HashMap;

use super::{Fields, add_in_order, by_first_step};
use crate::base::error::{Place, Step, ValuePath};
use crate::codec::json::{ByKey, Json};
use crate::codec::parts::{Grain, Parts, are_many};

/// How far into a payload its differences are followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// To the fields of what is known to be a struct.
    TopLevel,
    /// To those fields, and on from there as far as their grain goes.
    BelowFields,
    /// As far as the payload's grain goes. It may turn out to be one piece.
    Grain,
}

type Pin<'p> = (&'p [Step], ());

impl Fields {
    /// What has to be set in `base` to give `live`, and what `live` has at the `pins`.
    pub fn between<'p>(
        [base, live]: [&Json; 2],
        pins: impl Iterator<Item = &'p [Step]>,
        grain: Grain,
        reach: Reach,
    ) -> Self {
        let mut search = Search { reach, path: Vec::new(), found: Vec::new() };
        search.value(Some(base), live, grain, pins.map(|pin| (pin, ())).collect());
        // This is the order that a file gives them back in.
        search.found.sort_by_key(|(path, _)| !matches!(path[..], [Step::Key(_)]));
        Self(search.found)
    }
}

struct Search {
    reach: Reach,
    path: Vec<Step>,
    found: Vec<(ValuePath, Json)>,
}

impl Search {
    fn value(&mut self, base: Option<&Json>, live: &Json, grain: Grain, pins: Vec<Pin<'_>>) {
        if pins.is_empty() && base == Some(live) {
            return;
        }
        let may_descend = self.reach != Reach::TopLevel || self.path.is_empty();
        if !base.filter(|_| may_descend).is_some_and(|base| self.parts(base, live, grain, pins)) {
            self.found.push((ValuePath(self.path.clone()), live.clone()));
        }
    }

    /// Says whether the difference could be given in parts.
    fn parts(&mut self, base: &Json, live: &Json, grain: Grain, pins: Vec<Pin<'_>>) -> bool {
        match (base.as_wrapper(), live.as_wrapper()) {
            (Some((was, base)), Some((key, content))) if was == key => {
                return self.parts(base, content, grain.child(live, Place::Key(key)), pins);
            }
            (None, None) => {}
            _ => return false,
        }
        let (None, pins) = by_first_step(pins) else { return false };
        let is_struct = self.path.is_empty() && self.reach != Reach::Grain;
        // A pin may lead into a value that is otherwise one piece, such as a vector.
        let splits = || grain.parts(&[base, live]) != Parts::Whole || !pins.is_empty();
        if !(is_struct || grain.are_alike(base, live) && splits()) {
            return false;
        }
        let mut pins = HashMap::from_iter(pins);
        let Some(children) = children(base, live, is_struct) else { return false };
        let is_new =
            |(step, base, live): &&Child<'_>| *base != Some(live) && !pins.contains_key(step);
        if !is_struct && are_many(children.iter().filter(is_new).count(), children.len()) {
            return false;
        }
        for (step, base, child) in children {
            let pins = pins.remove(&step).unwrap_or_default();
            if !pins.is_empty() || base != Some(child) {
                let grain = grain.child(live, step.place());
                self.path.push(step);
                self.value(base, child, grain, pins);
                self.path.pop();
            }
        }
        true
    }
}

/// A step, with what the base and the member have there.
type Child<'j> = (Step, Option<&'j Json>, &'j Json);

/// `None` if setting parts cannot give `live`: it has lost a key, or has another length or order.
fn children<'j>(base: &'j Json, live: &'j Json, is_struct: bool) -> Option<Vec<Child<'j>>> {
    if let Some((base, live)) = base.as_array().zip(live.as_array()) {
        let pairs = base.iter().zip(live).enumerate();
        let children = pairs.map(|(index, (base, live))| (Step::Index(index), Some(base), live));
        return (base.len() == live.len()).then(|| children.collect());
    }
    let (members, live) = base.as_object().zip(live.as_object())?;
    let base = ByKey::new(members);
    let key_alone = |(key, _): &(smol_str::SmolStr, Json)| (key.clone(), ());
    let keeps_keys = || {
        let mut keys = Vec::from_iter(members.iter().map(key_alone));
        add_in_order(&mut keys, live.iter().filter(|it| !base.has(&it.0)).map(key_alone).collect());
        keys.iter().map(|(key, ())| key).eq(live.iter().map(|(key, _)| key))
    };
    let children = live.iter().map(|(key, value)| (Step::Key(key.clone()), base.get(key), value));
    (is_struct || keeps_keys()).then(|| children.collect())
}
