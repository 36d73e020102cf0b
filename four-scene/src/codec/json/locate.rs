//! Finding the line and column of a value from its path.
//!
//! Readers track no positions. When there is something to report, one more pass finds them all.

use foldhash::HashMap;

use super::scan::Scan;
use super::{Scanner, marks};
use crate::base::error::{Place, Position, Step, ValuePath};

/// A value to find, by its path from the top of the file.
pub(crate) struct Target {
    pub path: ValuePath,
    /// Whether to point at the member's key instead of its value.
    pub is_key: bool,
}

/// The offset of each target, or of its innermost enclosing value that exists.
pub(crate) fn locate(text: &str, targets: &[Target]) -> Vec<usize> {
    let mut search = Search {
        scanner: Scanner::new(text),
        targets,
        offsets: vec![0; targets.len()],
        unfinished: targets.len(),
    };
    // What was found before a syntax error stands, and the error is the reader's to report.
    let _ = search.value((0..targets.len()).collect(), 0);
    search.offsets
}

struct Search<'a> {
    scanner: Scanner<'a>,
    targets: &'a [Target],
    offsets: Vec<usize>,
    unfinished: usize,
}

impl Search<'_> {
    /// Visits the value that the first `depth` steps of all of `wanted` lead to.
    fn value(&mut self, wanted: Vec<usize>, depth: usize) -> Scan<()> {
        let opening = self.scanner.peek();
        let mut deeper: HashMap<Step, Vec<usize>> = HashMap::default();
        for index in wanted {
            let target = &self.targets[index];
            self.offsets[index] = self.scanner.offset;
            match target.path.0.get(depth) {
                Some(step) => deeper.entry(step.clone()).or_default().push(index),
                None => {
                    self.unfinished -= 1;
                    if target.is_key {
                        self.offsets[index] = self.scanner.key_offset;
                    }
                }
            }
        }
        if self.unfinished == 0 {
            return Ok(());
        }
        if deeper.is_empty() || !matches!(opening, Some(b'[' | b'{')) {
            self.scanner.skip_value()?;
        } else {
            self.scanner.offset += 1;
            self.entries(opening == Some(b'['), &mut deeper, depth)?;
        }
        self.unfinished -= deeper.values().map(Vec::len).sum::<usize>();
        Ok(())
    }

    fn entries(
        &mut self,
        is_list: bool,
        deeper: &mut HashMap<Step, Vec<usize>>,
        depth: usize,
    ) -> Scan<()> {
        let (mut first, mut index) = (true, 0);
        while self.unfinished > 0 {
            let step = if is_list {
                self.scanner.next_item(&mut first)?.then_some(Step::Index(index))
            } else {
                self.scanner.next_key(&mut first)?.map(|key| Place::Key(&key).into())
            };
            let Some(step) = step else { break };
            // No path has a step for a mark.
            if matches!(&step, Step::Key(key) if marks::version_in(key).is_some()) {
                let wanted = deeper.drain().flat_map(|(_, wanted)| wanted);
                self.value(wanted.collect(), depth)?;
                continue;
            }
            match deeper.remove(&step) {
                Some(wanted) => self.value(wanted, depth + 1)?,
                None => self.scanner.skip_value()?,
            }
            index += 1;
        }
        Ok(())
    }
}

/// The line and column of each offset, in one pass over the text.
pub(crate) fn positions(text: &str, offsets: &[Option<usize>]) -> Vec<Option<Position>> {
    let mut ascending: Vec<_> = offsets
        .iter()
        .enumerate()
        .filter_map(|(index, offset)| Some(((*offset)?, index)))
        .collect();
    ascending.sort_unstable();
    let mut found = vec![None; offsets.len()];
    let (mut position, mut counted) = (Position { line: 1, column: 1 }, 0);
    for (offset, index) in ascending {
        let offset = text.floor_char_boundary(offset);
        let mut between = &text[counted..offset];
        if let Some((lines, last_line)) = between.rsplit_once('\n') {
            position.line += 1 + lines.bytes().filter(|&byte| byte == b'\n').count();
            position.column = 1;
            between = last_line;
        }
        position.column += between.chars().count();
        counted = offset;
        found[index] = Some(position);
    }
    found
}
