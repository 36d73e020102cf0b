use four_scene::{BoxError, Context, SceneComponent, Via};

use std::net::Ipv4Addr;

struct Bits(u32);

impl Via<Ipv4Addr> for Bits {
    fn save(address: &Ipv4Addr, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(address.to_bits()))
    }

    fn load(self, _: &Context) -> Result<Ipv4Addr, BoxError> {
        Ok(self.0.into())
    }
}

#[derive(SceneComponent)]
struct Lobby {
    #[scene(via = Bits)]
    host: Ipv4Addr,
}

fn main() {}
