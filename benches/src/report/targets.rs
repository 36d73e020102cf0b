//! The targets that a run measured, gathered into its last table.

use super::table::{Table, multiple};

#[derive(Clone, Copy)]
pub enum Limit {
    AtMost(f64),
    Below(f64),
}

pub struct Targets(Table);

impl Default for Targets {
    fn default() -> Self {
        Self(Table::new("Targets"))
    }
}

impl Targets {
    /// Judges a ratio. It is `None` when the options left out one of its sides.
    pub fn ratio(&mut self, target: String, ratio: Option<f64>, limit: Limit) {
        let Some(ratio) = ratio else { return };
        let (limit, met) = match limit {
            Limit::AtMost(limit) => (format!("≤ {}", multiple(limit)), ratio <= limit),
            Limit::Below(limit) => (format!("< {}", multiple(limit)), ratio < limit),
        };
        self.add(target, multiple(ratio), limit, met);
    }

    pub fn add(&mut self, target: String, measured: String, limit: String, met: bool) {
        self.0.push([
            ("Target", target),
            ("Measured", measured),
            ("Limit", limit),
            ("Result", if met { "met" } else { "**missed**" }.into()),
        ]);
    }

    pub fn print(self) {
        self.0.print();
    }
}
