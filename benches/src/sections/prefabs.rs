//! Many instances of one small prefab, against the same nodes in one flat file.

use std::sync::LazyLock;

use four_scene::{LoadOptions, NodeId, Result, Scene};

use super::STANDARD_SIZE;
use crate::contenders::{Contender, Live};
use crate::options::Options;
use crate::race::{self, Entry, Operation};
use crate::report::table::grouped;
use crate::report::{self, Limit, Targets};
use crate::workload;

const PREFAB_NODES: usize = 10;
const SOURCE: &str = "prefab.scene.json";

static PREFAB: LazyLock<String> = LazyLock::new(|| {
    workload::build(&workload::generate(PREFAB_NODES)).unwrap().to_json().unwrap()
});

/// How many copies of the prefab there are, each under a node of its own.
struct Copies(usize);

/// The copies as instances, or as ordinary nodes with ordinary ids.
struct Level<const IS_LINKED: bool>(Scene);

pub fn run(options: &Options, targets: &mut Targets) {
    let contenders =
        [contender::<false>("flat", "Flat text"), contender::<true>("linked", "Instances")];
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (copies, samples) = (Copies(size / PREFAB_NODES), options.samples_at(size));
        let mut entries: Vec<_> =
            contenders.iter().map(|contender| Entry::new(contender, &copies)).collect();
        race::run(&mut entries, samples, |_| true);
        let title = format!(
            "{} copies of a prefab of {PREFAB_NODES} nodes ({samples} samples)",
            grouped(copies.0)
        );
        report::print_race(&title, &entries);

        for (operation, limit) in [(Operation::Save, 2.0), (Operation::Load, 1.0)]
            .into_iter()
            .filter(|_| size == STANDARD_SIZE)
        {
            let ratio = race::ratio(&entries, &entries[1], "flat", operation);
            targets.ratio(
                format!("Prefab instances' {} against flat text", operation.verb()),
                ratio,
                Limit::AtMost(limit),
            );
        }
    }
}

fn load_options() -> LoadOptions {
    LoadOptions::new().resolver(|_: &str| Ok(PREFAB.clone().into_bytes()))
}

fn contender<const IS_LINKED: bool>(key: &'static str, label: &'static str) -> Contender<Copies> {
    Contender::text::<Level<IS_LINKED>>(
        key,
        label,
        |level| level.0.to_json().unwrap(),
        |text| Level(Scene::from_json_with(text, &load_options()).unwrap()),
    )
}

fn build(copies: usize, is_linked: bool) -> Result<Scene> {
    let mut scene = Scene::with_seed(0);
    scene.set_load_options(load_options());
    for copy in 0..copies {
        let holder = scene.spawn(format!("copy-{copy}"));
        if is_linked {
            scene.instantiate(holder, SOURCE)?;
        } else {
            scene.append(holder, Scene::from_json(&PREFAB)?)?;
        }
    }
    Ok(scene)
}

impl<const IS_LINKED: bool> Live<Copies> for Level<IS_LINKED> {
    fn build(copies: &Copies) -> Self {
        Self(build(copies.0, IS_LINKED).unwrap())
    }

    fn check(&self, copies: &Copies) -> Result<(), String> {
        let prefab = Scene::from_json(&PREFAB).unwrap();
        let expected = describe(&prefab, prefab.nodes().collect());
        let is_whole = |holder| describe(&self.0, self.0.descendants(holder).collect()) == expected;
        let whole = self.0.roots().filter(|&holder| is_whole(holder)).count();
        (whole == copies.0).then_some(()).ok_or(format!("only {whole} copies are whole"))
    }
}

/// All that these nodes hold, with their ids replaced by their places.
fn describe(scene: &Scene, nodes: Vec<NodeId>) -> String {
    let mut text = String::new();
    for &id in &nodes {
        let parent = nodes.iter().position(|&other| scene.parent(id) == Some(other));
        text += &format!("{parent:?} {:?} {:?}", scene.name(id), scene.transform(id));
        for name in scene.component_names(id) {
            text += &format!("{name} {:?}", scene.component_json(id, name).unwrap());
        }
    }
    nodes
        .iter()
        .enumerate()
        .fold(text, |text, (place, &id)| text.replace(&scene.spelling(id), &place.to_string()))
}
