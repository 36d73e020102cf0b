use four_scene::SceneValue;

struct Item;

#[derive(SceneValue)]
enum Slot {
    Stack(Vec<Option<Item>>),
    Callback(fn(&str)),
}

fn main() {}
