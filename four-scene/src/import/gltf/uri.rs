//! Where a buffer's bytes are.

use data_url::{DataUrl, DataUrlError};
use percent_encoding::percent_decode_str;

use crate::base::error::quote;

pub(super) enum Uri {
    Data(Vec<u8>),
    /// Relative to the model, or starting with `/`.
    Path(String),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self, String> {
        match DataUrl::process(uri) {
            Ok(url) => match url.decode_to_vec() {
                Ok((bytes, _fragment)) => Ok(Self::Data(bytes)),
                Err(error) => Err(format!("this is not base64: {error}")),
            },
            Err(DataUrlError::NoComma) => Err("a data URI needs a comma".to_owned()),
            Err(DataUrlError::NotADataUrl) if has_scheme_or_graph(uri) => {
                Err(format!("expected a relative path or a data URI, found {}", quote(uri)))
            }
            Err(DataUrlError::NotADataUrl) => match percent_decode_str(uri).decode_utf8() {
                Ok(path) => Ok(Self::Path(path.into())),
                Err(_) => Err("the path is not UTF-8 once its escapes are decoded".to_owned()),
            },
        }
    }
}

fn has_scheme_or_graph(uri: &str) -> bool {
    let is_scheme = |start: &str| {
        start.starts_with(|c: char| c.is_ascii_alphabetic())
            && start.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    uri.starts_with("//") || uri.split_once(':').is_some_and(|(start, _)| is_scheme(start))
}
