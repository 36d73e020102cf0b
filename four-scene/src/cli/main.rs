//! The command line with no component types but four-scene's own.

fn main() {
    four_scene::cli::main()
}
