//! The bounds that the derive infers: enough to compile, and no more than the fields need.

use std::collections::{BTreeSet, HashMap};
use std::hash::RandomState;
use std::marker::PhantomData;

use four_scene::{Context, SceneComponent, SceneValue, Via};

use crate::support::{Fallible, assert_saved_as};

struct NoCodec;

#[test]
fn where_clauses_and_associated_types() {
    trait Rules {
        type Score;
    }
    impl Rules for NoCodec {
        type Score = u8;
    }
    #[derive(SceneComponent)]
    #[scene(register(name = "board", ty = Board<NoCodec>))]
    struct Board<R, const N: usize = 1>
    where
        R: Rules,
    {
        best: R::Score,
        recent: [<R as Rules>::Score; N],
    }
    assert_saved_as(
        Board::<NoCodec> { best: 2, recent: [1] },
        r#"{"board": {"best": 2, "recent": [1]}}"#,
    );
}

#[test]
fn mutually_recursive_types() {
    #[derive(SceneValue)]
    enum Step<T> {
        Do(T),
        Repeat(Box<Plan<T>>),
    }
    #[derive(SceneComponent)]
    #[scene(register(name = "plan", ty = Plan<u8>))]
    struct Plan<T>(Vec<Step<T>>);
    assert_saved_as(
        Plan(vec![Step::Repeat(Box::new(Plan(vec![Step::Do(1_u8)])))]),
        r#"{"plan": [{"Repeat": [{"Do": 1}]}]}"#,
    );
}

#[test]
fn a_written_bound_breaks_a_cycle_in_which_no_type_saves_the_parameter_itself() {
    #[derive(SceneValue)]
    struct Leaf<T>(T);
    #[derive(SceneValue)]
    struct Odd<T: SceneValue>(Option<Box<Even<T>>>);
    #[derive(SceneComponent)]
    #[scene(register(name = "even", ty = Even<u8>))]
    struct Even<T: SceneValue>(Leaf<T>, Odd<T>);
    assert_saved_as(Even(Leaf(1_u8), Odd(None)), r#"{"even": [1, null]}"#);
}

#[test]
fn markers_hashers_and_transient_fields_need_no_codec() {
    #[derive(SceneValue)]
    struct Handle<T>(u8, PhantomData<T>);
    #[derive(SceneComponent)]
    #[scene(register(name = "atlas", ty = Atlas<NoCodec, u8, RandomState>))]
    struct Atlas<T, K, S: std::hash::BuildHasher + Default> {
        handles: Vec<Handle<T>>,
        keys: BTreeSet<K>,
        pages: HashMap<u8, Self, S>,
        #[scene(transient)]
        _loaded: Option<T>,
    }
    assert_saved_as(
        Atlas {
            handles: vec![Handle::<NoCodec>(1, PhantomData)],
            keys: [2_u8].into(),
            pages: HashMap::new(),
            _loaded: None,
        },
        r#"{"atlas": {"handles": [1], "keys": [2], "pages": {}}}"#,
    );
}

#[test]
fn via_is_forwarded_in_a_generic_field() {
    struct Foreign<T>(T);
    #[derive(SceneValue)]
    struct Saved<T>(T);
    impl<T: Copy> Via<Foreign<T>> for Saved<T> {
        fn save(value: &Foreign<T>, _: &Context) -> Fallible<Self> {
            Ok(Self(value.0))
        }

        fn load(self, _: &Context) -> Fallible<Foreign<T>> {
            Ok(Foreign(self.0))
        }
    }
    #[derive(SceneComponent)]
    #[scene(register(name = "shelf", ty = Shelf<u8>))]
    struct Shelf<T: Copy>(#[scene(via = Saved<T>)] Vec<Foreign<T>>);
    assert_saved_as(Shelf(vec![Foreign(1_u8)]), r#"{"shelf": [1]}"#);
}
