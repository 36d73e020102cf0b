//! The text of a lock as a tree of lines, each of which is read a token at a time.

use std::collections::VecDeque;

use super::write::{INDENT, is_word_character};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Position, Result, quote};
use crate::codec::json::{Scanner, is_conflict_marker};

pub(super) struct Line<'t> {
    number: usize,
    text: &'t str,
    rest: &'t str,
    /// The lines that are indented under this one, and have not been taken yet.
    children: VecDeque<Line<'t>>,
}

impl<'t> Line<'t> {
    /// An empty line, whose children are the lines of `text` that are not indented.
    pub fn root(text: &'t str) -> Result<Self> {
        let mut open = vec![Self::new(1, "")];
        let text = text.trim_start_matches('\u{feff}');
        for (index, text) in text.lines().enumerate() {
            let line = Self::new(index + 1, text.trim_end());
            if line.rest.is_empty() || line.rest.starts_with('#') {
                continue;
            }
            if is_conflict_marker(text) {
                return Err(line.error("this is a merge conflict; keep the lines of both sides"));
            }
            let depth = (line.text.len() - line.rest.len()) / INDENT.len();
            if depth >= open.len() || !text.starts_with(&INDENT.repeat(depth)) {
                return Err(line.error("this line is indented wrongly; a level is two spaces"));
            }
            close(&mut open, depth + 1);
            open.push(line);
        }
        close(&mut open, 1);
        Ok(open.swap_remove(0))
    }

    fn new(number: usize, text: &'t str) -> Self {
        Self { number, text, rest: text.trim_start(), children: VecDeque::new() }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        let mut diagnostic = Diagnostic::new(DiagnosticKind::Lock, message);
        diagnostic.position = Some(Position { line: self.number, column });
        diagnostic.into()
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = if self.rest.is_empty() { "nothing".to_owned() } else { quote(self.rest) };
        self.error(format!("expected {what} in the lock, found {found}"))
    }

    fn next_word(&self) -> &'t str {
        self.rest.split(|c| !is_word_character(c)).next().unwrap_or_default()
    }

    fn skip(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn is_at(&self, token: &str) -> bool {
        match token.starts_with(is_word_character) {
            true => self.next_word() == token,
            false => self.rest.starts_with(token),
        }
    }

    /// Moves past a word or a punctuation mark, if that is next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.is_at(token);
        if is_next {
            self.skip(token.len());
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&quote(token))) }
    }

    pub fn number<N: std::str::FromStr>(&mut self) -> Result<N> {
        let word = self.next_word();
        let number = word.parse().map_err(|_| self.expected("a number"))?;
        self.skip(word.len());
        Ok(number)
    }

    /// A word, or a JSON string.
    pub fn name(&mut self) -> Result<String> {
        let (name, length) = if self.rest.starts_with('"') {
            let mut scanner = Scanner::new(self.rest);
            let name = scanner.string().map_err(|_| self.expected("a name"))?;
            (name.into_owned(), scanner.offset)
        } else {
            (self.next_word().to_owned(), self.next_word().len())
        };
        if length == 0 {
            return Err(self.expected("a name"));
        }
        self.skip(length);
        Ok(name)
    }

    /// Takes the children that start with `word`, and reads the rest of each.
    pub fn each<T>(
        &mut self,
        word: &str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let children = std::mem::take(&mut self.children).into_iter();
        let (taken, others): (VecDeque<_>, _) = children.partition(|child| child.is_at(word));
        self.children = others;
        let read_whole = |mut child: Self| {
            child.skip(word.len());
            let value = read(&mut child)?;
            child.finish().map(|()| value)
        };
        taken.into_iter().map(read_whole).collect()
    }

    /// As [`each`](Self::each), for a child that cannot repeat.
    pub fn at_most_one<T>(
        &mut self,
        word: &str,
        read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.children.iter().filter(|child| child.is_at(word)).nth(1) {
            Some(second) => Err(second.error(format!("{} is given twice; keep one", quote(word)))),
            None => self.each(word, read).map(|mut values| values.pop()),
        }
    }

    pub fn one<T>(&mut self, word: &str, read: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let value = self.at_most_one(word, read)?;
        value.ok_or_else(|| self.error(format!("the lock lacks a {} line here", quote(word))))
    }

    /// Fails if anything on or under this line is unread.
    pub fn finish(&self) -> Result<()> {
        match self.children.front() {
            _ if !self.rest.is_empty() => Err(self.expected("the end of the line")),
            Some(child) => Err(child.error(format!("{} does not belong here", quote(child.rest)))),
            None => Ok(()),
        }
    }
}

/// Hands the open lines beyond the first `kept` to their parents.
fn close(open: &mut Vec<Line<'_>>, kept: usize) {
    for parent in (kept - 1..open.len() - 1).rev() {
        let child = open.pop();
        open[parent].children.extend(child);
    }
}
