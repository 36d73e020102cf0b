//! A scratch folder to run a command in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::SystemTime;

/// A scene on one line, with these nodes.
pub fn scene(nodes: &str) -> String {
    format!(r#"{{"format":"four-scene","version":1,"nodes":[{nodes}]}}"#)
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Asserts that `action` does not write the file, not even with the content that it had.
    #[track_caller]
    pub fn assert_untouched(&self, name: &str, action: impl FnOnce()) {
        let (path, long_ago) = (self.path(name), SystemTime::UNIX_EPOCH);
        fs::File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
        action();
        assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), long_ago);
    }

    /// `arguments` are separated by spaces.
    pub fn command_of(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl From<Command> for Run {
    fn from(mut command: Command) -> Self {
        command.output().unwrap().into()
    }
}

impl Run {
    #[track_caller]
    pub fn gives(&self, code: i32, stdout: &str, stderr: &str) {
        assert_eq!((self.code, &*self.stdout, &*self.stderr), (Some(code), stdout, stderr));
    }
}
