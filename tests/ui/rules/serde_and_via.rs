use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Peer {
    #[scene(serde, via = String)]
    address: std::net::Ipv4Addr,
}

fn main() {}
