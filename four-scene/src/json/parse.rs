//! Reading and skipping whole values.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::scan::Scan;
use super::{Json, Members, RepeatedKey, Scanner, SyntaxError};
use crate::error::{DiagnosticKind, quote};
use crate::limits::too_deep;

/// Up to this many members, searching for a repeated key beats hashing.
const FEW_MEMBERS: usize = 16;

impl Json {
    /// Reads a text that holds one value, in which no key is repeated.
    pub fn parse(text: &str, max_nesting: usize) -> Scan<Self> {
        let mut scanner = Scanner::new(text);
        let value = scanner.value(max_nesting)?;
        scanner.expect_end()?;
        match scanner.repeated_keys.first() {
            Some(repeated) => Err(SyntaxError::new(repeated.offset, repeated.message())),
            None => Ok(value),
        }
    }
}

impl RepeatedKey {
    pub fn message(&self) -> String {
        format!("the key {} is repeated", quote(&self.key))
    }
}

impl Scanner<'_> {
    pub fn value(&mut self, max_nesting: usize) -> Scan<Json> {
        self.nested_value(0, max_nesting)
    }

    fn nested_value(&mut self, nesting: usize, max_nesting: usize) -> Scan<Json> {
        match self.peek() {
            Some(b'[' | b'{') if nesting >= max_nesting => {
                Err(SyntaxError::of_kind(DiagnosticKind::Limit, self.offset, too_deep(max_nesting)))
            }
            Some(b'[') => {
                self.offset += 1;
                let (mut items, mut first) = (Vec::new(), true);
                while self.next_item(&mut first)? {
                    items.push(self.nested_value(nesting + 1, max_nesting)?);
                }
                Ok(Json::Array(items))
            }
            Some(b'{') => {
                self.offset += 1;
                self.members(nesting + 1, max_nesting).map(Json::Object)
            }
            _ => self.scalar(),
        }
    }

    fn members(&mut self, nesting: usize, max_nesting: usize) -> Scan<Members> {
        let (mut members, mut first) = (Members::new(), true);
        let mut places: Option<HashMap<SmolStr, usize>> = None;
        while let Some(key) = self.next_key(&mut first)? {
            let (key, offset) = (SmolStr::new(key), self.key_offset);
            let value = self.nested_value(nesting, max_nesting)?;
            let earlier = if members.len() < FEW_MEMBERS {
                members.iter().position(|(name, _)| *name == key)
            } else {
                let names = members.iter().map(|(name, _)| name.clone());
                let places = places.get_or_insert_with(|| names.zip(0..).collect());
                Some(*places.entry(key.clone()).or_insert(members.len()))
            };
            match earlier.and_then(|place| members.get_mut(place)) {
                Some(member) => {
                    member.1 = value;
                    self.repeated_keys.push(RepeatedKey { key, offset });
                }
                None => members.push((key, value)),
            }
        }
        Ok(members)
    }

    fn scalar(&mut self) -> Scan<Json> {
        match self.peek() {
            Some(b'"') => Ok(Json::String(SmolStr::new(self.string()?))),
            Some(b'-' | b'0'..=b'9') => Ok(Json::Number(self.number()?.into())),
            _ if self.eat_token("null") => Ok(Json::Null),
            _ if self.eat_token("true") => Ok(Json::Bool(true)),
            _ if self.eat_token("false") => Ok(Json::Bool(false)),
            _ => Err(self.unexpected("a value")),
        }
    }

    /// Moves past one value of any depth, checking its syntax.
    pub fn skip_value(&mut self) -> Scan<()> {
        let mut enclosing = Vec::new();
        loop {
            let mut first = false;
            match self.peek() {
                Some(open @ (b'[' | b'{')) => {
                    self.offset += 1;
                    enclosing.push(open);
                    first = true;
                }
                Some(b'"') => drop(self.string()?),
                Some(b'-' | b'0'..=b'9') => drop(self.number()?),
                _ => drop(self.scalar()?),
            }
            loop {
                let has_more = match enclosing.last() {
                    None => return Ok(()),
                    Some(b'[') => self.next_item(&mut first)?,
                    Some(_) => self.next_key(&mut first)?.is_some(),
                };
                if has_more {
                    break;
                }
                enclosing.pop();
            }
        }
    }
}
