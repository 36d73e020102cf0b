//! Finding the comments in a text that has been read, and what each stands beside.

use std::mem::take;

use foldhash::HashMap;

use super::content_at;
use crate::base::budget::{Budget, block_of, entry_of, small_string};
use crate::base::id::NodeId;
use crate::codec::json::{Scan, Scanner, marks};
use crate::model::comments::{Beside, Comment, Comments, Waypoint};

/// `id_at` gives the id of each item of `nodes`. It stops where the budget runs out.
pub(in crate::format::text) fn gather(
    text: &str,
    id_at: &dyn Fn(usize) -> NodeId,
    max_nesting: usize,
    budget: &Budget,
) -> Comments {
    let (way, contents, found, gap) = Default::default();
    let scanner = Scanner::new(text);
    let mut search =
        Search { text, scanner, id_at, max_nesting, budget, way, contents, found, gap };
    _ = search.file();
    let by_holder = search.found.into_iter().map(|(holder, comments)| (holder, comments.into()));
    Comments { by_holder: by_holder.collect(), has_foreign: false }
}

struct Search<'s> {
    text: &'s str,
    scanner: Scanner<'s>,
    id_at: &'s dyn Fn(usize) -> NodeId,
    max_nesting: usize,
    budget: &'s Budget,
    /// Each step, with the offset of the value that it leads to.
    way: Vec<(Waypoint, usize)>,
    /// The fingerprints of items, by their offsets.
    contents: HashMap<usize, Option<u64>>,
    found: HashMap<Option<NodeId>, Vec<Comment>>,
    gap: Gap<'s>,
}

/// The comments since the last value or opening bracket.
#[derive(Default)]
struct Gap<'t> {
    comments: Vec<&'t str>,
    /// How many come before the first line break, if there is one.
    on_first_line: Option<usize>,
}

impl<'s> Search<'s> {
    fn file(&mut self) -> Scan<()> {
        self.next_token();
        self.attach_rest(Beside::Above)?;
        self.value()?;
        self.next_token();
        self.attach_trailing(Beside::AfterLastLine)?;
        self.attach_rest(Beside::Below)
    }

    /// Moves to the next token, and notes the comments on the way.
    fn next_token(&mut self) -> Option<u8> {
        let (start, token) = (self.scanner.offset, self.scanner.peek());
        let mut rest = &self.text[start..self.scanner.offset];
        loop {
            let (space, from_comment) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            if space.contains(['\n', '\r']) {
                self.gap.on_first_line.get_or_insert(self.gap.comments.len());
            }
            let length = match from_comment.strip_prefix("/*") {
                _ if from_comment.is_empty() => return token,
                Some(inside) => inside.find("*/").map(|end| end + "/**/".len()),
                None => from_comment.find(['\n', '\r']),
            };
            let comment;
            (comment, rest) = from_comment.split_at(length.unwrap_or(from_comment.len()));
            self.gap.comments.push(comment);
        }
    }

    fn value(&mut self) -> Scan<()> {
        let closer = match self.scanner.peek() {
            Some(b'[') => b']',
            Some(b'{') => b'}',
            _ => return self.scanner.skip_value(),
        };
        self.scanner.offset += 1;
        self.next_token();
        self.attach_trailing(Beside::AfterFirstLine)?;
        for index in 0.. {
            if self.scanner.eat(closer) {
                break;
            }
            let step =
                if closer == b'}' { self.key()? } else { Waypoint::Item { index, content: None } };
            self.way.push((step, self.scanner.offset));
            self.attach_rest(Beside::Above)?;
            self.value()?;
            if self.next_token() == Some(b',') {
                self.scanner.offset += 1;
                self.next_token();
            }
            self.attach_trailing(Beside::AfterLastLine)?;
            self.way.pop();
        }
        self.attach_rest(Beside::AboveLastLine)
    }

    /// Reads a key, and moves on to its value.
    fn key(&mut self) -> Scan<Waypoint> {
        let name = self.scanner.string()?.into();
        self.next_token();
        self.scanner.offset += 1;
        self.next_token();
        Ok(Waypoint::Key { name, current: None })
    }

    /// Gives the present value the comments that end its line.
    fn attach_trailing(&mut self, beside: Beside) -> Scan<()> {
        let count = self.gap.on_first_line.unwrap_or(0);
        let trailing = Vec::from_iter(self.gap.comments.drain(..count));
        trailing.into_iter().try_for_each(|text| self.attach(text, beside))
    }

    fn attach_rest(&mut self, beside: Beside) -> Scan<()> {
        take(&mut self.gap).comments.into_iter().try_for_each(|text| self.attach(text, beside))
    }

    fn attach(&mut self, text: &str, beside: Beside) -> Scan<()> {
        let (holder, steps) = match &self.way[..] {
            [(Waypoint::Key { name, .. }, _), (Waypoint::Item { index, .. }, _), rest @ ..]
                if name == "nodes" =>
            {
                (Some((self.id_at)(*index)), rest)
            }
            all => (None, all),
        };
        let cost = 2 * entry_of::<Comment>() + small_string(text.len());
        self.scanner.paid(self.budget.charge_content(cost + block_of::<Waypoint>(steps.len())))?;
        let waypoint = |(step, offset): &(Waypoint, usize)| match *step {
            Waypoint::Key { ref name, .. } => {
                marks::version_in(name).is_none().then(|| step.clone())
            }
            Waypoint::Item { index, .. } => {
                let content = || content_at(self.text, *offset, self.max_nesting);
                let content = *self.contents.entry(*offset).or_insert_with(content);
                Some(Waypoint::Item { index, content })
            }
        };
        let way = steps.iter().filter_map(waypoint).collect();
        let text = text.trim_end().replace("\r\n", "\n").replace('\r', "\n").into();
        self.found.entry(holder).or_default().push(Comment { text, way, beside });
        Ok(())
    }
}
