use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(rename_all = "camelCase")]
struct Health {
    #[scene(name = "maxHp")]
    limit: u32,
    max_hp: u32,
    #[scene(alias = "maxHp")]
    cap: u32,
}

fn main() {}
