//! A project's files, in a scratch folder.

use std::fs;
use std::path::PathBuf;

use four_scene::Scene;

use crate::common::nodes;

pub struct Disk(tempfile::TempDir);

impl Disk {
    /// Each file is given by its name and its nodes.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, list)| disk.write(name, list));
        disk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, list: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, nodes(list)).unwrap();
    }

    #[track_caller]
    pub fn load(&self, name: &str) -> Scene {
        Scene::load(self.path(name)).unwrap()
    }
}
