use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Cell(#[scene(name = "x")] i32, #[scene(alias = "y")] i32);

fn main() {}
