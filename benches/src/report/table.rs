//! Markdown tables, padded so that they also read well in a terminal, and their cells.

pub struct Table {
    title: String,
    headings: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), headings: Vec::new(), rows: Vec::new() }
    }

    /// Adds a row of headings and cells. Every row must have the same headings.
    pub fn push(&mut self, row: impl IntoIterator<Item = (&'static str, String)>) {
        let (headings, cells) = row.into_iter().unzip();
        assert!(self.rows.is_empty() || headings == self.headings);
        self.headings = headings;
        self.rows.push(cells);
    }

    /// Prints the table, unless it has no rows.
    pub fn print(mut self) {
        if self.rows.is_empty() {
            return;
        }
        let headings = self.headings.iter().map(|&heading| heading.into());
        self.rows.insert(0, headings.collect());
        let widths: Vec<usize> =
            (0..self.headings.len()).map(|column| self.width(column)).collect();
        let mut rule: Vec<_> = widths.iter().map(|w| "-".repeat(w - 1) + ":").collect();
        rule[0] = "-".repeat(widths[0]);
        self.rows.insert(1, rule);

        println!("\n## {}\n", self.title);
        for row in &self.rows {
            print!("| {:<1$} |", row[0], widths[0]);
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                print!(" {cell:>width$} |");
            }
            println!();
        }
    }

    fn width(&self, column: usize) -> usize {
        let cells = self.rows.iter().map(|row| row[column].chars().count());
        cells.max().unwrap_or(0)
    }
}

pub fn milliseconds(seconds: f64) -> String {
    three_digits(seconds * 1e3)
}

pub fn megabytes(bytes: usize) -> String {
    three_digits(bytes as f64 / 1e6)
}

pub fn multiple(ratio: f64) -> String {
    format!("{ratio:.2}x")
}

/// Writes a count with commas between its thousands.
pub fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

fn three_digits(value: f64) -> String {
    match value {
        100.0.. => grouped(value.round() as usize),
        10.0.. => format!("{value:.1}"),
        1.0.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}
