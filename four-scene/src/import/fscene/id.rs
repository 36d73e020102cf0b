//! Node ids, which `.fscene` lets a file spell in many ways.

use smol_str::SmolStr;

use crate::import::source::Value;

pub(super) const EXPECTED: &str = "a node id of 13 base-32 digits, such as \"n:00000T0000004\"";

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const DIGITS: usize = 13;

/// The one spelling that flutter_scene writes, which serves as our label. Search for it, and you
/// find the node in both files.
pub(super) fn label(spelled: &str) -> Option<SmolStr> {
    let token = spelled.rsplit(':').next()?;
    // A fourteenth digit adds no whole byte, and is ignored.
    (DIGITS..=DIGITS + 1).contains(&token.len()).then_some(())?;
    let mut digits = token.bytes().map(digit).collect::<Option<Vec<_>>>()?;
    digits.truncate(DIGITS);
    // The digits have 65 bits, and an id is the first 64.
    digits[DIGITS - 1] &= !1;
    Some("n:".chars().chain(digits.into_iter().map(|digit| ALPHABET[digit].into())).collect())
}

pub(super) fn label_in(value: Value<'_>) -> Option<SmolStr> {
    label(&value.string()?)
}

fn digit(character: u8) -> Option<usize> {
    let character = match character.to_ascii_uppercase() {
        b'I' | b'L' => b'1',
        b'O' => b'0',
        other => other,
    };
    ALPHABET.iter().position(|&digit| digit == character)
}
