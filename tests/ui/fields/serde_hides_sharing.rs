use std::sync::{Arc, Mutex};

#[derive(four_scene::SceneComponent)]
struct Till {
    #[scene(serde)]
    coins: Arc<Mutex<u32>>,
}

fn main() {}
