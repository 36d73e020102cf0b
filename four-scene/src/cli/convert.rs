//! `convert`: from any format that loads to text or binary, with no types needed.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::console::Console;
use super::cost;
use super::input::{Input, is_standard_stream};
use super::output::{deliver_from, encode_binary, stream_text};
use super::types::{Types, lossless, saving};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::Slot;
use crate::format::binary::Compression;
use crate::format::{Format, LoadOptions, SaveOptions};
use crate::graph::{Document, Graph};
use crate::io::{SaveReport, check_replaceable, out_of_reach};

#[derive(Args)]
#[command(after_help = "\
Examples:
  four-scene convert level.scene.json level.scene.bin
  four-scene convert --compress level.scene.json level.scene.bin
  four-scene convert --expand street.scene.json flat.scene.json
  four-scene convert level.four.json level.scene.json
  four-scene convert slot-1.sav -")]
pub(super) struct Convert {
    /// A file in any format that loads, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A name that ends in .json for text or .bin for binary, or - to print text
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write this format, whatever OUT is called
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,
    /// Compress binary output with LZ4
    #[arg(long)]
    compress: bool,
    /// Replace the instances that are not lazy with their prefabs' nodes
    #[arg(long)]
    expand: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Text,
    Binary,
}

impl Convert {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let Ok(format) = self.format().map_err(|mistake| console.wrong_usage(mistake)) else {
            return Ok(());
        };
        let mut input = Input::read(&self.input, options.limits)?;
        let file = Some(&*self.output).filter(|path| !is_standard_stream(path));
        // What the input needs has to stay too, even if the output is expanded and does without it.
        let check_output = |graph: &Graph| match file {
            Some(file) => {
                check_replaceable(graph, Slot::SCENE, file).map_err(|it| it.in_file(file))
            }
            None => Ok(()),
        };
        let mut document = match self.expand {
            true => expanded(&input, &lossless(options), check_output, console)?,
            false => {
                input.document_with(options).and_then(|it| check_output(&it.graph).map(|()| it))?
            }
        };
        console.warnings(document.warnings());
        if let Some(file) = file {
            console.warnings(&unreadable_links(&document.graph, file));
        }
        // A stream is in no folder.
        if input.folder.is_some() {
            let home = document.graph.ledger.home.clone();
            input.named(document.graph.rebase(file.and_then(|file| home.folder_for(file))))?;
        }
        input.charge(cost::of_output(&document, format))?;
        // Only a file that replaces itself has to be compared with what it was.
        if !input.is_at(&self.output) {
            input.bytes = Vec::new();
            if let (Format::Text, Some(file)) = (format, file) {
                let report = input.named(stream_text(&document, file))?;
                console.warnings(&input.save_warnings(&report));
                return Ok(());
            }
        }
        let (bytes, report) =
            input.named(self.encode(&document, format, options, &input.budget))?;
        console.warnings(&input.save_warnings(&report));
        deliver_from(&input, &bytes, &self.output, console)
    }

    /// The format to write, or what is wrong with the arguments.
    fn format(&self) -> Result<Format, String> {
        let format = match self.to {
            Some(Target::Text) => Format::Text,
            Some(Target::Binary) => Format::Binary,
            None if is_standard_stream(&self.output) => Format::Text,
            None => Format::of_path(&self.output).map_err(|_| {
                format!(
                    "{}: the name is not one for a format that can be written; \
                     end it in .scene.json or .scene.bin, or pass --to",
                    self.output.display()
                )
            })?,
        };
        match format {
            Format::Text if self.compress => Err("--compress is for binary output only".into()),
            Format::Binary if self.prints_to_terminal() => {
                Err("binary output would garble the terminal; redirect it, or name a file".into())
            }
            _ => Ok(format),
        }
    }

    fn prints_to_terminal(&self) -> bool {
        is_standard_stream(&self.output) && io::stdout().is_terminal()
    }

    fn encode(
        &self,
        document: &Document,
        format: Format,
        options: &LoadOptions,
        budget: &Budget,
    ) -> Result<(Vec<u8>, SaveReport)> {
        if format == Format::Text {
            let (text, report) = document.to_json_with(&SaveOptions::new())?;
            return Ok((text.into_bytes(), report));
        }
        let compression = if self.compress { Compression::Lz4 } else { Compression::None };
        encode_binary(document, compression, options, budget)
    }
}

/// The warnings about links that no command could follow from `file`.
pub(super) fn unreadable_links(graph: &Graph, file: &Path) -> Vec<Diagnostic> {
    let mut next = graph.ledger.home.after_saving(Some(file), None);
    next.open(Path::new("."));
    let found =
        out_of_reach(graph, graph.links().into_iter().map(|(slot, _)| slot), &next).into_iter();
    let mut warnings: Vec<_> =
        found.map(|(slot, it)| graph.diagnostic(Some(slot), None, it)).collect();
    Diagnostic::name_file(&mut warnings, file);
    warnings
}

/// The file with the members of its eager instances as ordinary nodes.
fn expanded(
    input: &Input,
    options: &LoadOptions,
    check_output: impl Fn(&Graph) -> Result<()>,
    console: &mut Console,
) -> Result<Document> {
    let mut scene = Types::of(options)?.load(input, options)?;
    check_output(&scene.graph)?;
    let (unapplied, harmless): (Vec<_>, Vec<_>) = scene
        .warnings()
        .iter()
        .partition(|warning| warning.kind() == DiagnosticKind::UnappliedOverride);
    console.warnings(harmless);
    if !unapplied.is_empty() {
        console.errors(unapplied);
        let message = "not expanded, since that would lose the overrides above; fix or remove them";
        return input.named(Err(Error::new(DiagnosticKind::UnappliedOverride, message)));
    }
    // Instances share their keyframes, which the expanded file spells out for each.
    input.charge(scene.graph.ledger.sections.rigs.cost_of_saving_inherited())?;
    // Outermost first. What is still a member by its turn is a lazy instance's, in a snapshot.
    let instances: Vec<_> = scene.nodes().filter(|&id| scene.is_loaded(id)).collect();
    for id in instances {
        let is_eager = scene.graph.link(id).is_some_and(|link| !link.is_lazy());
        if is_eager && scene.instance_of(id).is_none() {
            input.named(scene.unpack(id))?;
        }
    }
    let saving = saving(options).snapshot(scene.graph.ledger.sections.was_snapshot);
    let (mut document, report) = input.named(scene.to_document_within(&saving, &input.budget))?;
    document.warnings = input.save_warnings(&report);
    Ok(document)
}
