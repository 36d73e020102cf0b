use four_scene::SceneValue;

fn upgrade(_: u32, _: &mut four_scene::serde_json::Value) -> Result<(), four_scene::BoxError> {
    Ok(())
}

#[derive(SceneValue)]
#[scene(version = 2)]
struct WithoutMigration(u8);

#[derive(SceneValue)]
#[scene(version = 2, migrate = upgrade)]
struct Grid(u8);

#[derive(SceneValue)]
#[scene(version = 2, migrate = upgrade)]
struct Walls(Option<Grid>);

fn main() {}
