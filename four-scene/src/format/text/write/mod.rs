//! Writes canonical text.

mod batch;
mod nodes;

use std::mem::take;

use smol_str::SmolStr;

use self::batch::{Batch, Batcher};
use self::nodes::{Failure, NodeWriter, Spellings};
use super::FORMAT;
use super::comments::{inserted, place};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::codec::json::{Json, Printer};
use crate::format::sections::SCHEMA;
use crate::format::{Output, Saver, rigs};

/// The size of the text is guessed from this many nodes, so that its buffer seldom has to move.
const SAMPLED_NODES: usize = 256;
/// One large map among the first nodes says nothing about the rest.
const MOST_BYTES_PER_NODE: usize = 1024;
/// What each node takes for its braces, its indentation and the key of its id.
const SMALLEST_NODE: u64 = 12;

/// Returns the text, unless `output` is a stream.
pub(crate) fn write(saver: &mut Saver<'_>, output: &mut Output<'_>) -> Result<String> {
    let comments = take(&mut saver.comments);
    saver.comments.has_foreign = comments.has_foreign;
    let mut writer = TextWriter {
        printer: Printer::default(),
        failures: Vec::new(),
        spellings: &Spellings::new(saver),
        // Comments are put into the whole text.
        enough: if comments.by_holder.is_empty() { output.enough() } else { usize::MAX },
        output,
        limits: saver.limits,
    };
    writer.head(saver);
    writer.globals_and_nodes(Batcher::new(saver))?;
    let TextWriter { mut printer, failures, .. } = writer;
    for Failure { column, row, fault } in failures {
        saver.failed(saver.columns[column], row, fault);
    }
    tail(&mut printer, saver);
    let mut text = printer.text;
    if !comments.by_holder.is_empty() {
        text = inserted(&text, place(&comments, &text, saver.limits.nesting));
    }
    output.write(text.as_bytes(), &saver.limits)?;
    output.bulk.flat = SMALLEST_NODE * (saver.slots.len() as u64 - 1);
    Ok(text)
}

struct TextWriter<'w, 'o> {
    printer: Printer,
    failures: Vec<Failure>,
    spellings: &'w Spellings<'w>,
    output: &'w mut Output<'o>,
    /// From what length on the text is passed to the output.
    enough: usize,
    limits: Limits,
}

impl TextWriter<'_, '_> {
    fn head(&mut self, saver: &Saver<'_>) {
        self.printer.open('{');
        let schema = saver.graph.ledger.sections.others.iter().find(|(key, _)| key == SCHEMA);
        if let Some((key, schema)) = schema {
            self.printer.key(true, key);
            self.printer.json(schema);
        }
        self.printer.key(schema.is_none(), "format");
        self.printer.string(FORMAT);
        self.printer.key(false, "version");
        self.printer.integer(false, saver.text_version().into());
        if let Some(meta) = &saver.meta {
            self.printer.key(false, "meta");
            self.printer.json(meta);
        }
    }

    fn globals_and_nodes(&mut self, mut batches: Batcher<'_, '_>) -> Result<()> {
        let count = batches.saver.slots.len() - 1;
        batches.by_ref().take(1).for_each(|globals| self.print(&globals));
        self.printer.key(false, "nodes");
        self.printer.open('[');
        let mut done = 0;
        while done < SAMPLED_NODES
            && let Some(batch) = batches.next()
        {
            done += batch.nodes.len();
            self.print(&batch);
            self.offer()?;
        }
        if done < count && !self.output.is_stream() {
            let per_node = (self.printer.text.len() / done).min(MOST_BYTES_PER_NODE);
            self.printer.text.reserve((per_node + per_node / 8) * (count - done));
        }
        #[cfg(feature = "rayon")]
        self.share_printing(&mut batches, count)?;
        for batch in batches {
            self.print(&batch);
            self.offer()?;
        }
        self.printer.close(']', count == 0);
        Ok(())
    }

    fn print(&mut self, batch: &Batch<'_>) {
        let Self { printer, failures, spellings, .. } = self;
        NodeWriter { printer, failures, spellings }.batch(batch);
    }

    /// Prints all of `batches` on several threads, or else none of them.
    #[cfg(feature = "rayon")]
    fn share_printing(&mut self, batches: &mut Batcher<'_, '_>, nodes: usize) -> Result<()> {
        use crate::base::pipeline;
        /// Fewer are printed before a second thread would pay.
        const FEWEST_NODES: usize = 2000;

        if nodes < FEWEST_NODES || !pipeline::has_threads() {
            return Ok(());
        }
        let (spellings, level) = (self.spellings, self.printer.level);
        let print = |batch: Batch<'_>| {
            let text = String::with_capacity(batch.nodes.len() * MOST_BYTES_PER_NODE);
            let (mut printer, mut failures) = (Printer { text, level }, Vec::new());
            NodeWriter { printer: &mut printer, failures: &mut failures, spellings }.batch(&batch);
            (printer.text, failures)
        };
        pipeline::run(&print, |pipeline| {
            while let Some((text, failures)) = pipeline.next(batches) {
                self.printer.text.push_str(&text);
                self.failures.extend(failures);
                self.offer()?;
            }
            Ok(())
        })
    }

    /// Call between batches.
    fn offer(&mut self) -> Result<()> {
        self.limits.check_file_size(self.printer.text.len() as u64)?;
        if self.printer.text.len() >= self.enough {
            self.output.write(self.printer.text.as_bytes(), &self.limits)?;
            self.printer.text.clear();
        }
        Ok(())
    }
}

fn tail(printer: &mut Printer, saver: &mut Saver<'_>) {
    let ledger = &saver.graph.ledger;
    members(printer, &rigs::text_sections(&saver.rigs, &ledger.labels));
    members(printer, ledger.sections.others.iter().filter(|(key, _)| key != SCHEMA));
    members(printer, saver.bases());
    members(printer, &saver.state.take());
    printer.close('}', false);
    printer.text.push('\n');
}

fn members<'j>(printer: &mut Printer, members: impl IntoIterator<Item = &'j (SmolStr, Json)>) {
    for (key, value) in members {
        printer.key(false, key);
        printer.json(value);
    }
}
