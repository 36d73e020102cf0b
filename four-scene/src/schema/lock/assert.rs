//! The lock as one line in a test.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;

use super::breaks::Break;
use super::review::{Review, is_missing};
use crate::base::error::{Error, quote};
use crate::format::Registry;

const VARIABLE: &str = "FOUR_SCENE_LOCK";

/// Fails a test if a change to your components would break scenes that are already saved.
///
/// It compares [`Registry::linked`] with a lock file that you commit. Each failure says what to write:
/// the alias, default, migration, `discard` or [`retire!`](crate::retire). In a test, a relative path
/// starts at the package's folder.
///
/// ```no_run
/// four_scene::assert_compatible("scene-schema.lock");
/// ```
///
/// The lock only guards what it records. So a safe change passes with a reminder to record it, and
/// where the `CI` environment variable is set it fails until it is recorded. The file is written only
/// when `FOUR_SCENE_LOCK` asks.
///
/// | `FOUR_SCENE_LOCK` | Effect |
/// |---|---|
/// | `update` | Creates the lock, or records the safe changes. Breaks still fail |
/// | `exact` | Also fails on safe changes that are not recorded. The default where `CI` is set |
/// | `accept:NAME,NAME` | As `update`, but gives up on saved values of the named components |
///
/// [`Registry::check_lock`] and [`Registry::update_lock`] do the same for any registry.
/// `docs/evolving.md` in the repository lists the safe changes.
///
/// # Panics
///
/// If a change would break saved scenes, or the lock is missing or malformed.
#[track_caller]
pub fn assert_compatible(path: impl AsRef<Path>) {
    let request = std::env::var_os(VARIABLE).unwrap_or_default();
    let request = if request.is_empty() && is_in_ci() { "exact".into() } else { request };
    match run(path.as_ref(), &request.to_string_lossy()) {
        // Not `eprint!`, whose output the test harness hides when a test passes.
        Ok(notice) => _ = std::io::stderr().write_all(notice.as_bytes()),
        Err(Failure(report)) => panic!("{}", report.trim_end()),
    }
}

/// What is tested there may ship, and a field that ships unrecorded can be renamed unnoticed.
fn is_in_ci() -> bool {
    let is_off = |value: &OsStr| ["", "0", "false"].iter().any(|it| value.eq_ignore_ascii_case(it));
    std::env::var_os("CI").is_some_and(|value| !is_off(&value))
}

struct Failure(String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

/// Returns what the user should see although the test passes.
fn run(path: &Path, request: &str) -> Result<String, Failure> {
    match (request, request.strip_prefix("accept:")) {
        ("", _) => check(path),
        ("exact", _) => check(path)
            .and_then(|notice| if notice.is_empty() { Ok(notice) } else { Err(Failure(notice)) }),
        ("update", _) => update(path, &[]),
        (_, Some(names)) => update(path, &names.split(',').map(str::trim).collect::<Vec<_>>()),
        _ => Err(Failure(format!(
            "{VARIABLE} is {}; expected \"update\", \"exact\" or \"accept:NAME,NAME\"",
            quote(request)
        ))),
    }
}

fn check(path: &Path) -> Result<String, Failure> {
    let review = match Review::of_existing(&Registry::linked()?, path) {
        Err(error) if is_missing(&error) => {
            return Err(Failure(format!(
                "{} does not exist. To create it, run this test with {VARIABLE}=update, then commit it.",
                path.display()
            )));
        }
        other => other?,
    };
    refuse(&review.breaks_except(&[])?, &[], path)?;
    let notes: String = review.unrecorded().iter().map(|note| format!("{note}\n")).collect();
    if notes.is_empty() {
        return Ok(notes);
    }
    Ok(format!("{notes}To guard these too, run this test with {VARIABLE}=update.\n"))
}

fn update(path: &Path, accepted: &[&str]) -> Result<String, Failure> {
    let review = Review::of_any(&Registry::linked()?, path)?;
    refuse(&review.breaks_except(accepted)?, accepted, path)?;
    review.write()?;
    let given_up = review.breaks_except(&[])?;
    let given_up = given_up.iter().map(|found| format!("accepted: {}\n", found.headline()));
    Ok(format!("{}{} is up to date.\n", given_up.collect::<String>(), path.display()))
}

fn refuse(breaks: &[Break], accepted: &[&str], path: &Path) -> Result<(), Failure> {
    let count = match breaks.len() {
        0 => return Ok(()),
        1 => "1 change".to_owned(),
        many => format!("{many} changes"),
    };
    let paragraphs: Vec<_> = breaks.iter().map(Break::to_paragraph).collect();
    let holders = breaks.iter().flat_map(|found| &found.holders).map(|holder| holder.name.as_str());
    let names = Vec::from_iter(holders.chain(accepted.iter().copied()).collect::<BTreeSet<_>>());
    Err(Failure(format!(
        "{}: {count} would break saved scenes\n\n{}\n\
         If no saved scene needs a fix, run this test with {VARIABLE}=accept:{}",
        path.display(),
        paragraphs.join("\n"),
        names.join(","),
    )))
}
