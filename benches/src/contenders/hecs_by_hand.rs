//! A hecs world saved as a game's author would write it: a row for each entity, with postcard, and each
//! reference mapped to a row's number.

use hecs::{Entity, EntityBuilder, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::hecs_world::HecsGraph;
use super::hecs_world::saved::{
    Body, Collider, Follow, Id, Label, Motion, Name, Parent, Transform,
};
use super::{Contender, Nodes};

pub fn contender() -> Contender<Nodes> {
    Contender::binary("hecs-by-hand", "hecs by hand, postcard", save, load)
}

#[derive(Serialize, Deserialize)]
struct Row<Components> {
    parent: Option<u32>,
    components: Components,
}

type Borrowed<'w> = (
    &'w Id,
    &'w Name,
    &'w Transform,
    Option<&'w Motion>,
    Option<&'w Body>,
    Option<&'w Collider>,
    Option<&'w Follow>,
    Option<&'w Label>,
);

type Owned = (
    Id,
    Name,
    Transform,
    Option<Motion>,
    Option<Body>,
    Option<Collider>,
    Option<Follow>,
    Option<Label>,
);

fn save(HecsGraph { world, .. }: &HecsGraph) -> Vec<u8> {
    let numbers: FxHashMap<Entity, u32> = world.query::<Entity>().iter().zip(0..).collect();
    let mut query = world.query::<(Option<&Parent>, Borrowed<'_>)>();
    let rows = query.iter().map(|(parent, components)| Row {
        parent: parent.map(|parent| numbers[&parent.0]),
        components,
    });
    postcard::to_stdvec(&Vec::from_iter(rows)).unwrap()
}

fn load(bytes: &[u8]) -> HecsGraph {
    fn add<T: hecs::Component>(builder: &mut EntityBuilder, component: Option<T>) {
        component.map(|component| builder.add(component));
    }
    let rows: Vec<Row<Owned>> = postcard::from_bytes(bytes).unwrap();
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    let entities = Vec::from_iter(world.reserve_entities(rows.len() as u32));
    for (Row { parent, components }, &entity) in rows.into_iter().zip(&entities) {
        let (id, name, transform, motion, body, collider, follow, label) = components;
        builder.add(id).add(name).add(transform);
        add(&mut builder, parent.map(|number| Parent(entities[number as usize])));
        add(&mut builder, motion);
        add(&mut builder, body);
        add(&mut builder, collider);
        add(&mut builder, follow);
        add(&mut builder, label);
        world.insert(entity, builder.build()).unwrap();
    }
    HecsGraph::link(world)
}
