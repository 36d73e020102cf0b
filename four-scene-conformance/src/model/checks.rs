//! What has to hold after every step.

use std::collections::BTreeSet;

use four_scene::{Diagnostic, DiagnosticKind, Limits, Scene};

use crate::model::actions::Origin;
use crate::model::hosts::Host;
use crate::model::project::{Project, Result};
use crate::model::reference::{Id, Model, Tree, Unit, Value};
use crate::model::rows::{self, Row};

/// The model's own file holds all of its scene. Otherwise the rules contradict each other.
pub fn resumable(model: &Model, project: &Project) -> Result {
    let scene = &model.scene;
    let resumed = scene.file().opened(&|id, _| scene.is_loaded(id));
    let mut resumed = resumed.map_err(|_| "the model cannot load its own file")?;
    resumed.take_heat_from(scene);
    let [resumed, scene] = [&resumed, scene].map(|tree| rows::of_model(tree, project));
    same::<Scene>("the model's own file", resumed, scene)
}

/// The host, read as it is, equals the model.
pub fn live<H: Host>(host: &mut H, model: &Model, project: &mut Project) -> Result {
    let found = host.rows(project);
    let mut expected = rows::of_model(&model.scene, project);
    if H::IS_WORLD {
        // An `Entity` shows which node it stands for only while that node is there.
        let ids: BTreeSet<_> = expected.iter().map(|row| row.id.clone()).collect();
        let dangled =
            BTreeSet::from_iter(model.dangled.iter().map(|it| project.id(it).to_string()));
        for row in &mut expected {
            row.prefab = None;
            let is_dead =
                |it: &Row| it.id == row.id && it.values.get(&Unit::Target) == Some(&Value::Dead);
            let was_found_dead = found.iter().any(is_dead);
            row.values.entry(Unit::Target).and_modify(|target| match target {
                Value::Node(id)
                    if ids.contains(id) && !(was_found_dead && dangled.contains(id)) => {}
                _ => *target = Value::Dead,
            });
        }
    }
    same::<H>("the host", found, expected)
}

/// In both formats, a save loads as the model says, and so does all that can be streamed into it.
pub fn saved<H: Host>(host: &mut H, model: &Model, project: &mut Project) -> Result {
    let (opened, _) = model.incoming(Origin::Itself, false);
    let (streamed, placeholders) = model.incoming(Origin::Itself, true);
    host.read(project, |scene, project| {
        let check = |what: &str, scene: &Scene, expected: &[Row]| {
            same::<H>(what, rows::of_scene(scene, project), expected.to_vec())
        };
        if H::IS_WORLD {
            check("the world as a scene", scene, &rows::of_model(&model.scene, project))?;
        }
        // A placeholder's link is saved as it stands, and only loading brings its lists up to date. So if
        // an eager instance is not loaded here, it is the second save that has to come back unchanged.
        let is_unloaded =
            |id: &str| model.scene.link(id).is_ok_and(|it| !it.is_lazy && !it.is_loaded);
        let loads_more = !model.scene.ids_where(is_unloaded).is_empty();
        let [opened, streamed] = [&opened, &streamed].map(|tree| rows::of_model(tree, project));
        let text = project.save(scene, false)?;
        for (format, bytes) in [("text", &text), ("binary", &project.save(scene, true)?)] {
            let mut loaded =
                project.load(bytes).map_err(|it| format!("{format} does not load: {it}"))?;
            check(&format!("the {format} save"), &loaded, &opened)?;
            let (mut text, mut again) = (text.clone(), project.save(&loaded, false)?);
            if loads_more {
                let reloaded = project.load(&again)?;
                text = std::mem::replace(&mut again, project.save(&reloaded, false)?);
            }
            if again != text {
                let [again, text] = [&again, &text].map(|it| String::from_utf8_lossy(it));
                let difference = difference(again.lines(), text.lines());
                return Err(format!("the {format} save, saved again, differs:{difference}").into());
            }
            stream_in(&mut loaded, &placeholders, project)?;
            check(&format!("the {format} save, streamed in,"), &loaded, &streamed)?;
        }
        Ok(())
    })
}

/// What saves under a limit loads under it. This one is a node short of what a load makes.
pub fn limited(host: &mut impl Host, model: &Model, project: &mut Project) -> Result {
    let count = model.incoming(Origin::Itself, false).0.nodes.len();
    let limits = Limits::new().max_nodes(count.saturating_sub(1) as u32);
    host.read(project, |scene, project| {
        match scene.to_bytes_with(&project.save_options().limits(limits)) {
            Ok((bytes, _)) => {
                Scene::from_bytes_with(&bytes, &project.load_options().limits(limits))
                    .map(drop)
                    .map_err(|it| format!("it saves under a limit, and does not load: {it}").into())
            }
            Err(error) if error.kind() == DiagnosticKind::Limit => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}

pub fn stream_in(scene: &mut Scene, placeholders: &[(Id, bool)], project: &Project) -> Result {
    for (id, loads) in placeholders {
        match (scene.load_subtree(project.id(id)), loads) {
            (Ok(()), false) => return Err(format!("in a save, {id} loads and must not").into()),
            (Err(error), true) => {
                return Err(format!("in a save, {id} does not load: {error}").into());
            }
            _ => {}
        }
    }
    project.note(&scene.take_warnings());
    Ok(())
}

/// The warnings of a step are those that the model has a reason for, before or after it.
pub fn warnings(models: [&Model; 2], has_conflict: bool, project: &Project) -> Result {
    let dangles = |model: &&Model| {
        let streamed = model.incoming(Origin::Itself, true).0;
        [&model.scene, &streamed].into_iter().any(Tree::has_dangling_reference)
    };
    let mut warnings = project.warnings.take();
    warnings.retain(|it| it.kind() != DiagnosticKind::Conflict || !has_conflict);
    if !warnings.is_empty() && models.iter().any(dangles) {
        warnings.retain(|it| it.kind() != DiagnosticKind::DanglingReference);
    }
    let has_lost = |model: &&Model| {
        model.scene.lists_a_lost_member()
            || model.incoming(Origin::Itself, true).0.lists_a_lost_member()
    };
    if !warnings.is_empty() && models.iter().any(has_lost) {
        let is_of_a_list =
            |it: &Diagnostic| it.field().is_some_and(|field| field.contains("children["));
        warnings.retain(|it| it.kind() != DiagnosticKind::UnappliedOverride || !is_of_a_list(it));
    }
    warnings.first().map_or(Ok(()), |it| Err(format!("an unexpected warning: {it}").into()))
}

fn same<H: Host>(what: &str, mut found: Vec<Row>, mut expected: Vec<Row>) -> Result {
    if H::IS_WORLD {
        found.sort_by(|a, b| a.id.cmp(&b.id));
        expected.sort_by(|a, b| a.id.cmp(&b.id));
        // A despawned `Entity` is saved under an id of the library's choice, which no node has.
        let ids: BTreeSet<_> = found.iter().map(|row| row.id.clone()).collect();
        for row in &mut found {
            let is_dead =
                |it: &Row| it.id == row.id && it.values.get(&Unit::Target) == Some(&Value::Dead);
            let dangles =
                matches!(row.values.get(&Unit::Target), Some(Value::Node(id)) if !ids.contains(id));
            if dangles && expected.iter().any(is_dead) {
                row.values.insert(Unit::Target, Value::Dead);
            }
        }
    }
    if found == expected {
        return Ok(());
    }
    let [found, expected] =
        [found, expected].map(|rows| Vec::from_iter(rows.iter().flat_map(lines)));
    let difference = difference(found.iter().map(|it| &**it), expected.iter().map(|it| &**it));
    Err(format!("{what} differs from the model:{difference}").into())
}

fn lines(Row { id, parent, values, heat, prefab }: &Row) -> Vec<String> {
    let mut facts = vec![format!("is under {parent:?}"), format!("has {values:?}, heat {heat}")];
    if let Some(it) = prefab {
        facts.push(format!("is a member of {:?}", it.instance_of));
        facts.extend(
            it.source.iter().map(|source| format!("links to {source}, loaded: {}", it.is_loaded)),
        );
        facts.extend(it.overrides.iter().map(|it| format!("overrides {it}")));
    }
    facts.iter().map(|fact| format!("{id} {fact}")).collect()
}

/// The lines that only one side has, or else the first that are out of order.
fn difference<'l>(
    found: impl Iterator<Item = &'l str>,
    expected: impl Iterator<Item = &'l str>,
) -> String {
    let (found, expected): (Vec<_>, Vec<_>) = (found.collect(), expected.collect());
    let only = |side: &str, own: &[&str], other: &[&str]| -> String {
        let lines = own.iter().filter(|line| !other.contains(line)).take(8);
        lines.map(|line| format!("\n    {side} {line}")).collect()
    };
    let missing = only("found   ", &found, &expected) + &only("expected", &expected, &found);
    match found.iter().zip(&expected).find(|(a, b)| a != b).filter(|_| missing.is_empty()) {
        Some((a, b)) => format!("\n    in this order, found {a}\n    where expected is {b}"),
        None => missing,
    }
}
