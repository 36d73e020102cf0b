use four_scene::SceneComponent;

#[derive(Default)]
struct Socket;

#[derive(SceneComponent)]
struct Player {
    #[scene(transient, snapshot)]
    socket: Socket,
}

fn main() {}
