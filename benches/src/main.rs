//! Compares four-scene with its peers and prints Markdown. Needs a Unix, for its CPU clocks.
//!
//! ```text
//! cargo run --release --manifest-path benches/Cargo.toml -- --help
//! ```

mod contenders;
mod measure;
mod options;
mod race;
mod report;
mod sections;
#[path = "../../examples/workload_scene/mod.rs"]
mod workload;

use clap::Parser;

use options::Options;
use report::Targets;

fn main() {
    let options = Options::parse();
    if options.load_once.is_none() {
        measure::heap::keep_warm();
    }
    measure::clock::use_threads(options.threads);
    if let Some(path) = &options.load_once {
        return sections::fresh::load_once(&options, path);
    }

    report::print_method();
    let mut targets = Targets::default();
    for section in options.sections() {
        section.run(&options, &mut targets);
    }
    targets.print();
}
