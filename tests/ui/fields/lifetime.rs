use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Label<'a> {
    text: std::borrow::Cow<'a, str>,
}

fn main() {}
