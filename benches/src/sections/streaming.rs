//! Peak heap while saving to a file, which shows whether the bytes are streamed.

use four_scene::Scene;

use super::STANDARD_SIZE;
use crate::contenders::{self, Format};
use crate::measure::heap;
use crate::options::Options;
use crate::report::table::{Table, grouped, megabytes, multiple};
use crate::report::{Limit, Targets};
use crate::workload;

/// A save that gathers its bytes first needs 1x or more. One that streams still needs a buffer,
/// and a few bytes for each node to put them in order.
const STREAMS: Limit = Limit::AtMost(0.25);

pub fn run(options: &Options, targets: &mut Targets) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = contenders::all();
    group.retain(|contender| contender.is_ours() && options.runs(contender));
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let nodes = workload::generate(size);
        let scene = workload::build(&nodes).unwrap();
        let mut table = Table::new(&format!("Saving to a file, {} nodes", grouped(size)));
        for contender in &group {
            let path = folder.path().join(match contender.format {
                Format::Text => "workload.scene.json",
                Format::Binary => "workload.scene.bin",
            });
            let (_, usage) = heap::count(|| scene.save(&path).unwrap());
            contender.check(&Scene::load(&path).unwrap(), &nodes);

            let length = path.metadata().unwrap().len() as usize;
            let ratio = usage.peak as f64 / length as f64;
            table.push([
                ("Contender", contender.label.into()),
                ("File MB", megabytes(length)),
                ("Peak heap MB", megabytes(usage.peak)),
                ("Ratio", multiple(ratio)),
            ]);
            if size == STANDARD_SIZE {
                let target = format!("{} save's peak heap against its file", contender.format);
                targets.ratio(target, Some(ratio), STREAMS);
            }
        }
        table.print();
    }
}
