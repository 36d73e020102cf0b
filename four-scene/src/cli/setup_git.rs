//! `setup-git`: makes git merge and show a repository's scenes with this command.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::Args;

use super::console::Console;
use super::git;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::sources::{real, source_between};
use crate::format::LoadOptions;
use crate::io::save_bytes;

const ATTRIBUTES: [&str; 2] =
    ["*.scene.json merge=scene diff=scene", "*.scene.bin merge=scene diff=scene-binary -text"];

#[derive(Args)]
#[command(after_help = "\
It adds two lines to .gitattributes, which you commit, and sets up this clone. Run
it once in each clone. One that lacks the command gets git's own merge.

Examples:
  four-scene setup-git
  four-scene setup-git --asset-root assets")]
pub(super) struct SetupGit {}

impl SetupGit {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let top = PathBuf::from(git::ask(&["rev-parse", "--show-toplevel"])?);
        let mut changed = 0;
        for (key, value) in settings(&quoted(&program()?), &root_flag(options, &top)?) {
            if git::ask(&["config", "--local", "--get", key]).ok() != value {
                match &value {
                    Some(value) => git::ask(&["config", "--local", "--replace-all", key, value]),
                    None => git::ask(&["config", "--local", "--unset-all", key]),
                }?;
                changed += 1;
            }
        }
        console.line(if changed > 0 { "this clone: set up" } else { "this clone: set up already" });
        match add_attributes(&top.join(".gitattributes"))? {
            true => console.line(".gitattributes: changed; commit it"),
            false => console.line(".gitattributes: set up already"),
        }
        Ok(())
    }
}

/// Git runs these in a shell, from the top of the repository. `None` removes a setting.
fn settings(program: &str, root_flag: &str) -> [(&'static str, Option<String>); 9] {
    let driver = |flags: &str| {
        // Git expands the percent signs in a driver.
        let [program, root_flag] = [program, root_flag].map(|text| text.replace('%', "%%"));
        format!(
            "if command -v {program} >/dev/null 2>&1; \
             then {program} merge{root_flag} {flags} --marker-size=%L --name=%P -- %O %A %B; \
             else git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1; fi"
        )
    };
    let as_text = format!(r#"f() {{ {program} convert -- "$1" - 2>/dev/null || cat "$1"; }}; f"#);
    let listing = format!(r#"{program} diff --git "$MERGED" "$LOCAL" 0 0 "$REMOTE" 0 0"#);
    let heading = r#"^      ("(id|name)": .*)"#;
    [
        ("merge.scene.name", Some("four-scene".to_owned())),
        ("merge.scene.driver", Some(driver("--our-label=%X --their-label=%Y"))),
        ("merge.scene.recursive", Some("scene-ancestors".to_owned())),
        ("merge.scene-ancestors.driver", Some(driver("--ancestors"))),
        // With a command here, `git diff` would give nothing that `git apply` takes.
        ("diff.scene.command", None),
        ("diff.scene.xfuncname", Some(heading.to_owned())),
        ("diff.scene-binary.xfuncname", Some(heading.to_owned())),
        ("diff.scene-binary.textconv", Some(as_text)),
        ("difftool.scene.cmd", Some(listing)),
    ]
}

/// This command by its name if it was found on the search path, and otherwise by its own path.
fn program() -> Result<String> {
    let called = PathBuf::from(env::args_os().next().unwrap_or_default());
    let program = match called.components().count() {
        1 => called,
        _ => env::current_exe().map_err(|error| Error::io("find this program", error))?,
    };
    let unusable =
        || Error::new(DiagnosticKind::InvalidArgument, "this program's path is not Unicode");
    Ok(program.to_str().ok_or_else(unusable)?.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn root_flag(options: &LoadOptions, top: &Path) -> Result<String> {
    let Some(root) = &options.asset_root else { return Ok(String::new()) };
    let way = source_between(&real(top), &real(root)).map_err(|reason| {
        let message = format!("no path leads from the repository to the asset root: {reason}");
        Error::new(DiagnosticKind::InvalidArgument, message)
    })?;
    Ok(format!(" --asset-root={}", quoted(&format!("./{way}"))))
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Says whether any line was missing.
fn add_attributes(path: &Path) -> Result<bool> {
    let mut content = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| Error::io("read the file", error).in_file(path))?,
    };
    let text = String::from_utf8_lossy(&content).into_owned();
    let has = |wanted: &str| text.lines().any(|line| line.split_whitespace().eq(wanted.split(' ')));
    let missing = Vec::from_iter(ATTRIBUTES.into_iter().filter(|line| !has(line)));
    if !missing.is_empty() {
        let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { ending };
        content.extend([start, &missing.join(ending), ending].concat().bytes());
        save_bytes(path, &content)?;
    }
    Ok(!missing.is_empty())
}
