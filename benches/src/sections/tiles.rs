//! One large tile map, where the cost of a list's element is all that counts.

use super::MILLION;
use crate::contenders::tile_map;
use crate::options::Options;
use crate::race::{self, Entry};
use crate::report::{self, table::grouped};

pub fn run(options: &Options) {
    let samples = options.samples_or(15);
    for &size in options.sizes_or(&[MILLION]) {
        let map = tile_map::generate(size);
        for (format, group) in options.by_format(tile_map::contenders()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &map)).collect();
            race::run(&mut entries, samples, |operation| options.times(operation));
            let title = format!("{format}, {} tiles ({samples} samples)", grouped(size));
            report::print_race(&title, &entries);
        }
    }
}
