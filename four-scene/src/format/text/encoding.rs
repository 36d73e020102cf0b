//! From a file's bytes to text, however an editor has saved it.

use std::borrow::Cow;

use crate::error::Result;
use crate::json::SyntaxError;

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err(SyntaxError::new(0, "the file is in UTF-32; save it as UTF-8").into_error(""))
        }
        // Without a byte-order mark, JSON's first character still shows the order: it is ASCII.
        [0xFF, 0xFE, ..] | [1..0x80, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..0x80, 0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes).map(Cow::Borrowed),
    }
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let looks_like_text =
            valid.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '/']);
        let message = match error.error_len() {
            _ if !looks_like_text => {
                "this is not a scene file: it is neither text nor four-scene's binary format"
            }
            None => "the file is cut short, in the middle of a character",
            Some(_) => {
                "this byte is not UTF-8; save the file as UTF-8 and not in a legacy encoding"
            }
        };
        SyntaxError::new(valid.len(), message).into_error(&valid)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>> {
    let (units, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(units.len());
    let is_whole = char::decode_utf16(units.iter().copied().map(unit))
        .all(|c| c.map(|c| text.push(c)).is_ok());
    if !is_whole || !odd_byte.is_empty() {
        let message = "the file starts as UTF-16, but is cut short or damaged here";
        return Err(SyntaxError::new(text.len(), message).into_error(&text));
    }
    Ok(text.into())
}
