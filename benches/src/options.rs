//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Parser, ValueEnum};

use crate::contenders::{self, Contender, Format};
use crate::race::Operation;
use crate::sections::Section;

const EXAMPLES: &str = "\
Examples:
  Tune the binary format:  -s speed -n 100000 -f binary
  Text on two cores:       -s speed,actors -n 100000 -f text -t 2
  Profile one contender:   -s speed -n 100000 -c four-binary -o load --samples 500";

/// Compares four-scene with its peers and prints Markdown. Lists are separated by commas.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Sections to run [default: all]
    #[arg(short, long, value_delimiter = ',')]
    sections: Vec<Section>,

    /// Numbers of nodes or cells [default: each section's own]
    #[arg(short = 'n', long, value_delimiter = ',', value_parser = at_least(10))]
    sizes: Vec<usize>,

    /// Samples of each figure [default: 15; 5 above 100,000 nodes; 3 builds]
    #[arg(long, value_parser = at_least(1))]
    samples: Option<usize>,

    /// Contenders to run; ratios need the baseline, json or postcard [default: all]
    #[arg(short, long, value_delimiter = ',', value_parser = contender_keys())]
    contenders: Vec<String>,

    /// Run only the contenders of this format
    #[arg(short, long)]
    format: Option<Format>,

    /// Time only this operation
    #[arg(short, long)]
    operation: Option<Operation>,

    /// Threads for four-scene's text. With more than one, times are by the wall clock
    #[arg(short, long, default_value_t = 1, value_parser = at_least(1))]
    pub threads: usize,

    /// How the `fresh` section starts its child processes.
    #[arg(long, hide = true, requires = "contenders")]
    pub load_once: Option<PathBuf>,
}

impl Options {
    pub fn sections(&self) -> &[Section] {
        given_or(&self.sections, Section::value_variants())
    }

    pub fn sizes_or<'a>(&'a self, default: &'a [usize]) -> &'a [usize] {
        given_or(&self.sizes, default)
    }

    pub fn samples_or(&self, default: usize) -> usize {
        self.samples.unwrap_or(default)
    }

    pub fn samples_at(&self, nodes: usize) -> usize {
        self.samples_or(if nodes > 100_000 { 5 } else { 15 })
    }

    pub fn times(&self, operation: Operation) -> bool {
        self.operation.is_none_or(|only| only == operation)
    }

    pub fn runs<S>(&self, contender: &Contender<S>) -> bool {
        self.format.is_none_or(|only| only == contender.format)
            && (self.contenders.is_empty() || self.contenders.iter().any(|k| k == contender.key))
    }

    /// The chosen contenders among `all`, as one group for each format that has any.
    pub fn by_format<S>(&self, all: Vec<Contender<S>>) -> Vec<(Format, Vec<Contender<S>>)> {
        let (text, binary): (Vec<_>, Vec<_>) = all
            .into_iter()
            .filter(|contender| self.runs(contender))
            .partition(|contender| contender.format == Format::Text);
        let mut groups = vec![(Format::Text, text), (Format::Binary, binary)];
        groups.retain(|(_, group)| !group.is_empty());
        groups
    }
}

fn given_or<'a, T>(given: &'a [T], default: &'a [T]) -> &'a [T] {
    if given.is_empty() { default } else { given }
}

fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..)
}

fn contender_keys() -> PossibleValuesParser {
    PossibleValuesParser::new(contenders::all().iter().map(|contender| contender.key))
}
