//! Reading JSON token by token. Comments and trailing commas are accepted, as people write them.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::SyntaxError;

pub(crate) type Scan<T> = Result<T, Box<SyntaxError>>;

/// A key that its object already has. The later value wins; the caller decides how bad that is.
#[derive(Debug)]
pub(crate) struct RepeatedKey {
    pub key: SmolStr,
    pub offset: usize,
}

pub(crate) struct Scanner<'t> {
    pub text: &'t str,
    /// Where the next token is looked for.
    pub offset: usize,
    /// Where the last key that was read starts.
    pub key_offset: usize,
    /// A guess at the level that we would print the next value at.
    pub level: usize,
    pub saw_comment: bool,
    pub repeated_keys: Vec<RepeatedKey>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    offset: usize,
    repeated_keys: usize,
}

const EIGHT_SPACES: u64 = u64::from_le_bytes([b' '; 8]);

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            offset: 0,
            key_offset: 0,
            level: 0,
            saw_comment: false,
            repeated_keys: Vec::new(),
        }
    }

    #[inline]
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { offset: self.offset, repeated_keys: self.repeated_keys.len() }
    }

    /// Goes back, to read something again.
    pub fn rewind(&mut self, bookmark: Bookmark) {
        self.offset = bookmark.offset;
        self.repeated_keys.truncate(bookmark.repeated_keys);
    }

    /// The bytes from the current offset on.
    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    /// Moves to the next token and returns its first byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        let mut offset = self.offset;
        // Canonical text has one space, or a line break and an indent, between tokens.
        match bytes.get(offset) {
            Some(b' ') => offset += 1,
            Some(b'\n') => {
                offset += 1;
                while let Some(word) = bytes.get(offset..).and_then(<[u8]>::first_chunk) {
                    let spaces = (u64::from_le_bytes(*word) ^ EIGHT_SPACES).trailing_zeros() / 8;
                    offset += spaces as usize;
                    if spaces < 8 {
                        break;
                    }
                }
            }
            _ => {}
        }
        self.offset = offset;
        match bytes.get(offset) {
            Some(&byte) if byte > b' ' && byte != b'/' => Some(byte),
            _ => self.skip_any_space(),
        }
    }

    #[inline(never)]
    fn skip_any_space(&mut self) -> Option<u8> {
        loop {
            self.offset += match self.rest() {
                [b' ' | b'\n' | b'\r' | b'\t', ..] => 1,
                line @ [b'/', b'/', ..] => {
                    self.saw_comment = true;
                    line.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(line.len())
                }
                [b'/', b'*', comment @ ..] => {
                    let Some(length) = comment.windows(2).position(|pair| pair == b"*/") else {
                        return Some(b'/');
                    };
                    self.saw_comment = true;
                    length + 4
                }
                other => return other.first().copied(),
            };
        }
    }

    /// Takes the next token if it is `punctuation`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.rest().first() == Some(&punctuation) || self.peek() == Some(punctuation);
        self.offset += usize::from(found);
        found
    }

    /// Takes `token` if the text goes on with it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_token(&mut self, token: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(token.as_bytes());
        if found {
            self.offset += token.len();
        }
        found
    }

    #[cold]
    pub fn unexpected(&self, expected: &str) -> Box<SyntaxError> {
        SyntaxError::unexpected(self.text, self.offset, expected)
    }

    pub fn expect_end(&mut self) -> Scan<()> {
        match self.peek() {
            None => Ok(()),
            Some(_) => Err(self.unexpected("the end of the file")),
        }
    }

    /// Within a list, moves to its next item, or past its end and returns false.
    #[inline]
    pub fn next_item(&mut self, first: &mut bool) -> Scan<bool> {
        self.next_entry(first, b']', "a comma or ]")
    }

    /// Within an object, reads its next key and the colon, or moves past its end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_key(&mut self, first: &mut bool) -> Scan<Option<Cow<'t, str>>> {
        if self.next_member(first)? { self.key().map(Some) } else { Ok(None) }
    }

    /// Within an object, moves to its next key, or past its end and returns false.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_member(&mut self, first: &mut bool) -> Scan<bool> {
        let has_more = self.next_entry(first, b'}', "a comma or }")?;
        if has_more {
            self.key_offset = self.offset;
        }
        Ok(has_more)
    }

    /// Reads the key that is next, and its colon.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&mut self) -> Scan<Cow<'t, str>> {
        if self.peek() != Some(b'"') {
            return Err(self.unexpected("a key in double quotes"));
        }
        let key = self.string()?;
        if !self.eat(b':') {
            return Err(self.unexpected("a colon"));
        }
        Ok(key)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_entry(&mut self, first: &mut bool, close: u8, expected: &str) -> Scan<bool> {
        let separated = std::mem::take(first) || self.eat(b',');
        if self.peek() == Some(close) {
            self.offset += 1;
            return Ok(false);
        }
        if separated { Ok(true) } else { Err(self.unexpected(expected)) }
    }

    /// Reads the string whose opening quote is at the current offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self) -> Scan<Cow<'t, str>> {
        self.offset += 1;
        let plain = self.plain_characters();
        if self.rest().first() == Some(&b'"') {
            self.offset += 1;
            return Ok(plain.into());
        }
        self.escaped_string(plain).map(Cow::Owned)
    }

    /// Reads the string that is next, if it is short and plain ASCII. Returns a block that starts with it, and
    /// its length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn short_string(&mut self) -> Option<(&'t [u8; 16], usize)> {
        let block = self.rest().strip_prefix(b"\"")?.first_chunk()?;
        let length = plain_ascii_length(block);
        (block.get(length) == Some(&b'"')).then(|| {
            self.offset += length + 2;
            (block, length)
        })
    }

    /// Reads up to the next quote, backslash or control character.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_characters(&mut self) -> &'t str {
        let start = self.offset;
        self.offset += plain_length(self.rest());
        &self.text[start..self.offset]
    }

    #[cold]
    fn escaped_string(&mut self, start: &str) -> Scan<String> {
        let mut string = start.to_owned();
        loop {
            match self.rest() {
                [b'"', ..] => {
                    self.offset += 1;
                    return Ok(string);
                }
                rest @ [b'\\', ..] => match self.escape() {
                    Ok(character) => string.push(character),
                    Err(error) if rest.contains(&b'"') => return Err(error),
                    Err(_) => return Err(self.cut_short_in_string()),
                },
                [] => return Err(self.cut_short_in_string()),
                [b'\n' | b'\r', ..] => {
                    let message = "the string is not closed on its line; write a line break as \\n";
                    return Err(SyntaxError::new(self.offset, message));
                }
                [control, ..] => {
                    let message = format!("write this control character as \\u{control:04x}");
                    return Err(SyntaxError::new(self.offset, message));
                }
            }
            string.push_str(self.plain_characters());
        }
    }

    fn cut_short_in_string(&self) -> Box<SyntaxError> {
        SyntaxError::unexpected(self.text, self.text.len(), "a closing quote")
    }

    fn escape(&mut self) -> Scan<char> {
        let character = match self.rest().get(1) {
            Some(&same @ (b'"' | b'\\' | b'/')) => char::from(same),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode_escape(),
            _ => {
                let message = "unknown escape; write a backslash as \\\\";
                return Err(SyntaxError::new(self.offset, message));
            }
        };
        self.offset += 2;
        Ok(character)
    }

    fn unicode_escape(&mut self) -> Scan<char> {
        let start = self.offset;
        let Some(first) = self.code_unit() else {
            return Err(SyntaxError::new(start, "expected four hexadecimal digits after \\u"));
        };
        let second = if (0xD800..0xDC00).contains(&first) { self.code_unit() } else { None };
        match char::decode_utf16([first].into_iter().chain(second)).next() {
            Some(Ok(character)) => Ok(character),
            _ => Err(SyntaxError::new(start, "half of a surrogate pair is not a character")),
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.rest().strip_prefix(b"\\u")?.get(..4)?;
        let unit = digits
            .iter()
            .try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))?;
        self.offset += 6;
        Some(unit)
    }

    /// Reads the number at the current offset, as text.
    pub fn number(&mut self) -> Scan<&'t str> {
        let start = self.offset;
        self.eat_adjacent(b"-");
        if let [b'0', b'0'..=b'9', ..] = self.rest() {
            return Err(SyntaxError::new(start, "a number cannot start with an extra 0"));
        }
        self.digits()?;
        if self.eat_adjacent(b".") {
            self.digits()?;
        }
        if self.eat_adjacent(b"eE") {
            self.eat_adjacent(b"+-");
            self.digits()?;
        }
        Ok(&self.text[start..self.offset])
    }

    #[inline]
    fn eat_adjacent(&mut self, choices: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|byte| choices.iter().any(|one| one == byte));
        self.offset += usize::from(found);
        found
    }

    #[inline]
    fn digits(&mut self) -> Scan<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += count;
        if count == 0 { Err(self.unexpected("a digit")) } else { Ok(()) }
    }
}

/// Sets the high bit of the first byte that a JSON string cannot hold as it is, and of none before it.
#[inline]
fn specials(word: u64) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES << 7);
    below(word, 0x20)
        | below(word ^ (ONES * u64::from(b'"')), 1)
        | below(word ^ (ONES * u64::from(b'\\')), 1)
}

/// As [`plain_length`], and it also stops at what is not ASCII.
#[inline]
pub(super) fn plain_ascii_length(block: &[u8; 16]) -> usize {
    let stops = |word: u64| u128::from(specials(word) | word & u64::from_le_bytes([0x80; 8]));
    let block = u128::from_le_bytes(*block);
    (stops(block as u64) | stops((block >> 64) as u64) << 64).trailing_zeros() as usize / 8
}

/// How many bytes come before the first that a JSON string cannot hold as it is.
#[inline]
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let special = specials(u64::from_le_bytes(*word));
        if special != 0 {
            return index * 8 + special.trailing_zeros() as usize / 8;
        }
    }
    let plain = tail.iter().take_while(|&&byte| byte >= 0x20 && byte != b'"' && byte != b'\\');
    words.len() * 8 + plain.count()
}
