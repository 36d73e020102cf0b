//! The Markdown that the benchmark prints.

pub mod table;
mod targets;

use std::process::Command;

use crate::measure::{clock, heap};
use crate::race::{self, Entry, Operation};
use table::{Table, megabytes, milliseconds, multiple};

pub use targets::{Limit, Targets};

/// Prints what a reader needs in order to interpret or repeat the figures.
pub fn print_method() {
    println!("# four-scene and its peers\n");
    let processor = processor().unwrap_or_else(|| "unknown processor".into());
    let compiler = compiler().unwrap_or_else(|| "unknown compiler".into());
    println!("- {processor}, {}, {compiler}.", std::env::consts::OS);
    if cfg!(debug_assertions) {
        println!("- **This is a debug build, so its times mean nothing.** Pass `--release`.");
    }
    let clock = if clock::has_threads() { "wall" } else { "thread CPU" };
    println!(
        "- A time is the least {clock} time of its samples. Contenders take turns in one \
         process, and results are dropped outside the measurement.\n\
         - Saving goes from the live graph to bytes in memory. Loading goes back, with the id \
         index and child lists built, and its result is checked against the generator.\n\
         - Ratios are to the static baseline of the same table. Heap is bytes requested, the \
         input aside, counted in an untimed run. A MB is 1,000,000 bytes."
    );
    if heap::CAN_KEEP_WARM {
        println!(
            "- The heap is warm for every contender: glibc's trimming and `mmap` are off, and \
             freed blocks are merged between samples."
        );
    }
}

/// Prints the entries' times, sizes and heap while loading.
pub fn print_race<S>(title: &str, entries: &[Entry<S>]) {
    let mut table = Table::new(title);
    for entry in entries {
        let mut row = vec![("Contender", entry.label.clone())];
        row.extend(time_cells(entries, entry));
        row.extend([
            ("Size MB", megabytes(entry.saved.bytes().len())),
            ("Peak heap MB", megabytes(entry.load_heap.peak)),
            ("Loaded heap MB", megabytes(entry.load_heap.kept)),
        ]);
        table.push(row);
    }
    table.print();
}

/// Prints the entries' times alone.
pub fn print_times<S>(title: &str, entries: &[Entry<S>]) {
    let mut table = Table::new(title);
    for entry in entries {
        let mut row = vec![("Contender", entry.label.clone())];
        row.extend(time_cells(entries, entry));
        table.push(row);
    }
    table.print();
}

fn time_cells<S>(entries: &[Entry<S>], entry: &Entry<S>) -> Vec<(&'static str, String)> {
    let baseline = entry.contender.format.baseline();
    let mut cells = Vec::new();
    for (operation, heading) in [(Operation::Save, "Save ms"), (Operation::Load, "Load ms")] {
        if let Some(seconds) = entry.seconds(operation) {
            cells.push((heading, milliseconds(seconds)));
        }
        if let Some(ratio) = race::ratio(entries, entry, baseline, operation) {
            cells.push(("Ratio", multiple(ratio)));
        }
    }
    cells
}

fn processor() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}

fn compiler() -> Option<String> {
    let output = Command::new("rustc").arg("--version").output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}
