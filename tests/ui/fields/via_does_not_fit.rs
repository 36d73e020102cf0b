use four_scene::{SceneComponent, SceneValue};

#[derive(SceneValue)]
struct Dotted(String);

#[derive(SceneComponent)]
struct Lobby {
    #[scene(via = Dotted)]
    host: std::net::Ipv4Addr,
    #[scene(via = Dotted)]
    peers: Vec<std::net::Ipv4Addr>,
}

#[derive(SceneComponent)]
#[scene(via = Dotted)]
struct Address([u8; 4]);

fn main() {}
