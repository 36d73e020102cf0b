//! Taking an override from the payload that it was made in to the one that the prefab has now.

use foldhash::HashMap;

use super::{Entry, Fields, by_first_step, set_all};
use crate::base::error::{Step, ValuePath};
use crate::codec::json::{ByKey, Json};
use crate::codec::parts::{Grain, Parts, align};

impl Fields {
    /// These, with each path leading to the same part of `present` as it does of `base`, by today's names.
    ///
    /// Where the prefab has lost that part, the enclosing value is taken from `base` and set whole.
    /// The error is the path of such a value that no `base` has.
    pub fn rebased(
        &self,
        base: Option<&Json>,
        present: &Json,
        grain: Grain,
    ) -> Result<Self, ValuePath> {
        let mut rebasing = Rebasing { path: Vec::new(), found: Vec::new() };
        rebasing.value(self.entries(), base, Some(present), grain)?;
        Ok(Self(rebasing.found))
    }

    /// Whether the paths mean the same in both payloads.
    pub fn hold_in(&self, base: &Json, other: &Json) -> bool {
        let rebased = || self.rebased(Some(base), other, Grain::of_payload(None, 1));
        !self.is_deep() || base == other || rebased().is_ok_and(|it| it.by_path() == self.by_path())
    }
}

struct Rebasing {
    path: Vec<Step>,
    found: Vec<(ValuePath, Json)>,
}

impl Rebasing {
    fn value(
        &mut self,
        entries: Vec<Entry<'_>>,
        base: Option<&Json>,
        present: Option<&Json>,
        grain: Grain,
    ) -> Result<(), ValuePath> {
        let (is_set_here, start) = (entries.iter().any(|it| it.0.is_empty()), self.found.len());
        if let Some(present) = present.filter(|_| !is_set_here)
            && self.parts(entries.clone(), base, present, grain)?
        {
            return Ok(());
        }
        self.found.truncate(start);
        let whole = if is_set_here { Some(Json::Null) } else { base.cloned() };
        let mut whole = whole.ok_or_else(|| ValuePath(self.path.clone()))?;
        set_all(&mut whole, entries);
        self.found.push((ValuePath(self.path.clone()), whole));
        Ok(())
    }

    /// Says whether `present` has a place for each of the entries.
    fn parts(
        &mut self,
        entries: Vec<Entry<'_>>,
        base: Option<&Json>,
        present: &Json,
        grain: Grain,
    ) -> Result<bool, ValuePath> {
        if base.is_some_and(|base| base.version() != present.version()) {
            return Ok(false);
        }
        let ((grain, present), base) = (grain.inside(present), base.map(Json::unwrapped));
        if !grain.are_alike(base.unwrap_or(present), present) {
            return Ok(false);
        }
        let places = base.filter(|&base| base != present).and_then(|it| places(it, present, grain));
        let (in_base, in_present) = (base.map(ByKey::of), ByKey::of(present));
        for (step, inner) in by_first_step(entries).1 {
            let Some(current) = grain.current(present, step) else { continue };
            let (current, base, child) = match (&current, present) {
                (Step::Key(key), Json::Object(_)) => {
                    let in_base = |key| in_base.as_ref()?.get(key);
                    let base = step.as_key().and_then(in_base).or_else(|| in_base(key));
                    (current.clone(), base, in_present.get(key))
                }
                (&Step::Index(index), Json::Array(items)) => {
                    let place = places.as_ref().map_or(Some(index), |it| *it.get(index)?);
                    let Some(place) = place.filter(|&it| it < items.len()) else {
                        return Ok(false);
                    };
                    (Step::Index(place), base.and_then(|it| it.part(&current)), Some(&items[place]))
                }
                _ => return Ok(false),
            };
            let grain = grain.child(present, current.place());
            self.path.push(current);
            self.value(inner, base, child, grain)?;
            self.path.pop();
        }
        Ok(true)
    }
}

/// Where each item of a list has gone.
fn places(base: &Json, present: &Json, grain: Grain) -> Option<Vec<Option<usize>>> {
    let (old, new) = base.as_array().zip(present.as_array())?;
    let is_sequence = grain.parts(&[base, present]) == Parts::Sequence;
    let mut places = if is_sequence { align(old, new) } else { vec![None; old.len()] };
    // An item that has moved is known by its content.
    if is_sequence && places.contains(&None) {
        let mut moved = HashMap::from_iter(new.iter().zip(0..));
        places.iter().flatten().for_each(|&place| _ = moved.remove(&new[place]));
        for (item, place) in old.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = moved.remove(item);
        }
    }
    // An item that has changed past recognition is still known by its place, if no other has moved there.
    if old.len() == new.len() {
        let mut is_taken = vec![false; new.len()];
        places.iter().flatten().for_each(|&place| is_taken[place] = true);
        for (index, place) in places.iter_mut().enumerate().filter(|(index, _)| !is_taken[*index]) {
            place.get_or_insert(index);
        }
    }
    Some(places)
}
