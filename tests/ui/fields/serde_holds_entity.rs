use four_scene::SceneComponent;

struct Entity(u64);

#[derive(SceneComponent)]
struct Squad {
    #[scene(serde)]
    members: Vec<Entity>,
}

fn main() {}
