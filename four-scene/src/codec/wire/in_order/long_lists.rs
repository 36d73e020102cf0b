//! Long lists of numbers stay in the text until they are decoded, so that none is ever packed whole.
//!
//! The packer only counts the commas of such a list. In its place goes a count that no list can have, so a
//! codec that knows nothing of this fails, and is then given the list packed.

use std::ops::Range;

use memchr::{memchr_iter, memchr3};

use super::Packer;
use crate::base::id::Labels;
use crate::codec::json::Scanner;
use crate::codec::wire::layout::Form;
use crate::codec::wire::{Decoder, Fault, Layout, Put, Reader};

/// A list is not looked at until it has more items than this.
const SAMPLE: usize = 64;
/// One with less text than this is packed like any other.
const SHORTEST: usize = 16 << 10;
const ITEMS_PER_BLOCK: usize = 1024;
/// So much text is searched at once, so that it is still in the cache to be counted.
const STRIDE: usize = 16 << 10;
/// `u64::MAX` as a varint. The index of the list follows it.
const PLACEHOLDER: [u8; 10] = [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 1];

pub(crate) struct LongList<'l> {
    layout: &'l Layout,
    item: &'l Form,
    /// What lies between its brackets.
    pub text: &'l str,
    /// A guess, until the text has been read.
    pub count: usize,
}

impl Layout {
    /// How many lists the text of a value has, if it is a scalar or an array of those.
    #[inline]
    fn lists_in(&self, form: &Form) -> Option<usize> {
        match self.resolve(form) {
            Form::Enum(variants) => variants.iter().all(|it| it.1.is_none()).then_some(0),
            form => lists_in_numbers(form),
        }
    }
}

fn lists_in_numbers(form: &Form) -> Option<usize> {
    match form {
        Form::Bool | Form::Int(_) | Form::F32 | Form::F64 => Some(0),
        Form::Array(item, length @ 1..) => Some(length * lists_in_numbers(item)? + 1),
        _ => None,
    }
}

/// The length of a list's text up to its closing bracket, and how many items that seems to hold.
fn measure(text: &[u8], lists_in_item: usize) -> Option<(usize, usize)> {
    let (mut at, mut commas, mut lists) = (0, 0, 0);
    loop {
        let stride = text.get(at..text.len().min(at + STRIDE)).filter(|it| !it.is_empty())?;
        // A comment may hold anything, and a colon lies beyond the list.
        let stop = memchr3(b']', b'/', b':', stride);
        let passed = &stride[..stop.unwrap_or(stride.len())];
        if lists_in_item == 0 {
            commas += memchr_iter(b',', passed).count();
        }
        at += passed.len();
        match stop.map(|stop| stride[stop]) {
            None => {}
            Some(b']') if lists_in_item == 0 => return Some((at, commas + 1)),
            Some(b']') => {
                (at, lists) = (at + 1, lists + 1);
                let rest = text[at..].trim_ascii_start();
                if rest.first() == Some(&b']') && lists % lists_in_item == 0 {
                    return Some((text.len() - rest.len(), lists / lists_in_item));
                }
            }
            Some(_) => return None,
        }
    }
}

impl<'l, 't: 'l> Packer<'_, 'l, 't> {
    /// How many items of a list to pack before trying [`Self::leave_in_text`].
    #[inline]
    pub(super) fn items_before_leaving(&self, item: &Form) -> usize {
        if self.long_lists.is_some() && self.layout.lists_in(item).is_some() {
            SAMPLE
        } else {
            usize::MAX
        }
    }

    /// Moves to the end of the open list, and packs a placeholder for it.
    #[cold]
    pub(super) fn leave_in_text(&mut self, item: &'l Form) -> Option<()> {
        let (length, count) = measure(self.scanner.rest(), self.layout.lists_in(item)?)?;
        let lists = self.long_lists.as_mut().filter(|_| length >= SHORTEST)?;
        let text = &self.scanner.text[self.scanner.offset..][..length];
        self.scanner.offset += length;
        self.bytes.extend(PLACEHOLDER);
        self.bytes.put_count(lists.len());
        lists.push(LongList { layout: self.layout, item, text, count });
        Some(())
    }

    fn block(&mut self, item: &'l Form, items: Range<usize>) -> Option<()> {
        match self.layout.resolve(item) {
            Form::F32 => self.each(items, |packer| packer.value(&Form::F32)),
            Form::Enum(variants) => self.each(items, |packer| packer.variant(variants).map(drop)),
            item => self.each(items, |packer| packer.value(item)),
        }
    }

    #[inline]
    fn each(&mut self, items: Range<usize>, pack: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        for index in items {
            (index == 0 || self.scanner.eat_comma()).then_some(())?;
            pack(self)?;
        }
        Some(())
    }
}

impl<'d> Decoder<'d> {
    /// The list that is next, if it was left in the text.
    #[inline]
    pub(crate) fn long_list(&mut self) -> Option<&'d LongList<'d>> {
        if self.long_lists.is_empty() {
            return None;
        }
        self.input.rest = self.input.rest.strip_prefix(&PLACEHOLDER)?;
        self.long_lists.get(self.input.index(self.long_lists.len()).ok()?)
    }

    /// Packs a few items at a time, and has `decode` read so many of them.
    pub(crate) fn in_blocks(
        &mut self,
        list: &LongList<'_>,
        decode: &mut dyn FnMut(&mut Decoder<'_>, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let surprise = || Fault::invalid("this list is not what it seemed");
        let mut packer = Packer {
            layout: list.layout,
            scanner: &mut Scanner::new(list.text),
            labels: &mut Labels::default(),
            bytes: &mut Vec::new(),
            long_lists: None,
            // Its first items have shown that none is too deep.
            level: 0,
            max_level: usize::MAX,
            detours: 0,
        };
        for start in (0..list.count).step_by(ITEMS_PER_BLOCK) {
            let items = start..list.count.min(start + ITEMS_PER_BLOCK);
            packer.bytes.clear();
            packer.block(list.item, items.clone()).ok_or_else(surprise)?;
            let (input, state) = (Reader::new(packer.bytes), &mut *self.state);
            decode(&mut Decoder { input, state, long_lists: &[], ..*self }, items.len())?;
        }
        packer.scanner.expect_end().map_err(|_| surprise())
    }
}
