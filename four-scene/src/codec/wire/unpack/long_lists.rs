//! Long lists of scalars, printed a line at a time.

use super::Walk;
use crate::codec::json::{ITEMS_PER_LINE, Printer};
use crate::codec::wire::layout::Form;
use crate::codec::wire::{Fault, Reader};

impl<'w, 'b> Walk<'w, 'b> {
    /// A shortcut through [`Self::list`] for tile maps and height fields.
    #[inline(never)]
    pub(super) fn long_list(&mut self, length: usize, item: &'w Form) -> Result<(), Fault> {
        match self.setup.layout.resolve(item) {
            Form::F32 => self.lines(length, |input, printer, count| {
                let floats = input.take(4 * count)?.as_chunks().0;
                printer.line_of_floats(floats.iter().map(|&bytes| f32::from_le_bytes(bytes)));
                Ok(())
            }),
            &Form::Int(int) => self.lines(length, |input, printer, count| {
                (0..count).try_for_each(|index| {
                    printer.before_scalar(index, count);
                    input.integer(int).map(|it| printer.integer(it.is_negative, it.magnitude))
                })
            }),
            // A long name could print far more than the budget allows before a line ends.
            Form::Enum(variants)
                if variants.len() <= length
                    && variants
                        .iter()
                        .all(|(key, content)| content.is_none() && key.name.len() < 256) =>
            {
                self.lines(length, |input, printer, count| {
                    (0..count).try_for_each(|index| {
                        printer.before_scalar(index, count);
                        input.index(variants.len()).map(|it| printer.known_string(&variants[it].0))
                    })
                })
            }
            _ => self.list(length, |_| item),
        }
    }

    /// Prints a list of scalars. `line` is given how many to print.
    #[inline]
    fn lines(
        &mut self,
        length: usize,
        line: impl Fn(&mut Reader<'b>, &mut Printer, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.open('[')?;
        let mut input = self.input;
        for start in (0..length).step_by(ITEMS_PER_LINE) {
            self.printer.before_scalar(start, length);
            line(&mut input, self.printer, ITEMS_PER_LINE.min(length - start))?;
            self.check_length()?;
        }
        self.printer.close_scalars(length);
        self.input = input;
        Ok(())
    }
}
