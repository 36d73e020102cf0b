use four_scene::SceneValue;

#[derive(SceneValue)]
struct Dotted(String);

#[derive(SceneValue)]
struct Lobby {
    #[scene(via = Dotted)]
    seats: Vec<(u8, bool)>,
}

fn main() {}
