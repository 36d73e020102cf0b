//! Waiting briefly for another program to let go.

use std::io;
use std::thread::sleep;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(5);
const ATTEMPTS: u32 = 400;

/// Repeats `attempt` while it fails with an error that `will_pass`, for about two seconds.
pub(super) fn patiently<T>(
    will_pass: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for _ in 0..ATTEMPTS {
        match attempt() {
            Err(error) if will_pass(&error) => sleep(PAUSE),
            result => return result,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind::{self, NotFound, ResourceBusy};

    /// The result, and the number of attempts, if they fail with these errors and then succeed.
    fn outcome(mut errors: impl Iterator<Item = ErrorKind>) -> (Result<(), ErrorKind>, u32) {
        let mut attempts = 0;
        let attempt = || {
            attempts += 1;
            errors.next().map_or(Ok(()), |kind| Err(kind.into()))
        };
        let result = super::patiently(|error| error.kind() == ResourceBusy, attempt);
        (result.map_err(|error| error.kind()), attempts)
    }

    #[test]
    fn only_what_will_pass_is_tried_again_and_not_for_ever() {
        assert_eq!(outcome([ResourceBusy; 2].into_iter()), (Ok(()), 3));
        assert_eq!(outcome([ResourceBusy, NotFound].into_iter()), (Err(NotFound), 2));
        assert_eq!(outcome(std::iter::repeat(ResourceBusy)).0, Err(ResourceBusy));
    }
}
