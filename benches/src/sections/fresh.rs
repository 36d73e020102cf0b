//! The first load in a fresh process, which pays for page faults and for building registries.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::STANDARD_SIZE;
use crate::contenders::{self, Saved};
use crate::measure::clock;
use crate::options::Options;
use crate::race::{Entry, Operation};
use crate::report::{self, table::grouped};
use crate::workload;

pub fn run(options: &Options) {
    let folder = tempfile::tempdir().unwrap();
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let nodes = workload::generate(size);
        let samples = options.samples_at(size);
        for (format, group) in options.by_format(contenders::all()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &nodes)).collect();
            for entry in &entries {
                fs::write(folder.path().join(entry.contender.key), entry.saved.bytes()).unwrap();
            }
            for _ in 0..samples {
                for entry in &mut entries {
                    let key = entry.contender.key;
                    entry.record(Operation::Load, sample(key, &folder.path().join(key)));
                }
            }
            let title = format!(
                "{format}, first load in a fresh process with the default heap, {} nodes \
                 ({samples} samples)",
                grouped(size)
            );
            report::print_times(&title, &entries);
        }
    }
}

/// The child's side: prints the nanoseconds of one load. Reading the file is not timed.
pub fn load_once(options: &Options, path: &Path) {
    let all = contenders::all();
    let contender = all.iter().find(|c| options.runs(c)).unwrap();
    let saved = Saved::new(contender.format, fs::read(path).unwrap());
    let (loaded, time) = clock::time(|| contender.load(&saved));
    println!("{}", time.as_nanos());
    // The process is about to end, which frees it all sooner.
    std::mem::forget(loaded);
}

fn sample(key: &str, path: &Path) -> Duration {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--contenders", key, "--load-once"])
        .arg(path)
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "{key} failed in a fresh process");
    let nanoseconds = String::from_utf8(output.stdout).unwrap();
    Duration::from_nanos(nanoseconds.trim().parse().unwrap())
}
