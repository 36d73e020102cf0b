//! Reading ordinary nodes from anywhere in a text, on any thread. It runs no code of a user's.
//!
//! Where a node starts is a guess, and any surprise leaves a node out. The reader takes a skimmed node only
//! once it stands at that very place, so neither can change what a load gives.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem::Finder;
use smol_str::SmolStr;

use super::{NODE_LEVEL, PartialNode, id_in_digits, key_of_node};
use crate::base::id::Labels;
use crate::codec::component::{ComponentInfo, TypeTable};
use crate::codec::json::Scanner;
use crate::codec::wire::pack_in_order;

/// How much text one job starts nodes in.
pub(super) const STRETCH: usize = 128 << 10;
/// After so many surprises the rest of a stretch is left to the reader. That bounds the wasted work.
const MOST_SURPRISES: usize = 32;
const LONGEST_OPENING: usize = 64;

pub(super) struct Skimmer<'t> {
    text: &'t str,
    /// Finds what the first node starts with, up to the end of its first key.
    opening: Finder<'t>,
    /// Each type with the key that this build writes.
    pub types: Vec<(SmolStr, &'static ComponentInfo)>,
    indices: HashMap<SmolStr, usize>,
    max_nesting: usize,
}

#[derive(Default)]
pub(super) struct Skimmed {
    pub nodes: Vec<SkimmedNode>,
    pub components: Vec<SkimmedComponent>,
    pub packed: Vec<u8>,
}

pub(super) struct SkimmedNode {
    pub text: Range<usize>,
    /// Where the next one starts, which spares the reader a look at text that is not in its cache.
    pub next: Option<usize>,
    pub keys: PartialNode,
    pub components: Range<usize>,
}

pub(super) struct SkimmedComponent {
    /// Among [`Skimmer::types`].
    pub index: usize,
    /// Where its value is in the text.
    pub offset: usize,
    pub packed: Range<usize>,
}

impl<'t> Skimmer<'t> {
    /// `scanner` stands at the first node.
    pub fn new(scanner: &Scanner<'t>, types: &TypeTable, max_nesting: usize) -> Option<Self> {
        let rest = scanner.rest();
        let length = rest.iter().take(LONGEST_OPENING).position(|&byte| byte == b':')?;
        let opening = Some(&rest[..length]).filter(|opening| opening.starts_with(b"{"))?;
        let types = Vec::from_iter(types.types().map(|info| (info.key(), info)));
        let indices = types.iter().map(|(key, _)| key.clone()).zip(0..).collect();
        Some(Self {
            text: scanner.text,
            opening: Finder::new(opening),
            types,
            indices,
            max_nesting,
        })
    }

    /// The ordinary nodes that start in the stretch at `start`, and end in it or in the next.
    pub fn skim(&self, start: usize) -> Skimmed {
        let text = &self.text[..self.text.floor_char_boundary(start + 2 * STRETCH)];
        let mut skimmed = Skimmed {
            nodes: Vec::with_capacity(STRETCH / 400),
            components: Vec::with_capacity(STRETCH / 150),
            packed: Vec::with_capacity(STRETCH / 4),
        };
        let mut from = start;
        for _ in 0..MOST_SURPRISES {
            let rest = text.as_bytes().get(from..).unwrap_or_default();
            let Some(distance) = self.opening.find(rest) else { break };
            let mut scanner = Scanner::new(text);
            (scanner.offset, scanner.level) = (from + distance, NODE_LEVEL + 1);
            loop {
                if scanner.offset >= start + STRETCH {
                    return skimmed;
                }
                from = scanner.offset + 1;
                let Some(node) = self.node(&mut scanner, &mut skimmed) else { break };
                let goes_on =
                    matches!(scanner.next_item(&mut false), Ok(true)) && !scanner.saw_comment;
                skimmed.nodes.push(SkimmedNode { next: goes_on.then_some(scanner.offset), ..node });
                if !goes_on {
                    break;
                }
            }
            from = from.max(scanner.offset);
        }
        skimmed
    }

    fn node(&self, scanner: &mut Scanner<'t>, skimmed: &mut Skimmed) -> Option<SkimmedNode> {
        let (start, first_component) = (scanner.offset, skimmed.components.len());
        let (mut keys, mut seen, mut first) = (PartialNode::default(), 0_u32, true);
        scanner.eat(b'{').then_some(())?;
        while scanner.next_member_at(&mut first, NODE_LEVEL).ok()? {
            let (key, index) = key_of_node(scanner).ok()?;
            seen = (seen & 1 << index? == 0).then_some(seen | 1 << index?)?;
            match (&*key, scanner.peek()?) {
                ("id", _) => keys.id = Some(id_in_digits(scanner)?),
                ("parent", _) => keys.parent = Some(id_in_digits(scanner)?),
                ("name", b'"') => keys.name = SmolStr::new(scanner.string().ok()?),
                ("position", _) => keys.transform.position = scanner.lossless_floats()?,
                ("rotation", _) => keys.transform.rotation = scanner.lossless_floats()?,
                ("scale", _) => keys.transform.scale = scanner.lossless_floats()?,
                ("components", b'{') => {
                    self.components(scanner, skimmed)?;
                    // A component may end the load, before the reader has seen a later key.
                    seen = u32::MAX;
                }
                _ => return None,
            }
        }
        let components = first_component..skimmed.components.len();
        (!scanner.saw_comment && scanner.repeated_keys.is_empty()).then_some(SkimmedNode {
            text: start..scanner.offset,
            next: None,
            keys,
            components,
        })
    }

    fn components(&self, scanner: &mut Scanner<'t>, skimmed: &mut Skimmed) -> Option<()> {
        let (mut labels, mut long_lists, mut first) = (Labels::default(), Vec::new(), true);
        scanner.offset += 1;
        while scanner.next_member_at(&mut first, scanner.level).ok()? {
            let index = *self.indices.get(&*scanner.key().ok()?)?;
            let (layout, bytes) = (self.types[index].1.layout(), &mut skimmed.packed);
            let (offset, start, lists) = (scanner.offset, bytes.len(), Some(&mut long_lists));
            pack_in_order(layout, scanner, &mut labels, self.max_nesting, bytes, lists)
                .then_some(())?;
            skimmed.components.push(SkimmedComponent { index, offset, packed: start..bytes.len() });
        }
        (long_lists.is_empty() && labels.iter().next().is_none()).then_some(())
    }
}
