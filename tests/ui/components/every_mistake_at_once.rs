use four_scene::{Scene, SceneComponent};

struct Socket;

#[derive(SceneComponent)]
#[scene(nmae = "player", version = 2, validate = is_alive)]
struct Player<'a> {
    title: &'a str,
    socket: Socket,
    #[scene(transient)]
    spare: Socket,
    #[scene(alias = "title", defualt)]
    rank: u8,
}

fn is_alive(_: &Player) -> bool {
    true
}

#[derive(SceneComponent)]
struct Party(Vec<Player<'static>>);

fn keep(scene: &mut Scene, player: Player<'static>) {
    scene.set_global(player);
}

fn main() {}
