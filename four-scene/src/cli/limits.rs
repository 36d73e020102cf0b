//! The flags that set the [`Limits`].

use clap::Args;

use crate::base::limits::Limits;

/// What a main thread has on Linux and macOS, for a project's own migrations to run in.
const BASE_STACK: usize = 8 << 20;
/// Ample for an unoptimised build. Stack that is never touched costs only address space.
const STACK_PER_LEVEL: usize = 16 << 10;
const STACK_PER_PREFAB: usize = 128 << 10;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitFlags {
    /// Refuse a larger file [default: 4GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    max_file_size: Option<u64>,
    /// Refuse a file that takes more memory to expand [default: 1GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    max_expanded_size: Option<u64>,
    /// Refuse a file with more nodes [default: 16777216]
    #[arg(long, global = true, value_name = "COUNT")]
    max_nodes: Option<u32>,
    /// Refuse a value that is nested deeper [default: 128]
    #[arg(long, global = true, value_name = "LEVELS")]
    max_nesting: Option<u16>,
    /// Refuse prefabs that lie deeper within each other [default: 32]
    #[arg(long, global = true, value_name = "LEVELS")]
    max_prefab_depth: Option<u8>,
}

impl LimitFlags {
    pub fn applied_to(&self, limits: Limits) -> Limits {
        let limits = self.max_file_size.into_iter().fold(limits, Limits::max_file_size);
        let limits = self.max_expanded_size.into_iter().fold(limits, Limits::max_expanded_size);
        let limits = self.max_nodes.into_iter().fold(limits, Limits::max_nodes);
        let limits = self.max_prefab_depth.into_iter().fold(limits, Limits::max_prefab_depth);
        self.max_nesting.into_iter().fold(limits, Limits::max_nesting)
    }
}

/// Enough for the deepest value and prefab that the limits let in.
pub(super) fn stack_size(limits: &Limits) -> usize {
    BASE_STACK + STACK_PER_LEVEL * limits.nesting + STACK_PER_PREFAB * limits.prefab_depth
}

/// The library's messages name the method that sets an option. Here it takes a flag.
pub(super) fn with_flag_names(message: String) -> String {
    let setters =
        ["max_file_size", "max_expanded_size", "max_nodes", "max_nesting", "max_prefab_depth"];
    let message = message.replace("`LoadOptions::asset_root`", "--asset-root");
    setters.iter().fold(message, |message, setter| {
        message.replace(&format!("`Limits::{setter}`"), &format!("--{}", setter.replace('_', "-")))
    })
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a whole number of bytes, KiB, MiB or GiB, such as 64MiB";
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit: u64 = match text[digits.len()..].to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        _ => return Err(EXPECTED),
    };
    digits.trim_end().parse().map(|count| unit.saturating_mul(count)).map_err(|_| EXPECTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        let sizes = ["12", "12B", "3k", "64MiB", "2 GiB"].map(parse_size);
        assert_eq!(sizes, [12, 12, 3 << 10, 64 << 20, 2 << 30].map(Ok));
        for wrong in ["", "MiB", "1.5G", "-1", "1MB", "1é"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn the_help_states_the_default_limits() {
        let stated = LimitFlags {
            max_file_size: parse_size("4GiB").ok(),
            max_expanded_size: parse_size("1GiB").ok(),
            max_nodes: Some(16_777_216),
            max_nesting: Some(128),
            max_prefab_depth: Some(32),
        };
        assert_eq!(stated.applied_to(Limits::new()), Limits::new());
    }
}
