//! Running one sequence on a host and on the model, side by side.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::model::actions::{Action, Edit, Origin};
use crate::model::faults::{self, Culprit};
use crate::model::files::LEVEL;
use crate::model::hosts::Host;
use crate::model::perform::perform;
use crate::model::project::{Project, Result};
use crate::model::reference::Model;
use crate::model::steps::{Operation, Step};
use crate::model::typed::TypedCalls;
use crate::model::{checks, targets};

/// How many steps have run, by how they ended.
#[derive(Default)]
pub struct Tally {
    pub succeeded: BTreeMap<Operation, usize>,
    /// The model refused these, or users' code stopped them.
    pub failed: BTreeMap<Operation, usize>,
    pub stopped_by: BTreeMap<Culprit, usize>,
}

/// The error lists the actions up to the one that went wrong, and says how.
pub fn run<H: Host>(
    typed: &'static dyn TypedCalls,
    steps: &[Step],
    tally: &mut Tally,
) -> std::result::Result<(), String> {
    let (model, project) = (Model::new(H::IS_WORLD), Project::new(typed));
    let mut run = Run { history: vec![model.clone()], model, project, log: String::new(), tally };
    let problem = match catch_unwind(AssertUnwindSafe(|| run.all::<H>(steps))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => {
            let text = panic.downcast_ref::<&str>().copied();
            format!(
                "a panic: {}",
                text.or(panic.downcast_ref::<String>().map(|it| &**it)).unwrap_or("?")
            )
        }
    };
    Err(format!("{}\n{}", run.log, run.with_names(problem)))
}

struct Run<'r> {
    model: Model,
    /// Every model so far, for the names of nodes in a report.
    history: Vec<Model>,
    project: Project,
    log: String,
    tally: &'r mut Tally,
}

impl Run<'_> {
    fn all<H: Host>(&mut self, steps: &[Step]) -> Result {
        let mut host = H::start(self.project.open(LEVEL)?, &mut self.project)?;
        // The first undo goes back to the level as it was loaded.
        self.project.mark = Some(self.project.document(&self.project.open(LEVEL)?)?);
        self.model.mark = Some(self.model.scene.file());
        for step in steps {
            if let Some(action) = targets::action(step, &self.model) {
                self.step(&mut host, step, &action)?;
            }
        }
        checks::live(&mut host, &self.model, &mut self.project)?;
        if H::IS_WORLD {
            checks::saved(&mut host, &self.model, &mut self.project)?;
        }
        checks::limited(&mut host, &self.model, &mut self.project)?;
        checks::warnings([&self.model; 2], false, &self.project)
    }

    fn step<H: Host>(&mut self, host: &mut H, step: &Step, action: &Action) -> Result {
        write!(self.log, "\n  {action:?}")?;
        if H::IS_WORLD && depends_on_order(action) {
            self.take_order_from(host)?;
        }
        let (before, backup) = (self.model.clone(), self.project.backup());
        let (result, has_struck) =
            faults::with(step.fault, || perform(host, action, &before, &mut self.project));
        if has_struck {
            self.project.is_recorded = false;
            write!(self.log, " with {:?}", step.fault.unwrap())?;
        }
        let has_conflict;
        // A step that is stopped may have warned of what it was about to do.
        let mut intended = None;
        match (result, before.after(action)) {
            (Ok(copies), Ok((after, effects))) => {
                let ids = effects
                    .minted
                    .iter()
                    .map(|(old, new)| (new, copies.get(&self.project.id(old))));
                for (name, id) in ids.collect::<Vec<_>>() {
                    self.project.bind(name, *id.ok_or("a node was not copied")?);
                }
                (self.model, has_conflict) = (after, effects.has_conflict);
                *self.tally.succeeded.entry(step.operation).or_default() += 1;
            }
            (Ok(_), Err(_)) => return Err("it succeeded, and the model refuses it".into()),
            (Err(error), Ok(_)) if !has_struck => return Err(format!("it failed: {error}").into()),
            (Err(_), expected) => {
                self.log += ", which fails";
                self.project.restore(backup);
                // A spawn that was stopped half way has used up its name.
                self.model.id_count += usize::from(action.names_a_node());
                has_conflict = expected.as_ref().is_ok_and(|(_, effects)| effects.has_conflict);
                intended = expected.ok().map(|(model, _)| model);
                *self.tally.failed.entry(step.operation).or_default() += 1;
                if let Some(fault) = step.fault.filter(|_| has_struck) {
                    *self.tally.stopped_by.entry(fault.culprit).or_default() += 1;
                }
            }
        }
        self.history.push(self.model.clone());
        checks::resumable(&self.model, &self.project)?;
        checks::live(host, &self.model, &mut self.project)?;
        if step.saves || !H::IS_WORLD {
            self.log += if H::IS_WORLD { ", then a save" } else { "" };
            checks::saved(host, &self.model, &mut self.project)?;
        }
        checks::warnings(
            [&before, intended.as_ref().unwrap_or(&self.model)],
            has_conflict,
            &self.project,
        )
    }

    /// Each ECS orders siblings in its own way.
    fn take_order_from(&mut self, host: &mut impl Host) -> Result {
        let order: Vec<_> = host.read(&mut self.project, |scene, _| Ok(scene.nodes().collect()))?;
        let place = |id| order.iter().position(|it| *it == id);
        self.model.scene.nodes.sort_by_cached_key(|node| place(self.project.id(&node.id)));
        Ok(())
    }

    fn with_names(&self, mut text: String) -> String {
        for model in &self.history {
            for node in
                model.scene.nodes.iter().chain(&model.incoming(Origin::Itself, true).0.nodes)
            {
                text = text.replace(&self.project.id(&node.id).to_string(), &node.id);
            }
        }
        text
    }
}

/// Whether an action's result can depend on the order of siblings. Each of these saves a world anyway.
fn depends_on_order(action: &Action) -> bool {
    matches!(
        action,
        Action::Edit(Edit::Revert { .. }) | Action::Patch(_) | Action::Mark | Action::Undo
    )
}
