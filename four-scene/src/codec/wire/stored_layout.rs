//! A layout as a binary file stores it. `docs/binary-format.md` lists the codes.

use super::layout::Form;
use super::{Fault, Int, Layout, Put, Reader};
use crate::base::budget::{Budget, block};
use crate::codec::json::Key;

const UNIT: u8 = 0x00;
const BOOL: u8 = 0x01;
const F32: u8 = 0x02;
const F64: u8 = 0x03;
const STRING: u8 = 0x04;
const NODE: u8 = 0x05;
const ANY: u8 = 0x06;
const ASSET: u8 = 0x07;
/// The codes that follow each of these two double the width, from 8 bits to 128.
const UNSIGNED: u8 = 0x10;
const SIGNED: u8 = 0x18;
const WIDTHS: u8 = 5;
const OPTION: u8 = 0x20;
const LIST: u8 = 0x21;
const ARRAY: u8 = 0x22;
const TUPLE: u8 = 0x23;
const OBJECT: u8 = 0x24;
const FIELDS: u8 = 0x25;
const ENUM: u8 = 0x26;
const TAGGED: u8 = 0x27;
const DEFINED: u8 = 0x28;
const MARKED: u8 = 0x29;

/// How deep forms may nest between definitions. It is rustc's own default limit on types.
const MAX_FORM_DEPTH: usize = 128;

/// The key of a mark, with the box around it.
const MARK_COST: u64 = 256;

impl Layout {
    pub fn store(&self, bytes: &mut Vec<u8>) {
        put_each(bytes, &self.definitions, put_form);
        put_form(bytes, &self.root);
    }

    pub fn read_stored(input: &mut Reader<'_>, budget: &Budget) -> Result<Self, Fault> {
        let definitions = { *input }.count()?;
        let mut parser = Parser { input, budget, definitions, depth: 0 };
        let definitions = parser.each(Parser::form)?;
        Ok(Self::new(parser.form()?, definitions))
    }
}

fn put_each<T>(bytes: &mut Vec<u8>, items: &[T], put: impl Fn(&mut Vec<u8>, &T)) {
    bytes.put_count(items.len());
    items.iter().for_each(|item| put(bytes, item));
}

fn put_named<T>(bytes: &mut Vec<u8>, items: &[(Key, T)], put: impl Fn(&mut Vec<u8>, &T)) {
    put_each(bytes, items, |bytes, (key, item)| {
        bytes.put_str(&key.name);
        put(bytes, item);
    });
}

fn code(form: &Form) -> u8 {
    match form {
        Form::Unit => UNIT,
        Form::Bool => BOOL,
        Form::Int(int) => {
            (if int.is_signed { SIGNED } else { UNSIGNED }) + (int.bits / 8).ilog2() as u8
        }
        Form::F32 => F32,
        Form::F64 => F64,
        Form::Str => STRING,
        Form::Node => NODE,
        Form::Asset => ASSET,
        Form::Any => ANY,
        Form::Option(_) => OPTION,
        Form::List(_) => LIST,
        Form::Array(..) => ARRAY,
        Form::Tuple(_) => TUPLE,
        Form::Object(_) => OBJECT,
        Form::Fields(_) => FIELDS,
        Form::Enum(_) => ENUM,
        Form::Tagged(..) => TAGGED,
        Form::Defined(_) => DEFINED,
        Form::Marked(..) => MARKED,
    }
}

fn put_form(bytes: &mut Vec<u8>, form: &Form) {
    bytes.push(code(form));
    match form {
        Form::Option(part) | Form::List(part) => put_form(bytes, part),
        Form::Array(item, length) => {
            put_form(bytes, item);
            bytes.put_count(*length);
        }
        Form::Tuple(items) => put_each(bytes, items, put_form),
        Form::Object(entry) => entry.iter().for_each(|part| put_form(bytes, part)),
        Form::Fields(fields) => put_named(bytes, fields, put_form),
        Form::Enum(variants) => put_named(bytes, variants, |bytes, content| {
            put_each(bytes, content.as_slice(), put_form);
        }),
        Form::Tagged(tag, variants) => {
            bytes.put_str(&tag.name);
            put_named(bytes, variants, |bytes, fields| put_named(bytes, fields, put_form));
        }
        Form::Defined(index) => bytes.put_count(*index),
        Form::Marked(version, member) => {
            bytes.put_varint((*version).into());
            put_form(bytes, &member.1);
        }
        _ => {}
    }
}

struct Parser<'r, 'b> {
    input: &'r mut Reader<'b>,
    budget: &'r Budget,
    definitions: usize,
    depth: usize,
}

impl Parser<'_, '_> {
    fn each<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        for _ in 0..self.input.count()? {
            self.budget.push(&mut items, read(self)?)?;
        }
        Ok(items)
    }

    fn named<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<(Key, T)>, Fault> {
        self.each(|parser| Ok((parser.key()?, read(parser)?)))
    }

    /// A key holds its name, and that name escaped.
    fn key(&mut self) -> Result<Key, Fault> {
        let name = self.input.str()?;
        self.budget.charge_content(block(name.len()) + block(name.len().saturating_mul(6) + 4))?;
        Ok(Key::new(name))
    }

    fn form(&mut self) -> Result<Form, Fault> {
        if self.depth == MAX_FORM_DEPTH {
            return Err(Fault::damaged("a shape is nested too deeply"));
        }
        self.depth += 1;
        self.budget.charge_items::<Form>(1)?;
        let int = |is_signed, step: u8| Form::Int(Int { is_signed, bits: 8 << step });
        let form = match self.input.byte()? {
            UNIT => Form::Unit,
            BOOL => Form::Bool,
            F32 => Form::F32,
            F64 => Form::F64,
            STRING => Form::Str,
            NODE => Form::Node,
            ASSET => Form::Asset,
            ANY => Form::Any,
            code if (UNSIGNED..UNSIGNED + WIDTHS).contains(&code) => int(false, code - UNSIGNED),
            code if (SIGNED..SIGNED + WIDTHS).contains(&code) => int(true, code - SIGNED),
            OPTION => Form::Option(self.form()?.into()),
            LIST => Form::List(self.form()?.into()),
            ARRAY => Form::Array(self.form()?.into(), self.input.index(usize::MAX)?),
            TUPLE => match self.each(Self::form)? {
                items if items.is_empty() => return Err(Fault::damaged("a tuple has no items")),
                items => Form::Tuple(items),
            },
            OBJECT => Form::Object([self.form()?, self.form()?].into()),
            FIELDS => Form::Fields(self.named(Self::form)?),
            ENUM => Form::Enum(
                self.named(|parser| parser.input.bool()?.then(|| parser.form()).transpose())?,
            ),
            TAGGED => Form::Tagged(self.key()?, self.named(|parser| parser.named(Self::form))?),
            DEFINED => Form::Defined(self.input.index(self.definitions)?),
            MARKED => {
                self.budget.charge_content(MARK_COST)?;
                match self.input.integer(Int { is_signed: false, bits: 32 })?.magnitude {
                    0 | 1 => return Err(Fault::damaged("a shape's version is below 2")),
                    version => Form::marked(version as u32, self.form()?),
                }
            }
            _ => return Err(Fault::damaged("a shape has an unknown code")),
        };
        self.depth -= 1;
        Ok(form)
    }
}
