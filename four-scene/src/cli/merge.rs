//! `merge`: a three-way merge, which also serves git as a merge driver.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, counted};
use super::git;
use super::input::{Input, Kind, is_standard_stream};
use super::output::{deliver_back, encode_like};
use crate::base::error::{Diagnostic, Error, Result, quote};
use crate::diff::{self, Markers, SceneMove, Side};
use crate::format::LoadOptions;
use crate::graph::Document;

#[derive(Args)]
#[command(after_help = "\
`four-scene setup-git` makes this git's merge driver. If a text version does not
load, the three are merged by lines, as git would.

Exit code: 0 if the merge is clean or settled, 1 if there are conflicts, 2 if a
file cannot be read or written.

Examples:
  four-scene merge base.scene.json ours.scene.json theirs.scene.json
  four-scene merge --theirs base.scene.bin ours.scene.bin theirs.scene.bin")]
pub(super) struct Merge {
    /// The common ancestor. An empty file is an empty scene
    base: PathBuf,
    /// Our version, which the result replaces in the same format
    #[arg(value_name = "OURS")]
    our_file: PathBuf,
    /// Their version
    #[arg(value_name = "THEIRS")]
    their_file: PathBuf,
    /// Settle every conflict our way
    #[arg(long, group = "settling")]
    ours: bool,
    /// Settle every conflict their way
    #[arg(long, group = "settling")]
    theirs: bool,
    /// Settle every conflict by keeping what the base has
    #[arg(long, group = "settling")]
    neither: bool,
    /// Make a base for another merge, in which each conflict is still open
    #[arg(long, group = "settling")]
    ancestors: bool,
    /// Show the base in each conflict. With --name, git's merge.conflictStyle also decides
    #[arg(long)]
    diff3: bool,
    /// The length of conflict markers
    #[arg(long, value_name = "LENGTH", default_value_t = Markers::default().size as u8, value_parser = clap::value_parser!(u8).range(1..))]
    marker_size: u8,
    /// Where the file belongs, if the three are git's temporary copies
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    name: Option<PathBuf>,
    /// What git calls our version. It shows whether a side has moved the file
    #[arg(long, value_name = "LABEL", requires = "name")]
    our_label: Option<String>,
    /// What git calls their version
    #[arg(long, value_name = "LABEL", requires = "name")]
    their_label: Option<String>,
}

impl Merge {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        console.reserve_code_1();
        if [&self.base, &self.our_file, &self.their_file]
            .iter()
            .any(|path| is_standard_stream(path))
        {
            console.wrong_usage("a merge takes three files, and not standard input");
            return Ok(());
        }
        let read = |path, role| {
            let input = Input::read(path, options.limits)?;
            Result::<_>::Ok(match &self.name {
                Some(name) => input.standing_for(format!("{}{role}", name.display()).as_ref()),
                None => input,
            })
        };
        let (input, their_input) =
            (read(&self.our_file, "")?, read(&self.their_file, " (theirs)")?);
        let base_input = read(&self.base, " (base)")?.or_empty_scene();
        let loaded = [base_input, their_input].map(|it| it.document_with(options));
        let (base, ours, theirs) = match (loaded, input.document_with(options)) {
            ([Ok(base), Ok(theirs)], Ok(ours)) => (base, ours, theirs),
            ([base, theirs], ours) => {
                let sides_load = ours.is_ok() && theirs.is_ok();
                let errors =
                    Vec::from_iter([base, ours, theirs].into_iter().filter_map(Result::err));
                return self.by_lines(&input, &errors, sides_load, options, console);
            }
        };
        let kind = input.writable_kind()?;
        let versions = [&base, &ours, &theirs];
        let scene_move = self.scene_move().or_else(|| SceneMove::seen_in(versions));
        let merge = input.named(Document::merge_moved(versions, scene_move.as_ref(), options))?;
        let mut conflicts = merge.conflicts().to_vec();
        Diagnostic::name_file(&mut conflicts, &input.name);

        let is_settled =
            conflicts.is_empty() || self.ours || self.theirs || self.neither || self.ancestors;
        let label = if is_settled { "settled" } else { "conflict" };
        for conflict in conflicts.iter().filter(|_| !self.ancestors) {
            console.remark(format_args!("{label}: {conflict}"));
        }
        let (name, count) = (input.name.display(), counted(conflicts.len(), "conflict"));
        let bytes = match kind {
            _ if is_settled => {
                let merged = input.named(self.settle(merge, &base, options))?;
                self.report_links_to_removed(&merged, &ours, options, console);
                let [has, had] = [&merged, &ours].map(|it| &it.graph.ledger.sections.comments);
                if merged == ours && has == had {
                    input.bytes.clone()
                } else {
                    let (bytes, mut warnings) = encode_like(&input, &merged, options)?;
                    warnings.retain(|warning| !self.ancestors && is_new(warning, [&ours, &theirs]));
                    console.warnings(&warnings);
                    bytes
                }
            }
            Kind::Text => {
                let base = Some(&base).filter(|_| self.shows_base());
                let text = input
                    .named(merge.to_marked_json(Markers { size: self.marker_size.into(), base }))?;
                console.note(format_args!("{name}: {count} marked; keep one side of each"));
                input.with_same_line_endings(text)?
            }
            _ => {
                console.note(format_args!(
                    "{name}: {count}, so it stays as ours; --ours or --theirs merges the rest"
                ));
                input.bytes.clone()
            }
        };
        if !is_settled {
            console.answer_no();
        }
        deliver_back(&input.bytes, &bytes, &self.our_file, console)
    }

    /// To fail would leave git with ours alone and no markers, and theirs would be lost with `git add`.
    fn by_lines(
        &self,
        ours: &Input,
        errors: &[Error],
        sides_load: bool,
        options: &LoadOptions,
        console: &mut Console,
    ) -> Result<()> {
        let mut flags = vec![format!("--marker-size={}", self.marker_size)];
        let chosen = [("--ours", self.ours), ("--theirs", self.theirs), ("--diff3", self.diff3)];
        flags.extend(chosen.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| (*flag).to_owned()));
        let name = ours.name.display();
        let (bytes, is_clean) =
            match git::merge_lines([&self.our_file, &self.base, &self.their_file], &flags) {
                Ok(merged) => merged,
                Err(error) => {
                    errors.iter().for_each(|error| console.error(error));
                    console.note(format_args!(
                        "{name}: it stays as ours, and cannot be merged by lines: {error}"
                    ));
                    return Ok(());
                }
            };
        console.warnings(errors.iter().flat_map(Error::diagnostics));
        let result = Input::of_file(&ours.name, bytes, options.limits);
        let refusal =
            (is_clean && sides_load).then(|| result.document_with(options).err()).flatten();
        console.warnings(refusal.iter().flat_map(Error::diagnostics));
        let outcome = match (is_clean, &refusal) {
            (true, None) => "",
            (true, Some(_)) => ", and the result does not load",
            (false, _) => ", with conflicts",
        };
        console.note(format_args!("{name}: merged by lines{outcome}"));
        if !outcome.is_empty() {
            console.answer_no();
        }
        deliver_back(&ours.bytes, &result.bytes, &self.our_file, console)
    }

    /// The files of their side are not here yet, so only git can tell a new prefab from one that is gone.
    fn report_links_to_removed(
        &self,
        merged: &Document,
        ours: &Document,
        options: &LoadOptions,
        console: &mut Console,
    ) {
        let Some(name) = self.name.as_ref().filter(|_| !self.ancestors) else { return };
        let mut home = ours.graph.ledger.home.clone();
        options.within(&home).apply_to(&mut home);
        for source in merged.graph.paths().difference(&ours.graph.paths()) {
            if home.file(source).is_some_and(|file| !file.exists() && git::has_removed(&file)) {
                let (name, source) = (name.display(), quote(source));
                console.remark(format_args!(
                    "conflict: {name}: theirs links to {source}, which ours has moved or removed; correct that source"
                ));
                console.answer_no();
            }
        }
    }

    fn shows_base(&self) -> bool {
        self.diff3
            || self.name.is_some()
                && git::setting("merge.conflictStyle").is_some_and(|it| it.ends_with("diff3"))
    }

    /// Where the file has been renamed, git ends each label in a colon and that side's path.
    fn scene_move(&self) -> Option<SceneMove> {
        let ending = format!(":{}", self.name.as_ref()?.to_str()?);
        let (ours, theirs) = self.our_label.as_ref().zip(self.their_label.as_ref())?;
        let (mover, stayer) = match (ours.ends_with(&ending), theirs.ends_with(&ending)) {
            (true, false) => (Side::Ours, theirs),
            (false, true) => (Side::Theirs, ours),
            _ => return None,
        };
        let from = Path::new(stayer.rsplit_once(':')?.1).parent()?;
        (Some(from) != self.name.as_ref()?.parent()).then(|| SceneMove { mover, from: from.into() })
    }

    fn settle(
        &self,
        merge: diff::Merge,
        base: &Document,
        options: &LoadOptions,
    ) -> Result<Document> {
        if self.ancestors {
            return Ok(merge.into_ancestor());
        }
        if self.theirs {
            return Ok(merge.prefer_theirs());
        }
        if !self.neither || merge.conflicts().is_empty() {
            return Ok(merge.prefer_ours());
        }
        // The two ways to settle differ only in the conflicts. So the first merge below gives the base
        // with just their side of those, and the second takes that back.
        let (for_ours, for_theirs) = (merge.clone().prefer_ours(), merge.prefer_theirs());
        let disputed =
            Document::merge_moved([&for_ours, &for_theirs, base], None, options)?.prefer_ours();
        Ok(Document::merge_moved([&disputed, &for_theirs, base], None, options)?.prefer_theirs())
    }
}

/// Whether a warning is the merge's doing, as a reference that settling has left dangling is.
fn is_new(warning: &Diagnostic, sides: [&Document; 2]) -> bool {
    fn subject(at: &Diagnostic) -> impl PartialEq {
        (at.kind(), at.node(), at.component(), at.field())
    }
    sides.iter().flat_map(|side| side.warnings()).all(|known| subject(known) != subject(warning))
}
