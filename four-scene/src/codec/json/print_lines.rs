//! Printing a whole line of a long list at once.

use super::Printer;
use super::print::ITEMS_PER_LINE;

const SEPARATOR: &str = ", ";

impl Printer {
    /// Prints up to a line of integers, each of which is less than 10^8 in magnitude.
    pub fn line_of_integers(&mut self, values: &[i32]) {
        const LONGEST: usize = "-12345678, ".len();
        let (mut line, mut end) = ([0; ITEMS_PER_LINE * LONGEST], 0);
        // No branch depends on the number of digits, which a processor cannot guess.
        for value in values {
            line[end] = b'-';
            end += usize::from(value.is_negative());
            let digits = eight_digits(value.unsigned_abs());
            let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
            let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
            line[end..end + 8].copy_from_slice(&text.to_le_bytes());
            end += 8 - zeros;
            line[end..end + SEPARATOR.len()].copy_from_slice(SEPARATOR.as_bytes());
            end += SEPARATOR.len();
        }
        let line = &line[..end.saturating_sub(SEPARATOR.len())];
        self.text.push_str(str::from_utf8(line).expect("digits are ASCII"));
    }

    /// Prints up to a line of floats, from their little-endian bytes.
    pub fn line_of_floats(&mut self, values: &[[u8; 4]]) {
        let values = || values.iter().map(|&bytes| f32::from_le_bytes(bytes));
        // Digits that were written a moment ago are slow to read back, so all are formatted first.
        let (mut buffers, mut texts) =
            ([(); ITEMS_PER_LINE].map(|()| zmij::Buffer::new()), [None; ITEMS_PER_LINE]);
        for ((buffer, text), value) in buffers.iter_mut().zip(&mut texts).zip(values()) {
            *text = value.is_finite().then(|| buffer.format_finite(value));
        }
        for (index, (text, value)) in texts.into_iter().zip(values()).enumerate() {
            if index > 0 {
                self.text.push_str(SEPARATOR);
            }
            match text {
                Some(text) => self.text.push_str(text),
                None => self.float(value),
            }
        }
    }
}

/// A digit in each byte, with the most significant in the lowest. It halves the number three times.
#[inline]
fn eight_digits(value: u32) -> u64 {
    let fours = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - 10 * tens) << 8
}
