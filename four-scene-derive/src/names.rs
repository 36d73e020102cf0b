//! Saved names: how they follow from Rust's, and which are allowed.

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase,
    ToUpperCamelCase,
};

const EMPTY: &str = "a name cannot be empty; write the one that files should use";

type Convert = fn(&str) -> String;

/// The conventions of `rename_all`, spelled as serde spells them.
pub const CASES: &[(&str, Convert)] = &[
    ("lowercase", str::to_lowercase),
    ("UPPERCASE", str::to_uppercase),
    ("camelCase", str::to_lower_camel_case),
    ("PascalCase", str::to_upper_camel_case),
    ("snake_case", str::to_snake_case),
    ("SCREAMING_SNAKE_CASE", str::to_shouty_snake_case),
    ("kebab-case", str::to_kebab_case),
    ("SCREAMING-KEBAB-CASE", str::to_shouty_kebab_case),
];

pub fn case(name: &str) -> Option<Convert> {
    CASES.iter().find(|(known, _)| *known == name).map(|&(_, convert)| convert)
}

/// A component's name when it is given none.
pub fn of_component(rust_name: &str) -> String {
    rust_name.to_kebab_case()
}

/// How a file spells a field's name: keys that start with one `$` belong to the format.
pub fn escaped(field: &str) -> String {
    if field.starts_with('$') { format!("${field}") } else { field.to_owned() }
}

/// Whether the crate that is being compiled is four-scene itself.
pub fn is_in_four_scene() -> bool {
    std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == "four-scene")
}

/// Why `name` cannot be a component's, if it cannot.
pub fn component_fault(name: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':');
    Some(match name.chars().find(|&c| !is_allowed(c)) {
        Some('@') => "a name cannot contain `@`; give the version as `version = 2`".to_owned(),
        Some(c) => format!(
            "a component's name cannot contain {c:?}; use letters, digits, `-`, `_`, `.` and `:`"
        ),
        None if name.is_empty() => EMPTY.to_owned(),
        None if name.split(':').any(str::is_empty) => {
            "a `:` needs text on both sides, as in \"my-game:health\"".to_owned()
        }
        None if name.starts_with("four:") && !is_in_four_scene() => {
            "names that start with `four:` are four-scene's own; pick another namespace".to_owned()
        }
        None => return None,
    })
}

/// Why `name` cannot be a field's, if it cannot.
pub fn field_fault(name: &str) -> Option<String> {
    if name.is_empty() {
        return Some(EMPTY.to_owned());
    }
    name.contains(char::is_control)
        .then(|| "a name cannot contain control characters; remove them".to_owned())
}

/// Why `name` cannot be a variant's or a tag's, if it cannot.
pub fn variant_fault(name: &str) -> Option<String> {
    let reserved = "a leading `$` marks a reference in a file; remove the `$`";
    field_fault(name).or_else(|| name.starts_with('$').then(|| reserved.to_owned()))
}
