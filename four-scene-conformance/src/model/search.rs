//! Trying many sequences, and shrinking the first that fails.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngAlgorithm, TestCaseError, TestError, TestRng, TestRunner};

use crate::model::faults::Culprit;
use crate::model::hosts::Host;
use crate::model::run::{Tally, run};
use crate::model::steps::{OPERATIONS, Operation, Step, sequences};
use crate::model::typed::TypedCalls;

/// The quick run takes at least the first of these counts, and goes on until it has covered everything.
const QUICK_SEEDS: Range<u64> = 30..200;

/// The same sequences on every run. They have to reach every operation, and every way to fail.
pub fn quick<H: Host>(typed: &'static dyn TypedCalls) {
    let mut tally = Tally::default();
    if let Some(seed) = setting("FOUR_SCENE_MODEL_SEED") {
        return try_seed::<H>(typed, seed, &mut tally);
    }
    for seed in 0..QUICK_SEEDS.end {
        if seed < QUICK_SEEDS.start || !gaps(&tally).is_empty() {
            try_seed::<H>(typed, seed, &mut tally);
        }
    }
    assert_eq!(gaps(&tally), [""; 0], "these never came up");
}

fn gaps(tally: &Tally) -> Vec<String> {
    let lacking = |counts: &BTreeMap<Operation, usize>, outcome: &str| -> Vec<_> {
        let operations = OPERATIONS.iter().filter(|(it, _)| !counts.contains_key(it));
        operations.map(|(it, _)| format!("{it:?} that {outcome}")).collect()
    };
    let culprits = Culprit::ALL.iter().filter(|it| !tally.stopped_by.contains_key(it));
    let faults = culprits.map(|it| format!("{it:?} that stops a step")).collect();
    [lacking(&tally.succeeded, "succeeds"), lacking(&tally.failed, "fails"), faults].concat()
}

/// Fresh sequences, until the time is up.
pub fn long<H: Host>(typed: &'static dyn TypedCalls) {
    let time = Duration::from_secs(setting("FOUR_SCENE_MODEL_SECONDS").unwrap_or(600));
    let first = setting("FOUR_SCENE_MODEL_SEED").unwrap_or(fastrand::u32(..).into());
    let (start, mut tally) = (Instant::now(), Tally::default());
    println!("seeds from {first}");
    let seeds = (first..).take_while(|_| start.elapsed() < time);
    let count = seeds.map(|seed| try_seed::<H>(typed, seed, &mut tally)).count();
    println!("{count} sequences passed\n{:12} {:>9} {:>9}", "", "succeeded", "failed");
    for (operation, _) in OPERATIONS {
        let [succeeded, failed] =
            [&tally.succeeded, &tally.failed].map(|it| it.get(&operation).unwrap_or(&0));
        println!("{:12} {succeeded:9} {failed:9}", format!("{operation:?}"));
    }
    println!("stopped by users' code: {:?}", tally.stopped_by);
}

/// One seed gives one sequence.
fn try_seed<H: Host>(typed: &'static dyn TypedCalls, seed: u64, tally: &mut Tally) {
    let config = Config { cases: 1, max_shrink_iters: 150, ..Config::default() };
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let mut runner = TestRunner::new_with_rng(config, random);
    let tally = RefCell::new(tally);
    let check = |steps: &[Step]| run::<H>(typed, steps, &mut tally.borrow_mut());
    match runner.run(&sequences(), |steps| check(&steps).map_err(TestCaseError::fail)) {
        Ok(()) => {}
        Err(TestError::Abort(reason)) => panic!("{reason}"),
        Err(TestError::Fail(report, steps)) => {
            let report = shorter(&steps, &check).unwrap_or(report.to_string());
            panic!("FOUR_SCENE_MODEL_SEED={seed} fails, and shrinks to:{report}")
        }
    }
}

/// Proptest tries to drop each step only once, but dropping one often frees another.
fn shorter(steps: &[Step], check: &dyn Fn(&[Step]) -> Result<(), String>) -> Option<String> {
    (0..steps.len()).find_map(|dropped| {
        let rest = [&steps[..dropped], &steps[dropped + 1..]].concat();
        check(&rest).err().map(|report| shorter(&rest, check).unwrap_or(report))
    })
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|it| it.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}
