//! Descriptions of a registry's types, for use outside the program.

mod json_schema;
mod lock;

pub use lock::assert_compatible;

/// `stem`, or else the first of `stem-2`, `stem-3` and so on that is free.
fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
