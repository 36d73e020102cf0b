//! `mv`: moves a scene or a model, and mends the links to it and in it.
//!
//! All is worked out before anything is written. Then the new file comes first and the old one goes last,
//! so every scene loads at each step.

mod links;
mod model;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use foldhash::HashSet;

use super::console::Console;
use super::input::Input;
use super::walk;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::sources::real;
use crate::format::LoadOptions;
use crate::io::{save_bytes, update_file};
use links::Move;

#[derive(Args)]
#[command(after_help = "\
It searches the working directory, its git repository and the asset root for the
scenes that link to the file. If one of them cannot be mended, nothing changes.

Examples:
  four-scene mv lamp.scene.json props/lamp.scene.json
  four-scene mv --asset-root assets assets/tree.glb assets/models")]
pub(super) struct Mv {
    /// The scene or the model to move
    old: PathBuf,
    /// Its new path, which must be free, or a folder to put it in
    new: PathBuf,
}

/// A file that gets another path.
struct Transfer {
    from: PathBuf,
    to: PathBuf,
    /// If that changes too.
    content: Option<Vec<u8>>,
    /// Whether another model still needs it where it is.
    stays: bool,
}

impl Mv {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let (old, new) = (&self.old, &self.destination()?);
        let (input, moving) = (Input::read(old, options.limits)?, Move::new(old, new, options));
        let endings = [&walk::ENDINGS[..], &[".fscene", ".fsceneb", ".gltf", ".glb"]].concat();
        let roots = [Path::new(".")].into_iter().chain(options.asset_root.as_deref());
        let mut others =
            Vec::from_iter(roots.flat_map(|root| walk::below(root, &endings, console)));
        others.extend(walk::elsewhere_in_repository(&endings));
        let mut seen = HashSet::from_iter([real(old)]);
        others.retain(|path| seen.insert(real(path)));
        let (models, scenes): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| model::has_name_of_one(path));

        let mut transfers = Vec::new();
        let content = match model::is_one(&input, options) {
            true => model::moved(&input, new, &models, options, &mut transfers)?,
            false => moving.mended(&input, new, console)?,
        };
        transfers.push(Transfer { from: old.clone(), to: new.clone(), content, stays: false });
        transfers.iter().try_for_each(|it| check_free(&it.to))?;
        let mut mended = Vec::new();
        for path in &scenes {
            let path = path.strip_prefix(".").unwrap_or(path);
            let input = Input::read(path, options.limits)?;
            mended.extend(moving.mended(&input, path, console)?.map(|bytes| (input, bytes)));
        }

        transfers.iter().try_for_each(Transfer::arrive)?;
        for (input, bytes) in &mended {
            update_file(&input.name, &input.bytes, bytes)?;
            console.line(format_args!("{}: mended", input.name.display()));
        }
        for Transfer { from, to, stays, .. } in &transfers {
            if !stays {
                fs::remove_file(from)
                    .map_err(|error| Error::io("remove the file", error).in_file(from))?;
            }
            let verb = if *stays { "copied" } else { "moved" };
            console.line(format_args!("{}: {verb} to {}", from.display(), to.display()));
        }
        Ok(())
    }

    fn destination(&self) -> Result<PathBuf> {
        let found = fs::symlink_metadata(&self.old);
        let found = found.map_err(|error| Error::io("read the file", error).in_file(&self.old))?;
        let name = self.old.file_name().filter(|_| found.is_file());
        let name = name.ok_or_else(|| refusal(&self.old, "only a regular file can be moved"))?;
        let is_folder =
            self.new.is_dir() || self.new.to_string_lossy().ends_with(std::path::is_separator);
        let new = if is_folder { self.new.join(name) } else { self.new.clone() };
        match [&self.old, &new].map(|path| path.extension().map(OsStr::to_ascii_lowercase)) {
            [Some(_), None] => {
                Err(refusal(&new, "this is no folder; to make it one, end it with /"))
            }
            [Some(old), Some(other)] if old != other => {
                Err(refusal(&new, "this name is for another format; `convert` changes that"))
            }
            _ => check_free(&new).map(|()| new),
        }
    }
}

impl Transfer {
    fn arrive(&self) -> Result<()> {
        // A copy keeps the permissions.
        let copied = fs::create_dir_all(self.to.parent().unwrap_or(Path::new("")))
            .and_then(|()| fs::copy(&self.from, &self.to));
        copied.map_err(|error| Error::io("write the file", error).in_file(&self.to))?;
        self.content.as_ref().map_or(Ok(()), |content| save_bytes(&self.to, content))
    }
}

fn check_free(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(refusal(path, "this file exists already")),
        Err(_) => Ok(()),
    }
}

fn refusal(path: &Path, reason: &str) -> Error {
    Error::new(DiagnosticKind::InvalidArgument, format!("{reason}; nothing is moved")).in_file(path)
}
