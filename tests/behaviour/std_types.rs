//! Types of the standard library that are saved as something simpler.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::Bound;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize};
use std::sync::{Mutex, RwLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use four_scene::SceneComponent;

use crate::support::*;

#[test]
fn results_and_bounds_are_enums() {
    #[derive(SceneComponent, Debug)]
    struct Outcomes([Result<u8, String>; 2], [Bound<u8>; 3]);

    assert_saved_as(
        Outcomes(
            [Ok(1), Err("no".into())],
            [Bound::Included(1), Bound::Excluded(2), Bound::Unbounded],
        ),
        r#"[[{"Ok": 1}, {"Err": "no"}], [{"Included": 1}, {"Excluded": 2}, "Unbounded"]]"#,
    );
}

#[test]
fn a_wrapper_is_saved_as_what_it_holds() {
    #[derive(SceneComponent, Debug)]
    struct Wrapped {
        steps: Cow<'static, [u8]>,
        locks: (Mutex<u8>, RwLock<Option<u8>>),
        atomics: (AtomicBool, AtomicI64, AtomicUsize),
        numbers: (Wrapping<u8>, Saturating<i8>),
    }

    assert_saved_as(
        Wrapped {
            steps: Cow::Borrowed(&[1, 2]),
            locks: (Mutex::new(3), RwLock::new(None)),
            atomics: (true.into(), i64::MIN.into(), 4.into()),
            numbers: (Wrapping(255), Saturating(-128)),
        },
        r#"{"steps": [1, 2], "locks": [3, null], "atomics": [true, "-9223372036854775808", 4],
            "numbers": [255, -128]}"#,
    );
}

#[test]
fn a_heap_of_reversed_items_pops_as_it_did() {
    #[derive(SceneComponent)]
    struct Timers(BinaryHeap<Reverse<u8>>);

    for mut scene in reloads(&scene_with(Timers([5, 1, 9, 3].map(Reverse).into()))) {
        let heap = &mut scene.get_mut::<Timers>(node()).unwrap().0;
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| heap.pop())), [1, 3, 5, 9].map(Reverse));
    }
}

#[test]
fn a_time_may_be_before_1970() {
    #[derive(SceneComponent, Debug)]
    struct Played([SystemTime; 2]);

    assert_saved_as(
        Played([UNIX_EPOCH + Duration::new(7, 500), UNIX_EPOCH - Duration::from_millis(1500)]),
        r#"[{"secs_since_epoch": 7, "nanos_since_epoch": 500},
            {"secs_since_epoch": -2, "nanos_since_epoch": 500000000}]"#,
    );
}

#[test]
fn addresses_are_text_and_can_be_keys() {
    #[derive(SceneComponent, Debug)]
    struct Peers(BTreeMap<IpAddr, SocketAddr>);

    let peers = [
        (Ipv4Addr::LOCALHOST.into(), "10.0.0.1:80".parse().unwrap()),
        (Ipv6Addr::LOCALHOST.into(), "[fe80::1%3]:443".parse().unwrap()),
    ];
    assert_saved_as(
        Peers(peers.into()),
        r#"{"127.0.0.1": "10.0.0.1:80", "::1": "[fe80::1%3]:443"}"#,
    );
    let [problem] = &load_problems(r#""peers": {"::1": "10.0.0.1"}"#)[..] else { panic!() };
    assert!(problem.contains(r#"found the string "10.0.0.1""#), "{problem}");
}

#[test]
fn a_part_of_an_address_that_text_cannot_hold_fails_the_save() {
    #[derive(SceneComponent)]
    struct Labelled(SocketAddrV6);

    let scene = scene_with(Labelled(SocketAddrV6::new(Ipv6Addr::LOCALHOST, 1, 7, 0)));
    assert!(problems(scene.to_json())[0].contains("flow"));
}

#[test]
fn a_poisoned_lock_fails_the_save() {
    #[derive(SceneComponent)]
    struct Guarded {
        count: Mutex<u8>,
    }

    let scene = scene_with(Guarded { count: Mutex::new(1) });
    let count = &scene.get::<Guarded>(node()).unwrap().count;
    std::panic::catch_unwind(|| {
        let _held = count.lock();
        panic!("half done");
    })
    .unwrap_err();
    assert!(problems(scene.to_bytes())[0].starts_with("count: a thread panicked"));
    count.clear_poison();
    assert_eq!(saved_payload(&scene), r#"{"count":1}"#);
}
