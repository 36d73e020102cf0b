use four_scene::{BoxError, Context, SceneComponent, Via};

#[derive(SceneComponent)]
#[scene(via = u8, rename_all = "lowercase")]
enum Gait {
    #[scene(alias = "Stroll")]
    Walk(#[scene(default)] u8),
}

impl Via<Gait> for u8 {
    fn save(Gait::Walk(speed): &Gait, _: &Context) -> Result<Self, BoxError> {
        Ok(*speed)
    }

    fn load(self, _: &Context) -> Result<Gait, BoxError> {
        Ok(Gait::Walk(self))
    }
}

fn main() {}
