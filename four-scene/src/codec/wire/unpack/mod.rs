//! From packed bytes to canonical text.
//!
//! A typed save and a conversion with no types linked both run this, so they cannot disagree. The
//! layout may come from a file, so nothing about it is trusted.

mod long_lists;

use super::layout::Form;
use super::{Fault, Layout, Reader};
use crate::base::budget::Budget;
use crate::base::error::DiagnosticKind;
use crate::base::id::Labels;
use crate::codec::json::{ITEMS_PER_LINE, Json, Key, Printer, reserved};

/// Prints packed values of one layout.
#[derive(Clone, Copy)]
pub(crate) struct Unpacker<'u> {
    pub layout: &'u Layout,
    pub labels: &'u Labels,
    pub max_nesting: usize,
    /// Printing stops once the text is longer than this: a few bytes can stand for a great deal.
    max_length: usize,
    /// Pays for the JSON that is parsed on the way.
    budget: &'u Budget,
}

impl<'u> Unpacker<'u> {
    pub fn new(layout: &'u Layout, labels: &'u Labels, max_nesting: usize) -> Self {
        Self { layout, labels, max_nesting, max_length: usize::MAX, budget: Budget::UNLIMITED }
    }

    /// This, for a load: it prints no more than the budget could pay for.
    pub fn within(self, budget: &'u Budget) -> Self {
        // The text's buffer doubles as it grows.
        let max_length = (budget.left_for_content() / 2).try_into().unwrap_or(usize::MAX);
        Self { max_length, budget, ..self }
    }

    /// Prints the value at the front of `input`, and moves past it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn print(&self, input: &mut Reader<'_>, printer: &mut Printer) -> Result<(), Fault> {
        let outer_level = printer.level;
        let mut walk = Walk { setup: *self, input: *input, printer, outer_level, detours: 0 };
        let result = walk.other_value(&self.layout.root);
        *input = walk.input;
        printer.level = outer_level;
        result
    }

    /// The value at the front of `input`, as a text file would give it.
    pub fn json(&self, input: &mut Reader<'_>) -> Result<Json, Fault> {
        let mut printer = Printer::default();
        self.print(input, &mut printer)?;
        self.budget.charge_content(printer.text.len() as u64)?;
        let json = parse_stored(&printer.text, self.max_nesting, self.max_nesting, self.budget)?;
        self.budget.free(printer.text.len() as u64);
        Ok(json)
    }
}

/// Parses JSON that was stored in, or printed from, packed bytes, and charges it as content.
pub(crate) fn parse_stored(
    text: &str,
    levels: usize,
    limit: usize,
    budget: &Budget,
) -> Result<Json, Fault> {
    Json::parse_within(text, levels, budget).map_err(|error| match (budget.check(), error.kind) {
        (Err(refusal), _) => refusal.into(),
        (Ok(()), DiagnosticKind::Limit) => Fault::too_deep(limit),
        (Ok(()), _) => Fault::invalid(error.message),
    })
}

/// How a value will print, as far as the layout around it cares.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Null,
    WrappedInSome,
    OtherScalar,
    OtherCompound,
}

struct Walk<'w, 'b> {
    setup: Unpacker<'w>,
    input: Reader<'b>,
    printer: &'w mut Printer,
    outer_level: usize,
    /// Definitions and options add no level to the text, so they need a guard of their own.
    detours: usize,
}

impl<'w, 'b> Walk<'w, 'b> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, form: &'w Form) -> Result<(), Fault> {
        match form {
            Form::F32 => self.printer.f32(self.input.f32()?),
            Form::Int(int) => {
                let integer = self.input.integer(*int)?;
                self.printer.integer(integer.is_negative, integer.magnitude);
            }
            _ => return self.other_value(form),
        }
        Ok(())
    }

    fn other_value(&mut self, form: &'w Form) -> Result<(), Fault> {
        // A struct or an enum adds a level before anything can recurse, so it is no detour.
        let form = match self.setup.layout.resolve(form) {
            defined @ (Form::Fields(_) | Form::Enum(_)) => defined,
            _ => form,
        };
        match form {
            Form::F32 | Form::Int(_) => self.value(form),
            Form::Unit => self.input.filler().map(|()| self.printer.text.push_str("null")),
            Form::Bool => self.input.bool().map(|value| self.printer.bool(value)),
            Form::F64 => self.input.f64().map(|value| self.printer.float(value)),
            Form::Str => self.text().map(|text| self.printer.string(text)),
            Form::Node => self.reference(),
            Form::Asset => self.asset(),
            Form::Any => self.any(),
            Form::Option(content) => self.option(content),
            Form::List(item) => self.input.count().and_then(|count| self.same_items(count, item)),
            Form::Array(item, 3) if matches!(**item, Form::F32) => self.floats::<3>(),
            Form::Array(item, 4) if matches!(**item, Form::F32) => self.floats::<4>(),
            Form::Array(item, length) => {
                self.filler_if(*length == 0)?;
                self.same_items(*length, item)
            }
            Form::Tuple(items) => self.list(items.len(), |index| &items[index]),
            Form::Object(entry) => self.object(entry),
            Form::Fields(fields) => {
                self.filler_if(fields.is_empty())?;
                self.open('{')?;
                self.fields(fields, true)
            }
            Form::Enum(variants) => self.variant(variants),
            Form::Tagged(tag, variants) => {
                let (name, fields) = &variants[self.input.index(variants.len())?];
                self.open('{')?;
                self.printer.known_key(true, tag);
                self.printer.known_string(name);
                self.fields(fields, false)
            }
            Form::Defined(index) => self.detour(&self.setup.layout.definitions[*index]),
            Form::Marked(_, member) => self.marked(member),
        }
    }

    fn max_detours(&self) -> usize {
        4 * self.setup.max_nesting + 16
    }

    #[inline]
    fn detour(&mut self, form: &'w Form) -> Result<(), Fault> {
        if self.detours == self.max_detours() {
            return Err(Fault::too_deep(self.setup.max_nesting));
        }
        self.detours += 1;
        self.other_value(form)?;
        self.detours -= 1;
        Ok(())
    }

    fn filler_if(&mut self, is_empty: bool) -> Result<(), Fault> {
        if is_empty { self.input.filler() } else { Ok(()) }
    }

    #[inline]
    fn levels_left(&self) -> usize {
        self.setup.max_nesting.saturating_sub(self.printer.level - self.outer_level)
    }

    #[inline]
    fn check_length(&self) -> Result<(), Fault> {
        self.check_growth(0)
    }

    /// Fails unless the text may grow by `more` bytes.
    #[inline]
    fn check_growth(&self, more: usize) -> Result<(), Fault> {
        if self.printer.text.len().saturating_add(more) <= self.setup.max_length {
            return Ok(());
        }
        Err(self.setup.budget.exhaust().into())
    }

    /// Reads a string that there is room to print, with each control character escaped in six bytes.
    #[inline]
    fn text(&mut self) -> Result<&'b str, Fault> {
        let text = self.input.str()?;
        self.check_growth(text.len().saturating_mul(6)).or_else(|_| {
            let escapes = text.bytes().filter(|&byte| byte < b' ').count();
            self.check_growth(escapes.saturating_mul(5).saturating_add(text.len()))
        })?;
        Ok(text)
    }

    /// Fails unless there is room for one more list or object.
    #[inline]
    fn check_room(&self) -> Result<(), Fault> {
        if self.levels_left() == 0 {
            return Err(Fault::too_deep(self.setup.max_nesting));
        }
        self.check_length()
    }

    #[inline]
    fn open(&mut self, bracket: char) -> Result<(), Fault> {
        self.check_room().map(|()| self.printer.open(bracket))
    }

    /// Prints the fields of an open object, and closes it.
    #[inline]
    fn fields(&mut self, fields: &'w [(Key, Form)], mut is_first: bool) -> Result<(), Fault> {
        for (key, form) in fields {
            self.printer.known_key(std::mem::take(&mut is_first), key);
            self.value(form)?;
        }
        self.printer.close('}', is_first);
        Ok(())
    }

    fn variant(&mut self, variants: &'w [(Key, Option<Form>)]) -> Result<(), Fault> {
        let (name, content) = &variants[self.input.index(variants.len())?];
        let Some(content) = content else {
            self.printer.known_string(name);
            return self.check_length();
        };
        self.open('{')?;
        self.printer.known_key(true, name);
        self.other_value(content)?;
        self.printer.close('}', false);
        Ok(())
    }

    fn marked(&mut self, (key, content): &'w (Key, Form)) -> Result<(), Fault> {
        let is_scalar = matches!(self.look(content)?, Look::Null | Look::OtherScalar);
        self.open('{')?;
        if is_scalar {
            self.printer.known_string(key);
            self.printer.text.push_str(": ");
        } else {
            self.printer.known_key(true, key);
        }
        self.other_value(content)?;
        self.printer.close('}', is_scalar);
        Ok(())
    }

    fn reference(&mut self) -> Result<(), Fault> {
        self.check_room()?;
        let (id, labels) = (self.input.id()?, self.setup.labels);
        self.printer.inline_wrapper(reserved::NODE, |printer| printer.id(id, labels));
        Ok(())
    }

    fn asset(&mut self) -> Result<(), Fault> {
        self.check_room()?;
        let key = self.text()?;
        self.printer.inline_wrapper(reserved::ASSET, |printer| printer.string(key));
        Ok(())
    }

    fn any(&mut self) -> Result<(), Fault> {
        let Unpacker { max_nesting, budget, .. } = self.setup;
        let value = parse_stored(self.text()?, self.levels_left(), max_nesting, budget)?;
        self.printer.json(&value);
        budget.free(value.heap_size());
        Ok(())
    }

    fn option(&mut self, content: &'w Form) -> Result<(), Fault> {
        if !self.input.bool()? {
            self.printer.text.push_str("null");
            return Ok(());
        }
        match self.look(content)? {
            Look::Null => {
                self.check_room()?;
                let end = self.printer.text.len();
                self.detour(content)?;
                self.printer.text.truncate(end);
                self.printer.json(&Json::wrap(reserved::SOME, Json::Null));
            }
            Look::WrappedInSome => {
                self.open('{')?;
                self.printer.key(true, reserved::SOME);
                self.detour(content)?;
                self.printer.close('}', false);
            }
            Look::OtherScalar | Look::OtherCompound => self.detour(content)?,
        }
        Ok(())
    }

    /// How the next value will print, without moving past it.
    #[inline]
    fn look(&self, form: &'w Form) -> Result<Look, Fault> {
        match form {
            Form::Bool | Form::Int(_) | Form::F32 | Form::F64 | Form::Str => Ok(Look::OtherScalar),
            _ => self.look_inside(form),
        }
    }

    fn look_inside(&self, mut form: &'w Form) -> Result<Look, Fault> {
        let (mut input, mut null) = (self.input, Look::Null);
        for _ in 0..self.max_detours() {
            return Ok(match form {
                Form::Defined(index) => {
                    form = &self.setup.layout.definitions[*index];
                    continue;
                }
                Form::Option(content) if input.bool()? => {
                    (form, null) = (content, Look::WrappedInSome);
                    continue;
                }
                Form::Option(_) | Form::Unit => null,
                Form::Bool | Form::Int(_) | Form::F32 | Form::F64 | Form::Str => Look::OtherScalar,
                Form::Enum(variants) if variants[input.index(variants.len())?].1.is_none() => {
                    Look::OtherScalar
                }
                Form::Any => match input.count().and_then(|length| input.take(length))? {
                    b"null" => null,
                    text if text.starts_with(b"{\"$some\":") => Look::WrappedInSome,
                    [b'[' | b'{', ..] => Look::OtherCompound,
                    _ => Look::OtherScalar,
                },
                _ => Look::OtherCompound,
            });
        }
        Err(Fault::too_deep(self.setup.max_nesting))
    }

    /// A shortcut through [`Self::list`] for vectors.
    #[inline]
    fn floats<const N: usize>(&mut self) -> Result<(), Fault> {
        self.check_room()?;
        self.printer.floats(&self.input.floats::<N>()?);
        Ok(())
    }

    #[inline]
    fn same_items(&mut self, length: usize, item: &'w Form) -> Result<(), Fault> {
        if length > ITEMS_PER_LINE {
            self.long_list(length, item)
        } else {
            self.list(length, |_| item)
        }
    }

    /// Prints a list as one of scalars, and starts over at the first item that is none.
    #[inline]
    fn list(&mut self, length: usize, item: impl Fn(usize) -> &'w Form) -> Result<(), Fault> {
        let (input, end) = (self.input, self.printer.text.len());
        self.open('[')?;
        for index in 0..length {
            if matches!(self.look(item(index))?, Look::WrappedInSome | Look::OtherCompound) {
                self.input = input;
                self.printer.text.truncate(end + 1);
                return self.item_per_line(length, &item);
            }
            self.printer.before_scalar(index, length);
            self.value(item(index))?;
            self.check_length()?;
        }
        self.printer.close_scalars(length);
        Ok(())
    }

    fn item_per_line(
        &mut self,
        length: usize,
        item: &dyn Fn(usize) -> &'w Form,
    ) -> Result<(), Fault> {
        for index in 0..length {
            self.printer.line(index == 0);
            self.other_value(item(index))?;
            self.check_length()?;
        }
        self.printer.close(']', false);
        Ok(())
    }

    fn object(&mut self, [key, value]: &'w [Form; 2]) -> Result<(), Fault> {
        let count = self.input.count()?;
        self.open('{')?;
        for index in 0..count {
            self.printer.line(index == 0);
            self.object_key(key)?;
            self.printer.text.push_str(": ");
            self.value(value)?;
            self.check_length()?;
        }
        self.printer.close('}', count == 0);
        Ok(())
    }

    fn object_key(&mut self, mut form: &'w Form) -> Result<(), Fault> {
        for _ in 0..self.max_detours() {
            match form {
                Form::Defined(index) => {
                    form = &self.setup.layout.definitions[*index];
                    continue;
                }
                Form::Str => self.text().map(|key| self.printer.string(&reserved::escape(key)))?,
                Form::Int(int) => self.printer.string(&self.input.integer(*int)?.to_text()),
                Form::Enum(variants) => match &variants[self.input.index(variants.len())?] {
                    (name, None) => self.printer.known_string(name),
                    _ => break,
                },
                _ => break,
            }
            return Ok(());
        }
        Err(Fault::damaged("the keys of an object are not strings"))
    }
}
