use four_scene::{scene_impl, scene_trait};

#[scene_trait(tag = "type")]
trait Ability {}

#[scene_impl(version = 2)]
impl Ability for u8 {}

#[scene_impl(name = "a", name = "b")]
impl Ability for u16 {}

#[scene_impl(name = "a", alias = "a")]
impl Ability for u32 {}

#[scene_impl(rename = "a")]
impl Ability for u64 {}

fn main() {}
