//! Reading a path to a field, as diagnostics print them: `items[2].count`, `prices["1.5"]`.

use crate::base::error::{DiagnosticKind, Error, Result, Step, quote};

pub(crate) fn parse(path: &str) -> Result<Vec<Step>> {
    let (mut steps, mut rest) = (Vec::new(), path);
    while !rest.is_empty() {
        let (step, after) = next_step(rest, steps.is_empty()).ok_or_else(|| {
            let message = format!(
                "{} is not a path from {} on; expected one like `items[2].count` or `map[\"a.b\"]`",
                quote(path),
                quote(rest)
            );
            Error::new(DiagnosticKind::InvalidArgument, message)
        })?;
        steps.push(step);
        rest = after;
    }
    Ok(steps)
}

fn next_step(text: &str, is_first: bool) -> Option<(Step, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, after) = unquote(quoted)?;
        return Some((Step::Key(key.into()), after.strip_prefix(']')?));
    }
    if let Some(bracketed) = text.strip_prefix('[') {
        let (digits, after) = bracketed.split_once(']')?;
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        return Some((Step::Index(digits.parse().ok().filter(|_| is_plain)?), after));
    }
    let text = if is_first { text } else { text.strip_prefix('.')? };
    let (key, after) = text.split_at(text.find(['.', '[', ']', '"']).unwrap_or(text.len()));
    (!key.is_empty()).then(|| (Step::Key(key.into()), after))
}

/// Reads up to the closing quote, with the escapes of Rust's `Debug`.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut key, mut chars) = (String::new(), text.chars());
    loop {
        key.push(match chars.next()? {
            '"' => return Some((key, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let (digits, after) = chars.as_str().strip_prefix('{')?.split_once('}')?;
                    chars = after.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                escaped @ ('"' | '\'' | '\\') => escaped,
                _ => return None,
            },
            plain => plain,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ValuePath;

    #[test]
    fn a_printed_path_reads_back() {
        let keys = ["a", "", "a.b", "[0]", "\"", "x\\y", "\\.", "é.\n\t\0'\u{7f}\u{301}", "7", " "];
        let steps = keys.map(|key| Step::Key(key.into())).into_iter().chain([Step::Index(12)]);
        for first in steps.clone() {
            for second in steps.clone() {
                let path = ValuePath(vec![first.clone(), second]);
                assert_eq!(parse(&path.to_string()).unwrap(), path.0);
            }
        }
    }

    #[test]
    fn a_malformed_path_is_refused() {
        let paths =
            [".a", "a.", "a..b", "a[", "a[]", "a[+1]", "a[x]", "[0]b", "a]", "[\"a", "[\"\\q\"]"];
        for path in paths {
            assert!(parse(path).is_err(), "{path}");
        }
    }
}
