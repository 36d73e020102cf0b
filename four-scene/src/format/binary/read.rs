//! Reads the body of a binary file.
//!
//! A column whose layout is this build's decodes directly. Any other value is printed as text and
//! read from there, so that both formats evolve alike.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{container, has};
use crate::base::budget::{block_of, entry_of, small_string};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::Slot;
use crate::codec::component::Run;
use crate::codec::json::{Members, Printer, Scanner};
use crate::codec::wire::{Decoder, Fault, Layout, Reader, Unpacker, parse_stored};
use crate::format::loader::TOP_LEVEL_KEYS;
use crate::format::rigs::SECTIONS;
use crate::format::{LoadRules, Loader, Unfinished};
use crate::graph::Storage;
use crate::model::node::{Details, LABEL_COST, NODE_COST, Node, NodeMatrix, Transform};

/// The flags, the id and the distance to the parent.
pub(super) const SMALLEST_NODE: usize = 10;

pub(crate) fn read<'r, 't>(file: &[u8], rules: LoadRules<'r>) -> Result<Unfinished<'r, 't>> {
    let (meta, body) = container::open(file, &rules.limits, rules.budget)?;
    let mut reader = BinaryReader {
        input: Reader::new(&body),
        loader: Loader::new(rules),
        printer: Printer::default(),
    };
    reader.loader.graph.ledger.sections.meta = meta;
    reader.loader.graph.ledger.sections.others = reader.members(&TOP_LEVEL_KEYS)?;
    // Embedded bytes and keyframes are copied out of the body, and their size is known only after.
    let has_rigs = reader
        .loader
        .graph
        .ledger
        .sections
        .others
        .iter()
        .any(|(key, _)| SECTIONS.contains(&&**key));
    let before = reader.input.rest.len();
    rules.budget.require_content(if has_rigs { before as u64 } else { 0 })?;
    reader.loader.read_binary_rigs(&mut reader.input)?;
    rules.budget.charge_content((before - reader.input.rest.len()) as u64)?;
    reader.labels()?;
    reader.nodes()?;
    loop {
        match reader.input.str()? {
            "" if reader.input.rest.is_empty() => {
                reader.loader.take_in_bases();
                return reader.loader.end(None);
            }
            "" => return Err(Error::damaged("there are bytes after its last column")),
            key => reader.column(key)?,
        }
    }
}

struct BinaryReader<'b, 'r> {
    input: Reader<'b>,
    loader: Loader<'r>,
    printer: Printer,
}

#[derive(Clone, Copy)]
struct DirectRoute {
    column: usize,
    /// A value that leads through more might be nested too deeply, which only its text can tell.
    indirections: usize,
}

impl BinaryReader<'_, '_> {
    /// Sections or node keys. Those that text gives a meaning to are `reserved`.
    fn members(&mut self, reserved: &[&str]) -> Result<Members, Fault> {
        let (max_nesting, budget) = (self.loader.rules.limits.nesting, self.loader.rules.budget);
        let mut seen: HashSet<&str> = reserved.iter().copied().collect();
        let mut members = Members::new();
        for _ in 0..self.input.count()? {
            let key = self.input.str()?;
            if !seen.insert(key) {
                return Err(Fault::damaged("a key is repeated"));
            }
            budget.charge_content(small_string(key.len()) + entry_of::<&str>())?;
            let value = parse_stored(self.input.str()?, max_nesting, max_nesting, budget)?;
            budget.push(&mut members, (key.into(), value))?;
        }
        Ok(members)
    }

    fn labels(&mut self) -> Result<(), Fault> {
        for _ in 0..self.input.count()? {
            let label = self.input.str()?;
            self.loader.rules.budget.charge_content(LABEL_COST + small_string(label.len()))?;
            self.loader
                .graph
                .ledger
                .labels
                .read(label)
                .map_err(|reason| Fault::damaged(&reason))?;
        }
        Ok(())
    }

    fn nodes(&mut self) -> Result<()> {
        let count = self.input.count()?;
        self.loader.rules.limits.check_nodes(count)?;
        if count > self.input.rest.len() / SMALLEST_NODE {
            return Err(Error::damaged("it has fewer nodes than it says"));
        }
        self.loader.rules.budget.charge_content(NODE_COST * count as u64)?;
        self.loader.graph.tree.reserve(count);
        for place in 1..=count {
            self.node(place)?;
        }
        self.loader.index_nodes();
        Ok(())
    }

    #[inline]
    fn node(&mut self, place: usize) -> Result<(), Fault> {
        let input = &mut self.input;
        let (parts, id) = (input.byte()?, input.id()?);
        let parent = match input.index(place + 1)? {
            0 => return Err(Fault::damaged("a node is its own parent")),
            distance => Slot::new(place - distance),
        };
        let name = if parts & has::NAME != 0 { input.str()? } else { "" };
        self.loader.rules.budget.charge_content(small_string(name.len()))?;
        let name = SmolStr::new(name);
        let transform = Transform {
            position: floats_or(input, parts & has::POSITION != 0, &DEFAULTS[0..])?,
            rotation: floats_or(input, parts & has::ROTATION != 0, &DEFAULTS[1..])?,
            scale: floats_or(input, parts & has::SCALE != 0, &DEFAULTS[4..])?,
        };
        let node = Node { id, name, transform, details: None };
        let slot = self.loader.graph.tree.push_child(node, parent);
        if parts & has::EXTRA != 0 { self.details(slot, parts) } else { Ok(()) }
    }

    fn details(&mut self, slot: Slot, parts: u8) -> Result<(), Fault> {
        let pivot = (parts & has::PIVOT != 0).then(|| self.input.floats()).transpose()?;
        let matrix = (parts & has::MATRIX != 0).then(|| self.input.floats()).transpose()?;
        let unknown_keys =
            (parts & has::OTHER_KEYS != 0).then(|| self.members(&Node::KEYS)).transpose()?;
        let boxes = block_of::<Details>(1) + block_of::<NodeMatrix>(usize::from(matrix.is_some()));
        self.loader.rules.budget.charge_content(boxes)?;
        let details = self.loader.graph.tree.node_mut(slot).details_mut();
        details.pivot = pivot.unwrap_or_default();
        details.matrix = matrix.map(NodeMatrix::boxed);
        details.is_hidden = parts & has::HIDDEN != 0;
        details.unknown_keys = unknown_keys.unwrap_or_default();
        let taken_in = self.loader.graph.tree.node_mut(slot).take_in_carried_digits();
        taken_in.map_err(|_| Fault::damaged("the digits of a node's pose are malformed"))
    }

    fn column(&mut self, key: &str) -> Result<()> {
        let layout = Layout::read_stored(&mut self.input, self.loader.rules.budget)?;
        let (count, places) = (self.input.count()?, self.loader.graph.tree.slot_count());
        if count > places {
            return Err(Error::damaged("a column has more values than there are nodes"));
        }
        let direct = self.direct_route(key, &layout);
        if let Some(route) = direct {
            let column = &mut self.loader.graph.tree.columns.all[route.column];
            self.loader.rules.budget.charge_content(column.row_cost() * count as u64)?;
            column.reserve(count, places);
        }
        let mut run = Run { remaining: count, slots: 0..places };
        while run.remaining > 0 {
            if let Some(route) = direct {
                self.decode_directly(route, &mut run);
            }
            if run.remaining > 0 {
                let slot = run.next_slot(&mut self.input)?;
                self.decode_as_text(slot, key, &layout)?;
                run.pass(slot);
            }
        }
        Ok(())
    }

    fn direct_route(&mut self, key: &str, layout: &Layout) -> Option<DirectRoute> {
        let column = self.loader.current_column(key)?;
        let own = Some(self.loader.graph.tree.columns.all[column].info.layout())
            .filter(|&own| own == layout)?;
        Some(DirectRoute {
            column,
            indirections: own.indirections_within(self.loader.rules.limits.nesting)?,
        })
    }

    /// Decodes values until none is left or one surprises, which is then left for the thorough path.
    fn decode_directly(&mut self, route: DirectRoute, run: &mut Run) {
        let column = &mut self.loader.graph.tree.columns.all[route.column];
        let mut decoder = Decoder::new(self.input.rest, &mut self.loader.codec.decoding);
        decoder.indirections_left = route.indirections;
        column.decode_run(&mut decoder, run);
        self.input.rest = &self.input.rest[self.input.rest.len() - decoder.input.rest.len()..];
    }

    fn decode_as_text(&mut self, slot: Slot, key: &str, layout: &Layout) -> Result<()> {
        let LoadRules { limits, budget, .. } = self.loader.rules;
        // A key is stored once and read for every node, so it expands too.
        budget.charge(key.len() as u64)?;
        let text = if *layout == Layout::any() {
            self.input.str()?
        } else {
            let unpacker = Unpacker::new(layout, &self.loader.graph.ledger.labels, limits.nesting);
            self.printer.text.clear();
            let result = unpacker.within(budget).print(&mut self.input, &mut self.printer);
            budget.charge(self.printer.text.len() as u64)?;
            result.map_err(|fault| self.loader.graph.error(slot, key, fault.into()))?;
            &self.printer.text
        };
        let mut scanner = Scanner::new(text);
        let result =
            self.loader.payload_text(slot, key, &mut scanner).and_then(|()| scanner.expect_end());
        match (result, scanner.repeated_keys.first()) {
            (Ok(()), None) => Ok(()),
            (Err(error), _) if error.kind == DiagnosticKind::Limit => {
                Err(Error::new(error.kind, error.message))
            }
            (Err(error), _) => Err(Error::damaged(error.message)),
            (Ok(()), Some(repeated)) => Err(Error::damaged(repeated.message())),
        }
    }
}

/// The default position starts at 0, the rotation at 1 and the scale at 4.
static DEFAULTS: [[u8; 4]; 7] = {
    let (zero, one) = (0_f32.to_le_bytes(), 1_f32.to_le_bytes());
    [zero, zero, zero, zero, one, one, one]
};

/// Choosing where to read from is quicker than a branch that cannot be guessed.
#[inline]
fn floats_or<const N: usize>(
    input: &mut Reader<'_>,
    is_stored: bool,
    default: &[[u8; 4]],
) -> Result<[f32; N], Fault> {
    let stored = input.rest;
    input.take(4 * N * usize::from(is_stored))?;
    Reader::new(std::hint::select_unpredictable(is_stored, stored, default.as_flattened())).floats()
}
