//! The parts of a component that an override sets, each by its path.

mod between;
mod rebase;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

pub(crate) use between::Reach;

use crate::base::error::{Step, ValuePath};
use crate::codec::fields::parse_path;
use crate::codec::json::{Json, Members};

/// The key of the top-level fields that an override sets.
pub(crate) const SET: &str = "set";
/// The key of the deeper parts, by their spelled paths.
pub(crate) const SET_AT: &str = "set_at";
/// The key of the payload that they were set in.
pub(crate) const BASE: &str = "base";

/// Where one path leads into another, the longer one has the last word.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(Vec<(ValuePath, Json)>);

/// The rest of a path, and the value that is set there.
type Entry<'f> = (&'f [Step], &'f Json);

type Entries<'f, T> = Vec<(&'f [Step], T)>;

impl Fields {
    pub fn of_members(members: Members) -> Self {
        members.into_iter().map(|(key, value)| (ValuePath(vec![Step::Key(key)]), value)).collect()
    }

    /// `None` unless both are objects or absent, and the keys of the second are paths.
    pub(super) fn parse(set: Option<&Json>, set_at: Option<&Json>) -> Option<Self> {
        let [set, set_at] = [set, set_at].map(|it| it.map_or(Some(&[][..]), Json::as_object));
        let mut fields = Self::of_members(set?.to_vec());
        for (spelled, value) in set_at? {
            let path = parse_path(spelled).ok().filter(|path| !path.is_empty())?;
            fields.0.push((ValuePath(path), value.clone()));
        }
        let is_repeated = HashSet::from_iter(fields.paths()).len() < fields.0.len();
        (!is_repeated).then_some(fields)
    }

    /// As a file has them.
    pub(super) fn into_members(self) -> Members {
        let (mut set, mut set_at) = (Members::new(), Members::new());
        for (path, value) in self.0 {
            match &path[..] {
                [Step::Key(key)] => set.push((key.clone(), value)),
                _ => set_at.push((path.spelled().into(), value)),
            }
        }
        let set = (!set.is_empty() || set_at.is_empty()).then_some((SET, set));
        let both = set.into_iter().chain((!set_at.is_empty()).then_some((SET_AT, set_at)));
        both.map(|(key, members)| (SmolStr::new_static(key), Json::Object(members))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any is not a top-level field.
    pub fn is_deep(&self) -> bool {
        self.paths().any(|path| !matches!(path, [Step::Key(_)]))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&ValuePath, &Json)> {
        self.0.iter().map(|(path, value)| (path, value))
    }

    pub fn paths(&self) -> impl Iterator<Item = &[Step]> {
        self.0.iter().map(|(path, _)| &path[..])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&ValuePath, &mut Json)> {
        self.0.iter_mut().map(|(path, value)| (&*path, value))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&[Step], &Json) -> bool) {
        self.0.retain(|(path, value)| keep(path, value));
    }

    pub fn by_path(&self) -> HashMap<&[Step], &Json> {
        self.entries().into_iter().collect()
    }

    /// Whether each of `paths` is one of these, or leads into one.
    pub fn cover<'p>(&self, mut paths: impl Iterator<Item = &'p [Step]>) -> bool {
        let own = self.by_path();
        paths.all(|path| (0..=path.len()).any(|length| own.contains_key(&path[..length])))
    }

    /// The value that takes the place of the whole payload, if there is one.
    pub(super) fn whole(&self) -> Option<Json> {
        self.paths().any(<[_]>::is_empty).then(|| self.applied_to(&Json::Null))
    }

    /// A copy of a payload with these parts set. One that has no place there is passed over.
    pub fn applied_to(&self, payload: &Json) -> Json {
        let mut copy = payload.clone();
        self.apply(&mut copy);
        copy
    }

    pub fn apply(&self, payload: &mut Json) {
        set_all(payload, self.entries());
    }

    /// The least payload that has these parts, as far as no list is on their way.
    pub fn skeleton(&self) -> Json {
        fn within(entries: Vec<Entry<'_>>) -> Json {
            let member = |(step, inner): (&Step, _)| Some((step.as_key()?.into(), within(inner)));
            match by_first_step(entries) {
                (Some(value), _) => value.clone(),
                (None, groups) => Json::Object(groups.into_iter().filter_map(member).collect()),
            }
        }
        within(self.entries())
    }

    /// Puts `outer` on top. One that leads into one of these becomes a part of its value.
    pub fn overlay(&mut self, outer: Self) {
        let places = HashMap::from_iter(self.paths().zip(0..));
        let host = |path: &[Step]| {
            (0..=path.len()).find_map(|length| Some((*places.get(&path[..length])?, length)))
        };
        let hosts = Vec::from_iter(outer.paths().map(host));
        let mut others = Self::default();
        for ((path, value), host) in outer.0.into_iter().zip(hosts) {
            match host {
                Some((place, length)) => {
                    set_all(&mut self.0[place].1, vec![(&path[length..], &value)])
                }
                None => others.0.push((path, value)),
            }
        }
        let covering = others.by_path();
        self.retain(|path, _| (0..path.len()).all(|end| !covering.contains_key(&path[..end])));
        self.0.extend(others.0);
    }

    fn entries(&self) -> Vec<Entry<'_>> {
        self.0.iter().map(|(path, value)| (&path[..], value)).collect()
    }
}

impl FromIterator<(ValuePath, Json)> for Fields {
    fn from_iter<I: IntoIterator<Item = (ValuePath, Json)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

/// The value of the entry whose path ends here, and the others by their next steps, in order.
fn by_first_step<T>(entries: Entries<'_, T>) -> (Option<T>, Vec<(&Step, Entries<'_, T>)>) {
    let (mut here, mut groups, mut places) = (None, Vec::new(), HashMap::default());
    for (path, value) in entries {
        let Some((step, rest)) = path.split_first() else {
            here = Some(value);
            continue;
        };
        let place = *places.entry(step).or_insert(groups.len());
        groups.extend((place == groups.len()).then(|| (step, Vec::new())));
        groups[place].1.push((rest, value));
    }
    (here, groups)
}

fn set_all(json: &mut Json, entries: Vec<Entry<'_>>) {
    let (here, groups) = by_first_step(entries);
    here.inspect(|value| json.clone_from(value));
    let members = match json.unwrapped_mut() {
        Json::Object(members) if !groups.is_empty() => members,
        list => {
            for (step, inner) in groups {
                list.part_mut(step)
                    .into_iter()
                    .zip([inner])
                    .for_each(|(it, inner)| set_all(it, inner));
            }
            return;
        }
    };
    let places = HashMap::from_iter(members.iter().map(|(key, _)| key.clone()).zip(0..));
    let mut added = Members::new();
    for (step, inner) in groups {
        let Step::Key(key) = step else { continue };
        if let Some(&place) = places.get(key) {
            set_all(&mut members[place].1, inner);
        } else if inner.iter().any(|(rest, _)| rest.is_empty()) {
            let mut value = Json::Null;
            set_all(&mut value, inner);
            added.push((key.clone(), value));
        }
    }
    add_in_order(members, added);
}

/// A save sorts most maps, by their names or as numbers, so one that is sorted stays so.
fn add_in_order<T>(members: &mut Vec<(SmolStr, T)>, added: Vec<(SmolStr, T)>) {
    if added.is_empty() {
        return;
    }
    let rank = |(key, _): &(SmolStr, T)| (key.parse::<i128>().ok(), key.clone());
    let is_sorted = members.is_sorted_by_key(rank);
    members.extend(added);
    if is_sorted {
        members.sort_by_cached_key(rank);
    }
}
