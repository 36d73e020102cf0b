//! The time to build a program with many components, clean and in debug.

mod programs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::measure::clock;
use crate::options::Options;
use crate::report::table::{Table, multiple};
use crate::report::{Limit, Targets};
use programs::{COMPONENTS, Program};

pub fn run(options: &Options, targets: &mut Targets) {
    let samples = options.samples_or(3);
    let folder = tempfile::tempdir().unwrap();
    let programs = [programs::with_serde(), programs::with_four_scene()];
    let packages = programs.map(|program| Package::create(folder.path(), program));

    let mut least = [Duration::MAX; 2];
    for _ in 0..samples {
        for (package, least) in packages.iter().zip(&mut least) {
            *least = package.time_clean_build().min(*least);
        }
    }

    let mut table = Table::new(&format!(
        "Clean debug build of {COMPONENTS} six-field components, dependencies already built \
         ({samples} samples)"
    ));
    let ratio = |time: Duration| time.div_duration_f64(least[0]);
    for (package, time) in packages.iter().zip(least) {
        table.push([
            ("Derives", package.program.label.into()),
            ("CPU seconds", format!("{:.1}", time.as_secs_f64())),
            ("Ratio", multiple(ratio(time))),
        ]);
    }
    table.print();
    let target = "Build time against serde's derives".into();
    targets.ratio(target, Some(ratio(least[1])), Limit::AtMost(0.7));
    judge_dependencies(&packages[1], targets);
}

fn judge_dependencies(package: &Package, targets: &mut Targets) {
    let tree = package.cargo(&["tree", "--edges", "normal,build", "--prefix", "none"]);
    let is_heavy = |line: &&str| ["clap", "hecs", "bevy"].iter().any(|c| line.starts_with(c));
    let count = tree.lines().filter(is_heavy).count();
    let target = "clap and ECS crates among the default dependencies".into();
    targets.add(target, count.to_string(), "0".into(), count == 0);
}

struct Package {
    program: Program,
    root: PathBuf,
}

impl Package {
    /// Writes the program out, and builds it once for the sake of its dependencies.
    fn create(folder: &Path, program: Program) -> Self {
        let root = folder.join(program.name);
        fs::create_dir_all(root.join("src")).unwrap();
        fs::write(root.join("src/main.rs"), &program.source).unwrap();
        fs::write(root.join("Cargo.toml"), program.manifest()).unwrap();
        // The benchmark's own versions, which are therefore downloaded already.
        fs::write(root.join("Cargo.lock"), include_str!("../../../Cargo.lock")).unwrap();
        let package = Self { program, root };
        package.cargo(&["build"]);
        package
    }

    fn time_clean_build(&self) -> Duration {
        self.cargo(&["clean", "--package", self.program.name]);
        clock::time_children(|| drop(self.cargo(&["build"])))
    }

    fn cargo(&self, arguments: &[&str]) -> String {
        let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(arguments)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", self.root.join("target"))
            // A compiler cache would answer for the compiler.
            .env("RUSTC_WRAPPER", "")
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "cargo failed:\n{errors}");
        String::from_utf8(output.stdout).unwrap()
    }
}
