use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(tag = "$type")]
enum Health {
    #[scene(name = "$dead")]
    Dead,
    Hurt {
        #[scene(name = "")]
        by: u32,
        #[scene(alias = "a\nb")]
        at: u32,
    },
}

fn main() {}
