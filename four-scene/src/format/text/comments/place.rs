//! Putting comments into a text that has the canonical layout.
//!
//! Every value has its lines there, so a comment goes above a line or at the end of one.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::content_at;
use crate::base::id::NodeId;
use crate::codec::component::split_key;
use crate::codec::json::{Scan, Scanner, marks};
use crate::model::comments::{Beside, Comment, Comments, Waypoint};

/// A comment with its place in one text.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'c> {
    pub comment: &'c Comment,
    /// From 0.
    pub line: usize,
    beside: Beside,
    /// False if its value is not there, so that it stands within the enclosing one.
    pub is_exact: bool,
}

/// Finds a line for each comment whose node is in `text`.
pub(crate) fn place<'c>(comments: &'c Comments, text: &str, max_nesting: usize) -> Vec<Placed<'c>> {
    let mut index = Index { text, max_nesting, containers: HashMap::default() };
    let nodes = index.member(0, "nodes").map(|list| index.container(list).starts.clone());
    let nodes =
        nodes.into_iter().flatten().filter_map(|start| Some((Some(id_at(text, start)?), start)));
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let line_of = |offset| line_ends.partition_point(|&end| end < offset);
    let mut placed = Vec::new();
    for (holder, top) in [(None, 0)].into_iter().chain(nodes) {
        for comment in comments.of(holder) {
            let (start, is_exact) = index.follow(top, &comment.way);
            let (first, last) = (line_of(start), line_of(index.container(start).end));
            let (line, beside) = match if is_exact { comment.beside } else { Beside::AboveLastLine }
            {
                Beside::AboveLastLine if first == last => (first, Beside::Above),
                beside @ (Beside::Above | Beside::AfterFirstLine) => (first, beside),
                beside => (last, beside),
            };
            placed.push(Placed { comment, line, beside, is_exact });
        }
    }
    placed
}

pub(crate) fn inserted(text: &str, mut placed: Vec<Placed<'_>>) -> String {
    placed.sort_by_key(|it| it.line);
    let (mut rest, mut result) = (&placed[..], String::with_capacity(text.len()));
    for (number, line) in text.split_terminator('\n').enumerate() {
        let here =
            rest.split_off(..rest.partition_point(|it| it.line == number)).unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let (mut ending, mut below, mut is_closed) = (String::new(), String::new(), false);
        for Placed { comment: Comment { text, .. }, beside, .. } in here {
            match beside {
                // Nothing can follow a `//` on its line.
                Beside::AfterFirstLine | Beside::AfterLastLine if !is_closed => {
                    ending.extend([" ", text]);
                    is_closed = text.starts_with("//");
                }
                Beside::Below => below.extend([text, "\n"]),
                Beside::AboveLastLine => result.extend([indent, "  ", text, "\n"]),
                _ => result.extend([indent, text, "\n"]),
            }
        }
        result.extend([line, &ending, "\n", &below]);
    }
    result
}

/// A node's id is its first member.
fn id_at(text: &str, start: usize) -> Option<NodeId> {
    let mut scanner = Scanner::new(text);
    scanner.offset = start + 1;
    scanner.key().ok()?;
    scanner.peek();
    Some(NodeId::spelled(&scanner.string().ok()?))
}

/// The values of a text by their offsets. Each is scanned when it is first asked for.
struct Index<'t> {
    text: &'t str,
    max_nesting: usize,
    containers: HashMap<usize, Container>,
}

/// A scalar is one with nothing in it.
#[derive(Default)]
struct Container {
    starts: Vec<usize>,
    end: usize,
    /// The offset of each member, by its key and by that without a version.
    by_key: HashMap<SmolStr, usize>,
    /// The offset of what it holds, if it is a mark.
    marked: Option<usize>,
    /// The offset of the only item that has each fingerprint.
    by_content: Option<HashMap<u64, Option<usize>>>,
}

impl Index<'_> {
    /// The value at the end of `way`, or else the last one on it. Says which.
    fn follow(&mut self, mut start: usize, way: &[Waypoint]) -> (usize, bool) {
        for waypoint in way {
            while let Some(content) = self.container(start).marked {
                start = content;
            }
            let next = match *waypoint {
                Waypoint::Key { ref name, ref current } => {
                    current.iter().chain([name]).find_map(|name| self.member(start, name))
                }
                Waypoint::Item { index, content } => self.item(start, index, content),
            };
            let Some(next) = next else { return (start, false) };
            start = next;
        }
        (start, true)
    }

    fn member(&mut self, object: usize, key: &str) -> Option<usize> {
        let by_key = &self.container(object).by_key;
        by_key.get(key).or_else(|| by_key.get(split_key(key).0)).copied()
    }

    fn item(&mut self, list: usize, index: usize, content: Option<u64>) -> Option<usize> {
        let (text, max_nesting) = (self.text, self.max_nesting);
        let Container { starts, by_key, by_content, .. } = self.container(list);
        let fingerprints = || {
            let mut only = HashMap::default();
            for &start in starts.iter() {
                let Some(content) = content_at(text, start, max_nesting) else { continue };
                only.entry(content).and_modify(|it| *it = None).or_insert(Some(start));
            }
            only
        };
        let moved = content.and_then(|it| *by_content.get_or_insert_with(fingerprints).get(&it)?);
        moved.or(starts.get(index).copied()).filter(|_| by_key.is_empty())
    }

    fn container(&mut self, start: usize) -> &mut Container {
        let scanned = || Container::at(self.text, start).expect("the text is a writer's");
        self.containers.entry(start).or_insert_with(scanned)
    }
}

impl Container {
    fn at(text: &str, start: usize) -> Scan<Self> {
        let (mut scanner, mut found, mut first) = (Scanner::new(text), Self::default(), true);
        scanner.offset = start;
        let mut entry = |scanner: &mut Scanner<'_>| {
            scanner.peek();
            found.starts.push(scanner.offset);
            let start = scanner.offset;
            scanner.skip_value().map(|()| start)
        };
        if scanner.eat(b'[') {
            while scanner.next_item(&mut first)? {
                entry(&mut scanner)?;
            }
        } else if scanner.eat(b'{') {
            while let Some(key) = scanner.next_key(&mut first)? {
                let start = entry(&mut scanner)?;
                found.marked = marks::version_in(&key).map(|_| start);
                found.by_key.entry(split_key(&key).0.into()).or_insert(start);
                found.by_key.insert(key.into(), start);
            }
        }
        found.end = scanner.offset;
        Ok(found)
    }
}
