//! Writes the benchmark's scene to a file, whose extension picks the format.
//!
//! ```text
//! cargo run --release --example workload -- 100000 big.scene.json
//! ```

mod workload_scene;

use std::process::ExitCode;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [count, path] = arguments.as_slice() else {
        return Err("expected a number of nodes and a file, as in `1000 big.scene.json`".into());
    };
    let count =
        count.parse().map_err(|_| format!("expected a number of nodes, found `{count}`"))?;

    let scene = workload_scene::build(&workload_scene::generate(count))?;
    scene.save(path)?;
    println!("wrote {} nodes to {path}", scene.len());
    Ok(())
}
