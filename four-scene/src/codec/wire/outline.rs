//! The little of a shape that the compiler can look at, to refuse what would not load.
//!
//! A [`Shape`](super::Shape) links its parts through functions, which a constant cannot call.

/// What a type's saved form starts with.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Outline {
    /// An object with these keys, aliases included, and those of these flattened structs.
    Fields(&'static [&'static str], &'static [Outline]),
    Mark,
    Other,
}

impl Outline {
    /// That of an option or a newtype around this.
    pub const fn wrapped(self) -> Self {
        if self.is_mark() { self } else { Self::Other }
    }

    pub const fn is_mark(self) -> bool {
        matches!(self, Self::Mark)
    }

    /// What is wrong with flattening `self` into `holder`, whose outline includes it.
    pub const fn flattened_into(self, holder: Self) -> Option<Complaint> {
        let reason = match self {
            Self::Fields([], []) => {
                "this struct has no saved field to flatten; use `#[scene(transient)]` instead"
            }
            Self::Fields(..) => match self.key_repeated_in(holder) {
                Some(key) => {
                    let fix =
                        "\" names two fields once this is flattened; change one `name` or `alias`";
                    return Some(Complaint::new().and("\"").and(key).and(fix));
                }
                None => return None,
            },
            Self::Mark => {
                "a flattened struct has no place for its `version`; remove `flatten`, or give the \
                 version to the type that holds it"
            }
            Self::Other => {
                "only a derived struct with named fields can be flattened; remove `flatten`. Unknown \
                 fields are kept without a map to catch them"
            }
        };
        Some(Complaint::new().and(reason))
    }

    const fn key_repeated_in(self, holder: Self) -> Option<&'static str> {
        let Self::Fields(mut keys, mut flattened) = self else { return None };
        while let [key, rest @ ..] = keys {
            if holder.count(key) > 1 {
                return Some(key);
            }
            keys = rest;
        }
        while let [inner, rest @ ..] = flattened {
            if let repeated @ Some(_) = inner.key_repeated_in(holder) {
                return repeated;
            }
            flattened = rest;
        }
        None
    }

    const fn count(self, wanted: &str) -> usize {
        let Self::Fields(mut keys, mut flattened) = self else { return 0 };
        let mut count = 0;
        while let [key, rest @ ..] = keys {
            (count, keys) = (count + are_equal(key.as_bytes(), wanted.as_bytes()) as usize, rest);
        }
        while let [inner, rest @ ..] = flattened {
            (count, flattened) = (count + inner.count(wanted), rest);
        }
        count
    }
}

const fn are_equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (after_x, after_y);
    }
    a.is_empty() && b.is_empty()
}

/// A message that is put together while compiling.
#[doc(hidden)]
pub struct Complaint {
    bytes: [u8; 256],
    length: usize,
}

impl Complaint {
    const fn new() -> Self {
        Self { bytes: [0; _], length: 0 }
    }

    /// Leaves out a part that does not fit.
    const fn and(mut self, part: &str) -> Self {
        let free = self.bytes.split_at_mut(self.length).1;
        if let Some((room, _)) = free.split_at_mut_checked(part.len()) {
            room.copy_from_slice(part.as_bytes());
            self.length += part.len();
        }
        self
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
