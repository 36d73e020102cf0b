//! An index of a JSON text, in which every value knows its position and its path.
//!
//! A [`Json`] will not do. fourJS nests each child in its parent, so a text is as deep as its node
//! tree, which has no limit. The index is a flat list, built and dropped without recursion.

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr};

use crate::base::budget::block_of;
use crate::base::error::{DiagnosticKind, Position, Step, ValuePath};
use crate::codec::json::{Json, RepeatedKey, Scan, Scanner, SyntaxError, positions};

/// The top value is nobody's child, so its index also stands for "none".
const TOP: u32 = 0;

pub(super) struct Source<'t> {
    text: &'t str,
    /// Each value, followed by those within it.
    entries: Vec<Entry>,
    /// Each distinct key once.
    keys: Vec<SmolStr>,
    pub repeated_keys: Vec<RepeatedKey>,
    /// The members that a later one of the same key takes the place of.
    replaced: Vec<u32>,
    pub has_comments: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    offset: u32,
    key_offset: u32,
    parent: u32,
    /// In a list, the item's index. In an object, the key's index in [`Source::keys`].
    place: u32,
    /// The first entry that is not within this one.
    end: u32,
    /// The entry to read at this place. A repeated key has its last value at its first place, and
    /// [`TOP`] at the others.
    stand_in: u32,
}

/// A list or an object whose end has not been reached.
struct Open {
    entry: u32,
    is_list: bool,
    count: u32,
}

impl<'t> Source<'t> {
    pub fn parse(text: &'t str) -> Scan<Self> {
        if u32::try_from(text.len()).is_err() {
            let message = "a document of 4 GiB or more cannot be imported";
            return Err(SyntaxError::of_kind(DiagnosticKind::Limit, 0, message));
        }
        let mut scanner = Scanner::new(text);
        let (mut entries, mut open) = (Vec::new(), Vec::new());
        let mut keys = HashMap::default();
        let mut next = Some(Entry::default());
        while let Some(entry) = next {
            let (index, opening) = (entries.len() as u32, scanner.peek());
            let offset = scanner.offset as u32;
            entries.push(Entry { offset, end: index + 1, stand_in: index, ..entry });
            if let Some(bracket @ (b'[' | b'{')) = opening {
                scanner.offset += 1;
                open.push(Open { entry: index, is_list: bracket == b'[', count: 0 });
            } else {
                scanner.skip_value()?;
            }
            next = None;
            while let (None, Some(innermost)) = (next, open.last_mut()) {
                next = innermost.next_entry(&mut scanner, &mut keys)?;
                if next.is_none() {
                    entries[innermost.entry as usize].end = entries.len() as u32;
                    open.pop();
                }
            }
        }
        scanner.expect_end()?;
        entries.shrink_to_fit();
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable_by_key(|&(_, place)| place);
        let keys = keys.into_iter().map(|(key, _)| key).collect();
        let has_comments = scanner.saw_comment;
        let (repeated_keys, replaced) = Default::default();
        let mut source = Self { text, entries, keys, repeated_keys, replaced, has_comments };
        source.settle_repeated_keys();
        Ok(source)
    }

    fn settle_repeated_keys(&mut self) {
        // For each key, its first member in the latest object that has it.
        let mut firsts = vec![TOP; self.keys.len()];
        for object in 0..self.entries.len() as u32 {
            if self.opening(object) != b'{' {
                continue;
            }
            let mut member = object + 1;
            while member < self.entry(object).end {
                let Entry { place, key_offset, end, .. } = self.entry(member);
                let first = &mut firsts[place as usize];
                if *first != TOP && self.entry(*first).parent == object {
                    let stand_in = &mut self.entries[*first as usize].stand_in;
                    self.replaced.push(std::mem::replace(stand_in, member));
                    self.entries[member as usize].stand_in = TOP;
                    let key = self.keys[place as usize].clone();
                    self.repeated_keys.push(RepeatedKey { key, offset: key_offset as usize });
                } else {
                    *first = member;
                }
                member = end;
            }
        }
        self.replaced.sort_unstable();
    }

    /// The key, the line and the text of each value that a repeated key has replaced.
    pub fn replaced(&self) -> Vec<Json> {
        let mut outermost = self.replaced.clone();
        outermost.dedup_by(|inner, outer| *inner < self.entry(*outer).end);
        let values = outermost.iter().map(|&index| Value { source: self, index });
        let offsets: Vec<_> = values.clone().map(|value| Some(value.offset())).collect();
        let describe = |(value, position): (Value<'_>, Option<Position>)| {
            let line = position.map_or(0, |position| position.line);
            Json::Object(vec![
                ("key".into(), Json::String(value.key().clone())),
                ("line".into(), Json::Number(line.to_smolstr())),
                ("text".into(), Json::String(value.text().into())),
            ])
        };
        match offsets.is_empty() {
            true => Vec::new(),
            false => values.zip(positions(self.text, &offsets)).map(describe).collect(),
        }
    }

    pub fn top(&self) -> Value<'_> {
        Value { source: self, index: TOP }
    }

    fn entry(&self, index: u32) -> Entry {
        self.entries[index as usize]
    }

    fn opening(&self, index: u32) -> u8 {
        self.text.as_bytes()[self.entry(index).offset as usize]
    }
}

impl Open {
    /// Moves to the next item or member, or past the end.
    fn next_entry(
        &mut self,
        scanner: &mut Scanner<'_>,
        keys: &mut HashMap<SmolStr, u32>,
    ) -> Scan<Option<Entry>> {
        let mut is_first = self.count == 0;
        let place = if self.is_list {
            scanner.next_item(&mut is_first)?.then_some(self.count)
        } else {
            let unused = keys.len() as u32;
            let key = scanner.next_key(&mut is_first)?;
            key.map(|key| *keys.entry(key.into()).or_insert(unused))
        };
        self.count += 1;
        let (parent, key_offset) = (self.entry, scanner.key_offset as u32);
        Ok(place.map(|place| Entry { parent, place, key_offset, ..Entry::default() }))
    }
}

/// One value of a [`Source`].
#[derive(Clone, Copy)]
pub(super) struct Value<'s> {
    source: &'s Source<'s>,
    index: u32,
}

impl<'s> Value<'s> {
    pub fn offset(self) -> usize {
        self.source.entry(self.index).offset as usize
    }

    /// The length of the whole text that this is in.
    pub fn document_size(self) -> usize {
        self.source.text.len()
    }

    /// The memory that the index of that text takes. It is less than the text's credit.
    pub fn index_size(self) -> u64 {
        block_of::<Entry>(self.source.entries.len()) + block_of::<SmolStr>(self.source.keys.len())
    }

    /// Where the key starts, if this is a member of an object.
    pub fn key_offset(self) -> usize {
        self.source.entry(self.index).key_offset as usize
    }

    pub fn is_list(self) -> bool {
        self.source.opening(self.index) == b'['
    }

    pub fn is_object(self) -> bool {
        self.source.opening(self.index) == b'{'
    }

    pub fn is_null(self) -> bool {
        self.source.opening(self.index) == b'n'
    }

    /// `None` for a list or an object.
    pub fn scalar(self) -> Option<Json> {
        if self.is_list() || self.is_object() {
            return None;
        }
        Scanner::new(&self.source.text[self.offset()..]).value(0).ok()
    }

    pub fn string(self) -> Option<SmolStr> {
        if let Json::String(text) = self.scalar()? { Some(text) } else { None }
    }

    /// A number's text.
    pub fn number(self) -> Option<SmolStr> {
        if let Json::Number(text) = self.scalar()? { Some(text) } else { None }
    }

    pub fn flag(self) -> Option<bool> {
        if let Json::Bool(flag) = self.scalar()? { Some(flag) } else { None }
    }

    /// Nothing, unless this is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(self.is_list())
    }

    /// Nothing, unless this is an object. No key comes twice.
    pub fn members(self) -> impl Iterator<Item = (&'s str, Self)> {
        self.children(self.is_object()).map(|member| (member.key().as_str(), member))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.members().find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    /// What a message calls this value, after "found".
    pub fn describe(self) -> String {
        let outline = || match self.is_list() {
            true => Json::Array(self.items().map(|_| Json::Null).collect()),
            false => Json::Object(Vec::new()),
        };
        self.scalar().unwrap_or_else(outline).describe()
    }

    /// The steps to here from `outer`, which must enclose this value or be it.
    pub fn path_from(self, outer: Self) -> ValuePath {
        let (mut steps, mut inner) = (Vec::new(), self);
        while inner.index > outer.index {
            let Entry { parent, place, .. } = self.source.entry(inner.index);
            let parent = Self { index: parent, ..self };
            steps.push(match parent.is_list() {
                true => Step::Index(place as usize),
                false => Step::Key(inner.key().clone()),
            });
            inner = parent;
        }
        steps.reverse();
        ValuePath(steps)
    }

    fn text(self) -> &'s str {
        let rest = &self.source.text[self.offset()..];
        let mut scanner = Scanner::new(rest);
        scanner.skip_value().expect("the whole text has been scanned");
        &rest[..scanner.offset]
    }

    fn key(self) -> &'s SmolStr {
        &self.source.keys[self.source.entry(self.index).place as usize]
    }

    fn children(self, are_wanted: bool) -> impl Iterator<Item = Self> {
        let Self { source, index } = self;
        let end = if are_wanted { source.entry(index).end } else { index };
        let at = move |index| (index < end).then(|| source.entry(index));
        std::iter::successors(at(index + 1), move |child| at(child.end))
            .filter(|child| child.stand_in != TOP)
            .map(move |child| Self { source, index: child.stand_in })
    }
}
