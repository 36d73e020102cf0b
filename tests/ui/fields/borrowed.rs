use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Label<'a> {
    text: &'a str,
    tags: Vec<&'static str>,
}

fn main() {}
