//! A tool with a context, limits, a policy and a registry built by hand.

use std::collections::BTreeMap;

use four_scene::{
    BoxError, Context, Limits, LoadOptions, Registry, SceneComponent, SceneValue,
    UnknownComponents, Via,
};

struct Palette(Vec<&'static str>);

#[derive(SceneComponent)]
#[scene(alias = "colour")]
struct Paint(#[scene(via = ColourName)] usize);

#[derive(SceneValue)]
struct ColourName(String);

impl Via<usize> for ColourName {
    fn save(&index: &usize, context: &Context) -> Result<Self, BoxError> {
        Ok(Self(context.get::<Palette>().ok_or("no palette")?.0[index].to_owned()))
    }

    fn load(self, context: &Context) -> Result<usize, BoxError> {
        let Palette(names) = context.get().ok_or("no palette")?;
        Ok(names.iter().position(|&name| name == self.0).ok_or("no such colour")?)
    }
}

/// Saves fewer entries than it loads, which can leave an unknown field with none to go back into.
#[derive(SceneComponent)]
struct Tally(#[scene(via = Stacks)] u32);

#[derive(SceneValue)]
struct Stacks(BTreeMap<String, Stack>);

#[derive(SceneValue)]
struct Stack {
    count: u32,
}

impl Via<u32> for Stacks {
    fn save(&count: &u32, _: &Context) -> Result<Self, BoxError> {
        Ok(Self([("main".into(), Stack { count })].into()))
    }

    fn load(self, _: &Context) -> Result<u32, BoxError> {
        Ok(self.0.values().map(|stack| stack.count).sum())
    }
}

/// Linked but not registered, and in the way of anything that asks for the linked registry.
#[derive(SceneComponent)]
#[scene(name = "paint")]
struct Rival;

fn main() -> four_scene::Result<()> {
    let mut registry = Registry::new();
    registry.register::<Paint>()?.register::<Tally>()?;
    let options = LoadOptions::new()
        .registry(registry)
        .context(Context::new().with(Palette(vec!["red", "green"])))
        .limits(Limits::new().max_nodes(1))
        .unknown_components(UnknownComponents::Drop);
    four_scene::cli::main_with(options)
}
