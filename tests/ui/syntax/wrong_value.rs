use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(name = hp, version = "2", lenient = true, alias)]
struct Health {
    #[scene(default = 100)]
    current: u32,
    #[scene(default = Vec::new())]
    wounds: Vec<u8>,
}

fn main() {}
