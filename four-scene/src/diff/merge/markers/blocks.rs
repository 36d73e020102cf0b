//! Gathering lines into git's blocks.

/// Text of ours, of theirs and of the base. Each line starts with its line break.
pub(super) type Lanes = [String; 3];

pub(super) struct Blocks {
    pub text: String,
    pub marker_size: usize,
    pub shows_base: bool,
    /// The differing lines since the last common one.
    pub open: Lanes,
}

impl Blocks {
    pub fn common(&mut self, lines: &str) {
        if !lines.is_empty() && self.open != Lanes::default() {
            let [ours, theirs, base] = std::mem::take(&mut self.open);
            let [start, bar, middle, end] =
                ["<", "|", "=", ">"].map(|it| it.repeat(self.marker_size));
            let base = if self.shows_base { format!("\n{bar} base{base}") } else { String::new() };
            self.text += &format!("\n{start} ours{ours}{base}\n{middle}{theirs}\n{end} theirs");
        }
        self.text += lines;
    }

    /// Only the lines from the first that differs to the last go into the block. With `by_line` they are
    /// the rows of one list, and those between that agree stay out too.
    pub fn either(&mut self, texts: &Lanes, by_line: bool) {
        let [ours, theirs, base] =
            texts.each_ref().map(|text| Vec::from_iter(text.split('\n').skip(1)));
        let [mut ours, mut theirs, mut base] = [&ours[..], &theirs[..], &base[..]];
        let mut tail = Vec::new();
        while let Some(line) = ours.first().filter(|&line| theirs.first() == Some(line)) {
            self.common(&joined(&[line]));
            if by_line || base.first() == Some(line) {
                base.split_off_first();
            }
            (ours, theirs) = (&ours[1..], &theirs[1..]);
        }
        while let Some(line) = ours.last().filter(|&line| theirs.last() == Some(line)) {
            tail.push(*line);
            if by_line || base.last() == Some(line) {
                base.split_off_last();
            }
            (ours, theirs) = (&ours[..ours.len() - 1], &theirs[..theirs.len() - 1]);
        }
        while by_line && ours.len() > 1 && theirs.len() > 1 {
            let row =
                [&mut ours, &mut theirs, &mut base].map(|it| it.split_off(..1).unwrap_or_default());
            self.lines(row);
        }
        self.lines([ours, theirs, base]);
        tail.reverse();
        self.common(&joined(&tail));
    }

    fn lines(&mut self, lanes: [&[&str]; 3]) {
        if lanes[0] == lanes[1] {
            return self.common(&joined(lanes[0]));
        }
        self.open.iter_mut().zip(lanes).for_each(|(open, lines)| *open += &joined(lines));
    }
}

fn joined(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| ["\n", line]).collect()
}
