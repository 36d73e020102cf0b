//! From a file's bytes to text: UTF-8, unless a byte-order mark says UTF-16.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::base::error::{Error, Result};
use crate::codec::json::SyntaxError;

/// The text without its mark. UTF-8 is borrowed.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // The first of these marks would pass for that of UTF-16.
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(SyntaxError::new(0, "the file is in UTF-32; save it as UTF-8").into_error(""));
    }
    let (encoding, body) = split_mark(bytes);
    encoding
        .decode_without_bom_handling_and_without_replacement(body)
        .ok_or_else(|| explain_failure(bytes))
}

/// As much text as the start of a file holds, which may end in the middle of a character.
pub(crate) fn decode_start(bytes: &[u8]) -> String {
    decode_until_fault(bytes).0
}

fn split_mark(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    (encoding, &bytes[mark_length..])
}

/// A character that the end cuts off is left out, and gives `InputEmpty`.
fn decode_until_fault(bytes: &[u8]) -> (String, DecoderResult) {
    let (encoding, mut rest) = split_mark(bytes);
    let (mut decoder, mut text) = (encoding.new_decoder_without_bom_handling(), String::new());
    loop {
        // In steps, so that a large file which is no text costs nothing.
        let mut part = String::with_capacity(1 << 16);
        let (result, read) = decoder.decode_to_string_without_replacement(rest, &mut part, false);
        text.push_str(&part);
        rest = &rest[read..];
        if result != DecoderResult::OutputFull {
            return (text, result);
        }
    }
}

#[cold]
fn explain_failure(bytes: &[u8]) -> Error {
    let (valid, fault) = decode_until_fault(bytes);
    let message = if split_mark(bytes).0 != UTF_8 {
        "the file starts as UTF-16, but is cut short or damaged here"
    } else if !valid.trim_start().starts_with(['{', '/', '\0']) {
        "this is not a scene file: it is neither text nor four-scene's binary format"
    } else if fault == DecoderResult::InputEmpty {
        "the file is cut short, in the middle of a character"
    } else {
        "this byte is not UTF-8; save the file as UTF-8 and not in a legacy encoding"
    };
    SyntaxError::new(valid.len(), message).into_error(&valid)
}
