//! Whether a packed value has a mark, without printing it.

use std::iter::repeat_n;

use super::layout::Form;
use super::{Fault, Layout, Reader};

impl Layout {
    /// `packed` is a value that this build has just encoded.
    pub fn meets_a_mark(&self, packed: &[u8]) -> bool {
        self.skip(&self.root, &mut Reader::new(packed)).is_ok_and(|has_met| has_met)
    }

    /// Moves past a value, or as far as its first mark.
    fn skip(&self, form: &Form, input: &mut Reader<'_>) -> Result<bool, Fault> {
        match form {
            Form::Marked(..) => return Ok(true),
            Form::Unit | Form::Bool | Form::Array(_, 0) => _ = input.byte()?,
            Form::Fields(fields) if fields.is_empty() => _ = input.byte()?,
            Form::Int(int) => _ = input.integer(*int)?,
            Form::F32 => _ = input.take(4)?,
            Form::F64 | Form::Node => _ = input.take(8)?,
            Form::Str | Form::Asset | Form::Any => {
                input.count().and_then(|length| input.take(length))?;
            }
            Form::Option(content) => return Ok(input.bool()? && self.skip(content, input)?),
            Form::List(item) => return self.skip_each(repeat_n(&**item, input.count()?), input),
            Form::Array(item, length) => return self.skip_each(repeat_n(&**item, *length), input),
            Form::Tuple(items) => return self.skip_each(items.iter(), input),
            Form::Object(entry) => {
                return self.skip_each(repeat_n(&**entry, input.count()?).flatten(), input);
            }
            Form::Fields(fields) => return self.skip_each(fields.iter().map(|it| &it.1), input),
            Form::Enum(variants) => {
                return self.skip_each(variants[input.index(variants.len())?].1.iter(), input);
            }
            Form::Tagged(_, variants) => {
                let (_, fields) = &variants[input.index(variants.len())?];
                return self.skip_each(fields.iter().map(|it| &it.1), input);
            }
            Form::Defined(index) => return self.skip(&self.definitions[*index], input),
        }
        Ok(false)
    }

    fn skip_each<'f>(
        &self,
        forms: impl Iterator<Item = &'f Form>,
        input: &mut Reader<'_>,
    ) -> Result<bool, Fault> {
        for form in forms {
            if self.skip(form, input)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
