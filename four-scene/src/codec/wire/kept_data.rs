//! What a payload held that its type has no field for, and how that finds its way back on saving.
//!
//! An unknown field goes back into its object for as long as keys alone lead there. Within a list
//! there is no such name, so it goes back into the item that is unchanged, wherever that has moved.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::base::error::{Place, ValuePath};
use crate::codec::json::{Json, Members, marks};

#[derive(Clone, Debug)]
pub(crate) enum KeptData {
    InObject(InObject),
    InItems {
        in_items: Vec<InItem>,
        /// The whole list, until it is anchored.
        as_read: Vec<Json>,
    },
    /// A list of which this build cannot read some items.
    Gaps {
        /// Each with its place in the file.
        left_out: Vec<(usize, Json)>,
        /// That of the list of the other items.
        others: Option<Box<KeptData>>,
    },
    /// A value that is written back as it was read, for as long as it is unchanged.
    Whole {
        as_read: Json,
        as_loaded: Json,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct InObject {
    pub(super) unknown: Vec<UnknownMember>,
    /// The known members that have kept data of their own, by their current names.
    pub(super) inner: Vec<(SmolStr, KeptData)>,
    /// In a tagged enum, the key and the variant that the kept data belong to.
    variant: Option<(SmolStr, SmolStr)>,
}

#[derive(Clone, Debug)]
pub(super) struct UnknownMember {
    /// Its place in the file, so that loading and saving moves no line.
    pub position: usize,
    pub key: SmolStr,
    pub value: Json,
}

#[derive(Clone, Debug)]
pub(crate) struct InItem {
    index: usize,
    /// Until it is anchored, the item as it was read, without the kept data.
    as_loaded: Json,
    kept_data: KeptData,
}

impl InObject {
    pub(super) fn into_kept_data(mut self, variant: Option<(&str, &str)>) -> Option<KeptData> {
        if self.unknown.is_empty() && self.inner.is_empty() {
            return None;
        }
        self.variant = variant.map(|(tag, name)| (tag.into(), name.into()));
        Some(KeptData::InObject(self))
    }

    fn belongs_in(&self, current: &Json) -> bool {
        self.variant
            .as_ref()
            .is_none_or(|(tag, name)| current.get(tag).and_then(Json::as_str) == Some(name))
    }

    fn restore<'l>(&'l self, members: &mut Members, losses: &mut Losses<'l>) {
        let places = places(members);
        for (key, kept_data) in &self.inner {
            losses.at(Place::Key(key), |losses| match places.get(key) {
                Some(&place) => kept_data.restore_at(&mut members[place].1, losses),
                None => kept_data.lose(losses),
            });
        }
        let mut known = std::mem::take(members).into_iter();
        for unknown in &self.unknown {
            // A map may have been given an entry in place of the one that was left out.
            if places.contains_key(&unknown.key) {
                losses.at(Place::Key(&unknown.key), Losses::note);
                continue;
            }
            members.extend(known.by_ref().take(unknown.position.saturating_sub(members.len())));
            members.push((unknown.key.clone(), unknown.value.clone()));
        }
        members.extend(known);
    }
}

impl KeptData {
    pub fn whole(as_read: &Json) -> Self {
        Self::Whole { as_read: as_read.clone(), as_loaded: Json::Null }
    }

    pub(super) fn in_members(inner: Vec<(SmolStr, Self)>) -> Option<Self> {
        InObject { inner, ..InObject::default() }.into_kept_data(None)
    }

    pub(super) fn in_items(read: &[Json], items: Vec<(usize, Self)>) -> Option<Self> {
        let in_item = |(index, kept_data): (usize, Self)| {
            let mut as_loaded = read[index].clone();
            kept_data.take_out_of(&mut as_loaded);
            InItem { index, as_loaded, kept_data }
        };
        (!items.is_empty()).then(|| Self::InItems {
            in_items: items.into_iter().map(in_item).collect(),
            as_read: read.to_vec(),
        })
    }

    /// As [`Self::in_items`], where `items` are counted without those at the places `left_out`.
    pub(super) fn in_list(
        read: &[Json],
        items: Vec<(usize, Self)>,
        left_out: Vec<usize>,
    ) -> Option<Self> {
        if left_out.is_empty() {
            return Self::in_items(read, items);
        }
        let left_out = Vec::from_iter(left_out.into_iter().map(|at| (at, read[at].clone())));
        let others = Self::in_items(&without(read.to_vec(), &left_out), items).map(Box::new);
        Some(Self::Gaps { left_out, others })
    }

    fn take_out_of(&self, read: &mut Json) {
        match (self, read) {
            (Self::Gaps { left_out, others }, read @ Json::Array(_)) => {
                if let Json::Array(items) = read {
                    *items = without(std::mem::take(items), left_out);
                }
                others.iter().for_each(|others| others.take_out_of(read));
            }
            (Self::InObject(object), Json::Object(members)) => {
                let unknown: HashSet<_> = object.unknown.iter().map(|member| &member.key).collect();
                members.retain(|(key, _)| !unknown.contains(key));
                let places = places(members);
                for (key, kept_data) in &object.inner {
                    if let Some(&place) = places.get(key) {
                        kept_data.take_out_of(&mut members[place].1);
                    }
                }
            }
            (Self::InItems { in_items, .. }, Json::Array(items)) => {
                for in_item in in_items {
                    if let Some(item) = items.get_mut(in_item.index) {
                        in_item.kept_data.take_out_of(item);
                    }
                }
            }
            _ => {}
        }
    }

    /// Notes how the freshly loaded value would be saved, which is what "unchanged" compares with.
    /// Unless its codecs were faithful, they may have reordered its lists.
    pub fn anchor(&mut self, loaded: &Json, is_faithful: bool) {
        match (&mut *self, loaded) {
            (Self::Whole { as_loaded, .. }, _) => as_loaded.clone_from(loaded),
            (Self::Gaps { others: Some(others), .. }, _) => others.anchor(loaded, is_faithful),
            (Self::InObject(object), Json::Object(members)) => {
                let places = places(members);
                for (key, kept_data) in &mut object.inner {
                    if let Some(&place) = places.get(key) {
                        kept_data.anchor(&members[place].1, is_faithful);
                    }
                }
            }
            (Self::InItems { in_items, as_read }, Json::Array(items)) => {
                let as_read = std::mem::take(as_read);
                let places = match as_read.len() == items.len() && (is_faithful || items.len() == 1)
                {
                    true => Some(in_items.iter().map(|in_item| in_item.index).collect()),
                    false => {
                        unchanged_places(in_items, items).into_iter().collect::<Option<Vec<_>>>()
                    }
                };
                // An item that is spelled anew and may have moved could be taken for another.
                let Some(places) = places else {
                    *self =
                        Self::Whole { as_read: Json::Array(as_read), as_loaded: loaded.clone() };
                    return;
                };
                for (in_item, place) in in_items.iter_mut().zip(places) {
                    in_item.index = place;
                    in_item.as_loaded.clone_from(&items[place]);
                    in_item.kept_data.anchor(&items[place], is_faithful);
                }
            }
            _ => {}
        }
    }

    /// Puts the kept data back into `current`, and returns the paths of those that no longer fit.
    pub fn restore(&self, current: &mut Json) -> Vec<ValuePath> {
        let mut losses = Losses::default();
        self.restore_at(current, &mut losses);
        losses.lost
    }

    fn restore_at<'l>(&'l self, current: &mut Json, losses: &mut Losses<'l>) {
        let is_same_variant = matches!(self, Self::InObject(object) if object.belongs_in(current));
        match (self, current) {
            (Self::Whole { as_read, as_loaded }, current) if as_loaded == current => {
                current.clone_from(as_read);
            }
            (Self::InObject(object), Json::Object(members)) if is_same_variant => {
                object.restore(members, losses);
            }
            (Self::InItems { in_items, .. }, Json::Array(items)) => {
                for (in_item, place) in in_items.iter().zip(unchanged_places(in_items, items)) {
                    losses.at(Place::Index(in_item.index), |losses| match place {
                        Some(place) => in_item.kept_data.restore_at(&mut items[place], losses),
                        None => in_item.kept_data.lose(losses),
                    });
                }
            }
            (Self::Gaps { left_out, others }, current @ Json::Array(_)) => {
                others.iter().for_each(|others| others.restore_at(current, losses));
                if let Json::Array(items) = current {
                    let mut known = std::mem::take(items).into_iter();
                    for (position, item) in left_out {
                        items.extend(known.by_ref().take(position.saturating_sub(items.len())));
                        items.push(item.clone());
                    }
                    items.extend(known);
                }
            }
            _ => self.lose(losses),
        }
    }

    fn lose<'l>(&'l self, losses: &mut Losses<'l>) {
        match self {
            Self::Whole { .. } => losses.note(),
            Self::Gaps { left_out, others } => {
                left_out.iter().for_each(|(at, _)| losses.at(Place::Index(*at), Losses::note));
                others.iter().for_each(|others| others.lose(losses));
            }
            Self::InObject(object) => {
                for unknown in &object.unknown {
                    losses.at(Place::Key(&unknown.key), Losses::note);
                }
                for (key, kept_data) in &object.inner {
                    losses.at(Place::Key(key), |losses| kept_data.lose(losses));
                }
            }
            Self::InItems { in_items, .. } => {
                for in_item in in_items {
                    losses.at(Place::Index(in_item.index), |losses| in_item.kept_data.lose(losses));
                }
            }
        }
    }
}

fn without(items: Vec<Json>, left_out: &[(usize, Json)]) -> Vec<Json> {
    let stays = |(at, _): &(usize, Json)| left_out.binary_search_by_key(at, |it| it.0).is_err();
    items.into_iter().enumerate().filter(stays).map(|(_, item)| item).collect()
}

fn places(members: &Members) -> HashMap<SmolStr, usize> {
    members.iter().map(|(key, _)| key.clone()).zip(0..).collect()
}

/// Where each item that had kept data is now: in its old place if it can be, or else in the first
/// free place that holds an equal item.
fn unchanged_places(in_items: &[InItem], items: &[Json]) -> Vec<Option<usize>> {
    let stayed = |in_item: &InItem| {
        Some(in_item.index).filter(|&at| items.get(at) == Some(&in_item.as_loaded))
    };
    let mut places: Vec<_> = in_items.iter().map(stayed).collect();
    if places.contains(&None) {
        let mut is_taken = vec![false; items.len()];
        places.iter().flatten().for_each(|&place| is_taken[place] = true);
        let mut free: HashMap<&Json, Vec<usize>> = HashMap::default();
        for (place, item) in items.iter().enumerate().rev().filter(|&(place, _)| !is_taken[place]) {
            free.entry(item).or_default().push(place);
        }
        for (place, in_item) in places.iter_mut().zip(in_items).filter(|(place, _)| place.is_none())
        {
            *place = free.get_mut(&in_item.as_loaded).and_then(Vec::pop);
        }
    }
    places
}

#[derive(Default)]
struct Losses<'l> {
    path: Vec<Place<'l>>,
    lost: Vec<ValuePath>,
}

impl<'l> Losses<'l> {
    fn at(&mut self, place: Place<'l>, visit: impl FnOnce(&mut Self)) {
        if matches!(place, Place::Key(key) if marks::version_in(key).is_some()) {
            return visit(self);
        }
        self.path.push(place);
        visit(self);
        self.path.pop();
    }

    fn note(&mut self) {
        self.lost.push(ValuePath::of(&self.path));
    }
}
