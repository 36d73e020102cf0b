//! What many tests need.

use std::path::PathBuf;

use four_scene::serde_json::Value;
use four_scene::{BoxError, Diagnostic, Registry};
use tempfile::TempDir;

/// A registry with just these types.
macro_rules! registry {
    ($($ty:ty),*) => {{
        let mut registry = four_scene::Registry::new();
        $(registry.register::<$ty>().unwrap();)*
        registry
    }};
}

pub(crate) use registry;

/// A registry with one component, `It`, which these items declare.
macro_rules! build {
    ($($item:item)*) => {{
        $($item)*
        $crate::support::registry!(It)
    }};
}

pub(crate) use build;

pub fn unchanged(_: u32, _: &mut Value) -> Result<(), BoxError> {
    Ok(())
}

/// A lock file in a folder of its own.
pub struct Lock(TempDir);

impl Lock {
    pub fn missing() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The lock after each of these builds has updated it in turn.
    #[track_caller]
    pub fn of(builds: &[&Registry]) -> Self {
        let lock = Self::missing();
        for build in builds {
            build.update_lock(lock.path(), &[]).unwrap();
            assert_eq!(build.check_lock(lock.path()).unwrap(), [], "an updated lock is exact");
        }
        lock
    }

    pub fn with_text(text: &str) -> Self {
        let lock = Self::missing();
        std::fs::write(lock.path(), text).unwrap();
        lock
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("scene-schema.lock")
    }

    pub fn text(&self) -> String {
        std::fs::read_to_string(self.path()).unwrap()
    }

    /// Each as it prints, after the file's name.
    pub fn lines(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let file = format!("{}:", self.path().display());
        let line =
            |found: &Diagnostic| found.to_string().strip_prefix(&file).unwrap().trim().into();
        diagnostics.iter().map(line).collect()
    }

    pub fn errors(&self, build: &Registry) -> Vec<String> {
        let error = build.check_lock(self.path()).err();
        error.map(|error| self.lines(error.diagnostics())).unwrap_or_default()
    }
}

/// What the last of these builds breaks, after the others have each updated the lock.
#[track_caller]
pub fn breaks(builds: &[&Registry]) -> Vec<String> {
    let (last, earlier) = builds.split_last().unwrap();
    Lock::of(earlier).errors(last)
}

#[track_caller]
pub fn assert_safe(builds: &[&Registry]) {
    Lock::of(builds);
}

/// The fix that ends every message about the values of a type at version 1.
pub fn or_migrate(ty: &str) -> String {
    format!("or convert old values with `#[scene(version = 2, migrate = …)]` on `{ty}`")
}
