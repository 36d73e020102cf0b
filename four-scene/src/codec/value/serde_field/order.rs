//! Giving the collections in a `serde` field an order that depends on their content alone.
//!
//! Serde does not say whether the order of a collection means anything. The name of its type often
//! does. Where it does not, as in a flattened map, we find out by reading the value back.

use std::any::type_name;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use smol_str::SmolStr;

use super::part::{Collection, Entry, Form, IntegerKeys, Order, Part, hash, key_name};
use crate::codec::json::Json;

/// A hash map repeats the order of two entries about half of the time. An order counts as steady
/// once chance would have had to repeat this many.
const ENOUGH_REPEATS: usize = 40;

/// One place in a type, as a hash of the path to it. The collections there are all of one type.
type Site = u64;
type Sites = HashSet<Site>;

/// The type's path, without references or arguments.
pub(super) fn path_of(name: &str) -> &str {
    name.trim_start_matches('&').split('<').next().unwrap_or_default()
}

/// `holder` is the type that was asked to serialize itself.
pub(super) fn by_name(collection: &str, holder: &str) -> Order {
    let path = path_of(collection);
    let keeps_order = ["[", "alloc::vec::", "alloc::collections::", "indexmap::"];
    match () {
        () if path.ends_with("::HashMap") || path.ends_with("::HashSet") => Order::Arbitrary,
        // A list that is made for the occasion may come from a hash map.
        () if !holder.contains(collection.trim_start_matches('&')) => Order::Unknown,
        () if keeps_order.iter().any(|start| path.starts_with(start)) => Order::Kept,
        () => Order::Unknown,
    }
}

/// Whether the entries are those of a `serde_json::Map`. It is sorted unless `preserve_order` is on,
/// a feature that any other crate in a build can turn on.
pub(super) fn is_json_object(map: &Collection) -> bool {
    let is_member = |Entry { key, value }: &Entry| {
        key.as_ref().is_some_and(|key| key.rust_type == type_name::<String>())
            && value.rust_type == type_name::<Value>()
    };
    let is_json = |path: &str| path.starts_with("serde_json::");
    // Where it is flattened into a struct, only the types of its entries show.
    let may_be_flattened = || map.entries.iter().any(Entry::is_field) && preserves_order();
    let pointee = map.name.trim_start_matches('&');
    let pointee =
        ["alloc::boxed::Box<", "alloc::sync::Arc<"].iter().find_map(|it| pointee.strip_prefix(it));
    map.order == Order::Unknown
        && map.entries.iter().any(is_member)
        && map.entries.iter().all(|entry| entry.is_field() || is_member(entry))
        && (is_json(path_of(pointee.unwrap_or(map.name))) || may_be_flattened())
}

fn preserves_order() -> bool {
    let map = Map::from_iter(["b", "a"].map(|key| (key.to_owned(), Value::Null)));
    !map.keys().is_sorted()
}

/// Sorts the collections whose types are known to have no order.
pub(super) fn sort_arbitrary(value: &mut Part) {
    sort(value, &Sites::default());
}

/// Puts the collections of unknown types in order. `copy` is `value` as it was read back.
///
/// `read_back` makes such a copy of any value. `steady` remembers the sites whose order has been
/// shown not to be random. Returns whether a list comes back in another order that is not random,
/// which is harmless only if it is a set.
pub(super) fn settle(
    value: &mut Part,
    copy: &mut Part,
    read_back: &dyn Fn(&Part) -> Option<Part>,
    steady: &mut Sites,
) -> bool {
    let (own, copied) = (arrangements(value), arrangements(copy));
    let is_reproduced = |site: &Site| copied.get(site).is_some_and(|it| it.hash == own[site].hash);
    let is_doubtful = |site: &Site| match is_reproduced(site) {
        true => !own[site].is_sorted && (own[site].has_keys || !steady.contains(site)),
        false => true,
    };
    let doubtful: Sites = own.keys().copied().filter(is_doubtful).collect();
    if doubtful.is_empty() {
        return false;
    }
    let mut sorted = value.clone();
    sort(&mut sorted, &doubtful);
    let reread = || read_back(&sorted).map(|mut copy| arrangements(&mut copy));
    // A type that refuses another order has a use for the one that it has.
    let Some(first) = reread() else { return false };
    let random = random_sites(&doubtful, &first, &reread, steady);

    let given = arrangements(&mut sorted);
    let (mut remade, mut reorders_a_list) = (Sites::default(), false);
    for site in doubtful.difference(&random) {
        let comes_back_as = |order: &Arrangements| {
            first.get(site).zip(order.get(site)).is_some_and(|(a, b)| a.hash == b.hash)
        };
        // With a fixed hasher the order depends on history, which a fresh copy does not have.
        let has_history = match (own[site].has_keys, is_reproduced(site)) {
            (true, true) => !comes_back_as(&given) && !comes_back_as(&own),
            (true, false) => true,
            (false, true) => false,
            (false, false) => {
                reorders_a_list = true;
                comes_back_as(&copied)
            }
        };
        remade.extend(has_history.then_some(site));
    }
    if !remade.is_empty() {
        sort(value, &remade);
        if let Some(fresh) = read_back(value) {
            *value = fresh;
        }
    }
    sort(value, &random);
    reorders_a_list
}

/// The sites whose order differs between readings of one text.
fn random_sites(
    sites: &Sites,
    first: &Arrangements,
    reread: &dyn Fn() -> Option<Arrangements>,
    steady: &mut Sites,
) -> Sites {
    let mut open = Vec::from_iter(first.iter().filter(|(site, _)| sites.contains(site)));
    open.retain(|(site, _)| !steady.contains(site));
    let (mut random, mut readings) = (Sites::default(), 0);
    while !open.is_empty()
        && let Some(again) = reread()
    {
        readings += 1;
        open.retain(|&(site, before)| {
            let verdict = match again.get(site).is_some_and(|now| now.hash == before.hash) {
                true if readings * before.choices < ENOUGH_REPEATS => return true,
                true => &mut *steady,
                false => &mut random,
            };
            verdict.insert(*site);
            false
        });
    }
    random
}

/// The order of all the collections at one site.
#[derive(Clone, Copy)]
struct Arrangement {
    has_keys: bool,
    hash: u64,
    is_sorted: bool,
    /// How many entries could have come before their predecessor.
    choices: usize,
}

type Arrangements = HashMap<Site, Arrangement>;

/// Those of the collections whose order is unknown, and that could have another.
fn arrangements(value: &mut Part) -> Arrangements {
    let mut all = Arrangements::default();
    visit(value, 0, &mut |site, collection| {
        if collection.order != Order::Unknown {
            return;
        }
        let entries = || collection.entries.iter().filter(|entry| !entry.is_field());
        let distinct = HashSet::from_iter(entries().map(hash)).len();
        if distinct > 1 {
            let has_keys = collection.has_keys;
            let blank = Arrangement { has_keys, hash: 0, is_sorted: true, choices: 0 };
            let arrangement = all.entry(site).or_insert(blank);
            arrangement.hash = arrangement.hash.wrapping_add(hash(&collection.entries));
            arrangement.is_sorted &= entries().map(sort_key(collection)).is_sorted();
            arrangement.choices += distinct - 1;
        }
    });
    all
}

/// Sorts the collections at `sites`, and the arbitrary ones. A struct's fields stay where they are.
fn sort(value: &mut Part, sites: &Sites) {
    visit(value, 0, &mut |site, collection| {
        if collection.order == Order::Arbitrary || sites.contains(&site) {
            let key = sort_key(collection);
            let is_field = Vec::from_iter(collection.entries.iter().map(Entry::is_field));
            let (fields, mut others): (Vec<_>, Vec<_>) =
                collection.entries.drain(..).partition(Entry::is_field);
            others.sort_by_cached_key(key);
            let mut sources = [others.into_iter(), fields.into_iter()];
            let merged = is_field.into_iter().filter_map(|it| sources[usize::from(it)].next());
            collection.entries.extend(merged);
        }
    });
}

/// The text of an entry's key as an object spells it, or else that of its key or its item.
fn sort_key(collection: &Collection) -> fn(&Entry) -> SmolStr {
    fn json(entry: &Entry) -> Json {
        // What cannot be written fails the save later.
        entry
            .key
            .as_ref()
            .unwrap_or(&entry.value)
            .to_json(IntegerKeys::InObject)
            .unwrap_or_default()
    }
    match collection.has_keys && collection.entries.iter().all(|it| key_name(&json(it)).is_some()) {
        true => |entry| key_name(&json(entry)).unwrap_or_default(),
        false => |entry| json(entry).to_compact().into(),
    }
}

/// Calls `each` with every collection and its site, inner ones first.
fn visit(part: &mut Part, outer: Site, each: &mut dyn FnMut(Site, &mut Collection)) {
    match &mut part.form {
        Form::Scalar(_) | Form::U64(_) => {}
        Form::Some(content) => visit(content, outer, each),
        Form::Variant(name, content) => visit(content, hash((outer, name)), each),
        Form::Collection(collection) => {
            let site = hash((outer, part.rust_type, collection.name));
            for entry in &mut collection.entries {
                let field = entry.key.as_ref().filter(|_| entry.is_field()).map(hash);
                entry.key.iter_mut().for_each(|key| visit(key, hash((site, "key")), each));
                visit(&mut entry.value, hash((site, field)), each);
            }
            each(site, collection);
        }
    }
}
