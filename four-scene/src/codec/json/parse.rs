//! Reading and skipping whole values.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::scan::Scan;
use super::{Json, Members, RepeatedKey, Scanner, SyntaxError};
use crate::base::budget::{Budget, OverBudget, entry_of, small_string};
use crate::base::error::{DiagnosticKind, quote};
use crate::base::limits::{DEFAULT_NESTING, too_deep};

/// Up to this many members, searching for a repeated key beats hashing.
const FEW_MEMBERS: usize = 16;

/// The levels that ordinary values have.
const FREE_LEVELS: usize = 8;

impl Json {
    /// Reads a text that holds one value, in which no key is repeated.
    pub fn parse(text: &str, max_nesting: usize) -> Scan<Self> {
        Self::parse_within(text, max_nesting, Budget::UNLIMITED)
    }

    /// As [`Self::parse`], and charges the value as content.
    pub fn parse_within(text: &str, max_nesting: usize, budget: &Budget) -> Scan<Self> {
        let mut scanner = Scanner::new(text);
        let value = scanner.value_within(max_nesting, budget)?;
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

/// What bounds one value.
#[derive(Clone, Copy)]
struct Bounds<'b> {
    max_nesting: usize,
    budget: &'b Budget,
}

impl Scanner<'_> {
    pub fn value(&mut self, max_nesting: usize) -> Scan<Json> {
        self.value_within(max_nesting, Budget::UNLIMITED)
    }

    /// As [`Self::value`], and charges the value as content.
    pub fn value_within(&mut self, max_nesting: usize, budget: &Budget) -> Scan<Json> {
        self.nested_value(0, Bounds { max_nesting, budget })
    }

    /// Places the refusal of a charge at what is being read.
    #[inline]
    pub fn paid(&self, charge: Result<(), OverBudget>) -> Scan<()> {
        charge.map_err(|it| SyntaxError::of_kind(DiagnosticKind::Limit, self.offset, it.message()))
    }

    fn nested_value(&mut self, nesting: usize, bounds: Bounds<'_>) -> Scan<Json> {
        let Bounds { max_nesting, budget } = bounds;
        // A deep value takes more as indented text, or as the path in a message, than it does here.
        self.paid(
            budget.charge_content(
                4 * nesting.min(DEFAULT_NESTING).saturating_sub(FREE_LEVELS) as u64,
            ),
        )?;
        match self.peek() {
            Some(b'[' | b'{') if nesting >= max_nesting => {
                Err(SyntaxError::of_kind(DiagnosticKind::Limit, self.offset, too_deep(max_nesting)))
            }
            Some(b'[') => {
                self.offset += 1;
                let (mut items, mut first) = (Vec::new(), true);
                while self.next_item(&mut first)? {
                    let item = self.nested_value(nesting + 1, bounds)?;
                    self.push(&mut items, item, budget)?;
                }
                Ok(Json::Array(items))
            }
            Some(b'{') => {
                self.offset += 1;
                self.members(nesting + 1, bounds).map(Json::Object)
            }
            _ => {
                let scalar = self.scalar()?;
                if let Json::String(text) | Json::Number(text) = &scalar {
                    self.paid(budget.charge_content(small_string(text.len())))?;
                }
                Ok(scalar)
            }
        }
    }

    fn members(&mut self, nesting: usize, bounds: Bounds<'_>) -> Scan<Members> {
        let (mut members, mut first, budget) = (Members::new(), true, bounds.budget);
        let mut places: Option<HashMap<SmolStr, usize>> = None;
        while let Some(key) = self.next_key(&mut first)? {
            self.paid(budget.charge_content(small_string(key.len())))?;
            let (key, offset) = (SmolStr::new(key), self.key_offset);
            let value = self.nested_value(nesting, bounds)?;
            let earlier = if members.len() < FEW_MEMBERS {
                members.iter().position(|(name, _)| *name == key)
            } else {
                self.paid(budget.charge_content(entry_of::<(SmolStr, usize)>()))?;
                let names = members.iter().map(|(name, _)| name.clone());
                let places = places.get_or_insert_with(|| names.zip(0..).collect());
                Some(*places.entry(key.clone()).or_insert(members.len()))
            };
            match earlier.and_then(|place| members.get_mut(place)) {
                Some(member) => {
                    member.1 = value;
                    let charge = budget.push(&mut self.repeated_keys, RepeatedKey { key, offset });
                    self.paid(charge)?;
                }
                None => self.push(&mut members, (key, value), budget)?,
            }
        }
        Ok(members)
    }

    /// Adds the item or the member that has just been read. The last one makes room only for itself,
    /// so that values with up to five have none to spare.
    #[inline]
    fn push<T>(&mut self, list: &mut Vec<T>, entry: T, budget: &Budget) -> Scan<()> {
        if list.len() == list.capacity() && self.peek() != Some(b',') {
            self.paid(budget.grow(list, 1))?;
        }
        self.paid(budget.push(list, entry))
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
