//! Carrying out an action on a host.

use std::mem::take;

use four_scene::{Patch, Reloader, Scene};

use crate::model::actions::{Action, Origin, PrefabEdit};
use crate::model::checks::stream_in;
use crate::model::faults::spared;
use crate::model::files::LEVEL;
use crate::model::hosts::{Copies, Host, scene};
use crate::model::project::{Project, Result};
use crate::model::reference::Model;

/// `model` is from before the action. It only says which placeholders there are to stream in.
pub fn perform<H: Host>(
    host: &mut H,
    action: &Action,
    model: &Model,
    project: &mut Project,
) -> Result<Copies> {
    match action {
        Action::Edit(edit) => host.edit(edit, project)?,
        Action::Duplicate(id) => {
            return host.change(project, |scene, project| {
                scene::duplicate(scene, project.id(id), project)
            });
        }
        Action::Append { parent, origin, is_streamed } => {
            let other = incoming(host, *origin, *is_streamed, model, project);
            let Some(parent) = parent else { return host.add(other, project) };
            return host.change(project, |scene, project| {
                scene::append(scene, Some(project.id(parent)), other, project)
            });
        }
        Action::Patch(edit) => {
            let mut copy = incoming(host, Origin::Itself, true, model, project);
            let patch = spared(|| -> Result<_> {
                scene::edit(&mut copy, edit, project)?;
                project.note(&copy.take_warnings());
                let before = host.read(project, |scene, project| project.document(scene))?;
                Ok(Patch::from_json(&before.diff(&project.document(&copy)?).to_json())?)
            })?;
            host.change(project, |scene, _| Ok(scene.apply_patch(&patch)?))?;
        }
        Action::StalePatch => host.change(project, |scene, project| {
            let mut before = project.document(scene)?;
            let (mut after, stranger) = (before.clone(), project.id("stranger"));
            before.spawn_with_id(stranger, None, "stranger").unwrap();
            after.spawn_with_id(project.id("newcomer"), None, "newcomer").unwrap();
            Ok(scene.apply_patch(&before.diff(&after))?)
        })?,
        Action::Mark => {
            project.mark = Some(host.read(project, |scene, project| project.document(scene))?);
            if !H::IS_WORLD {
                host.change(project, |scene, project| {
                    _ = restart_recording(scene);
                    project.is_recorded = true;
                    Ok(())
                })?;
            }
        }
        Action::Undo => {
            project.mark = Some(host.change(project, |scene, project| {
                let now = spared(|| project.document(scene))?;
                let recording = (!H::IS_WORLD).then(|| restart_recording(scene));
                let edits = match recording.filter(|_| take(&mut project.is_recorded)) {
                    Some(recorded) => recorded?,
                    None => project.mark.as_ref().unwrap().diff(&now),
                };
                scene.apply_patch(&edits.inverse())?;
                project.is_recorded = true;
                Ok(now)
            })?);
        }
        Action::Reload { source, edit, is_binary } => {
            if let PrefabEdit::AddFirst(id) = edit {
                // The prefab's file will spell this id in digits.
                project.bind(id, project.id(id));
            }
            spared(|| project.rewrite(source, *is_binary, |it| edit_prefab(it, edit, project)))?;
            host.change(project, |scene, project| {
                project.note(Reloader::new().reload(scene)?.warnings());
                Ok(())
            })?;
        }
        Action::Snapshot { is_binary, is_quickload } => {
            let resumed =
                host.read(project, |scene, project| resume(scene, *is_binary, project))?;
            project.is_recorded = false;
            match is_quickload {
                true => host.quickload(resumed, project)?,
                false => *host = H::start(resumed, project)?,
            }
        }
        Action::Bump { upgraded, is_binary } => {
            let save = host.read(project, |scene, project| project.save(scene, *is_binary))?;
            project.save_version += 1;
            for source in upgraded {
                spared(|| project.rewrite(source, *is_binary, |_| Ok(())))?;
            }
            *host = H::start(project.load(&save)?, project)?;
            (project.mark, project.is_recorded) = (None, false);
        }
    }
    Ok(Copies::new())
}

/// Returns what the scene has recorded so far.
fn restart_recording(scene: &mut Scene) -> four_scene::Result<Patch> {
    let recorded = spared(|| scene.finish_recording());
    scene.start_recording();
    recorded
}

fn incoming(
    host: &mut impl Host,
    origin: Origin,
    is_streamed: bool,
    model: &Model,
    project: &mut Project,
) -> Scene {
    spared(|| {
        let loaded = match origin {
            Origin::Level => project.open(LEVEL),
            Origin::Itself => {
                host.read(project, |scene, project| project.load(&project.save(scene, true)?))
            }
        };
        let mut scene = loaded.expect("the scene to take in loads");
        stream_in(&mut scene, &model.incoming(origin, is_streamed).1, project).unwrap();
        scene
    })
}

fn edit_prefab(prefab: &mut Scene, edit: &PrefabEdit, project: &Project) -> Result {
    match edit {
        PrefabEdit::Set(id, unit, value) => {
            scene::set(prefab, project.id(id), *unit, value, project)
        }
        PrefabEdit::AddFirst(id) => {
            let first = prefab.roots().next().unwrap();
            prefab.spawn_with_id(project.id(id), None, id)?;
            Ok(prefab.move_before(project.id(id), first)?)
        }
    }
}

fn resume(scene: &Scene, is_binary: bool, project: &Project) -> Result<Scene> {
    let snapshot = project.save_with(scene, is_binary, &project.save_options().snapshot(true))?;
    let resumed = project.load(&snapshot)?;
    let queries = |scene| project.typed.queries(scene);
    assert!(queries(&resumed) == queries(scene), "the queries of the resumed scene differ");
    Ok(resumed)
}
