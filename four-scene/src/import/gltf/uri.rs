//! Where a buffer's bytes are.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

use crate::error::quote;

pub(super) enum Uri {
    Data(Vec<u8>),
    /// Relative to the model, or starting with `/`.
    Path(String),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self, String> {
        let is_scheme = |start: &str| {
            start.starts_with(|c: char| c.is_ascii_alphabetic())
                && start.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        match uri.split_once(':').filter(|(start, _)| is_scheme(start)) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => data(rest),
            None if !uri.starts_with("//") => String::from_utf8(percent_decoded(uri))
                .map(Self::Path)
                .map_err(|_| "the path is not UTF-8 once its escapes are decoded".to_owned()),
            _ => Err(format!("expected a relative path or a data URI, found {}", quote(uri))),
        }
    }
}

fn data(uri: &str) -> Result<Uri, String> {
    let (media_type, content) = uri.split_once(',').ok_or("a data URI needs a comma")?;
    let content = percent_decoded(content);
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(Uri::Data(content));
    }
    BASE64.decode(content).map(Uri::Data).map_err(|error| format!("this is not base64: {error}"))
}

/// A `%` that starts no escape stands for itself, since some exporters escape nothing.
fn percent_decoded(text: &str) -> Vec<u8> {
    let (mut decoded, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    let digit = |digit: &u8| char::from(*digit).to_digit(16);
    while let [first, others @ ..] = rest {
        if let [b'%', high, low, after @ ..] = rest
            && let Some((high, low)) = digit(high).zip(digit(low))
        {
            decoded.push((high << 4 | low) as u8);
            rest = after;
        } else {
            decoded.push(*first);
            rest = others;
        }
    }
    decoded
}
