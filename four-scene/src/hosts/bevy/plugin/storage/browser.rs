//! Save games in a browser's local storage, which holds text.

use std::io::{self, ErrorKind};
use std::sync::mpsc::Sender;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy_tasks::{BoxedFuture, IoTaskPool, TaskPool};

use super::FourScenePlugin;
use super::jobs::Outcome;
use super::saves::Heading;
use crate::base::error::{Error, Result};
use crate::world::Capture;
use crate::{LoadOptions, SaveReport, Scene, load_meta_from};

pub(super) struct Storage {
    /// What this game's keys start with. All the pages of a site share one storage.
    prefix: String,
}

fn refused(action: &str) -> impl Fn(web_sys::wasm_bindgen::JsValue) -> Error {
    move |reason| Error::io(action, io::Error::other(format!("{reason:?}")))
}

fn local() -> Result<web_sys::Storage> {
    let action = "open the browser's storage";
    let storage =
        web_sys::window().map(|it| it.local_storage()).transpose().map_err(refused(action))?;
    storage.flatten().ok_or_else(|| Error::io(action, ErrorKind::Unsupported.into()))
}

impl Storage {
    pub fn of(plugin: &FourScenePlugin) -> Result<Self> {
        let page = || web_sys::window()?.location().pathname().ok();
        Ok(Self {
            prefix: format!("{}/saves/", plugin.game.clone().or_else(page).unwrap_or_default()),
        })
    }

    fn key(&self, slot: &str) -> String {
        format!("{}{slot}", self.prefix)
    }

    pub fn write(&self, slot: &str, capture: &Capture) -> Result<SaveReport> {
        let mut bytes = Vec::new();
        let report = capture.write_to(&mut bytes)?;
        local()?
            .set_item(&self.key(slot), &STANDARD.encode(bytes))
            .map_err(refused("store the save"))?;
        Ok(report)
    }

    fn bytes(&self, slot: &str) -> Result<Vec<u8>> {
        let (action, key) = ("read the save", self.key(slot));
        let text = local()?.get_item(&key).map_err(refused(action))?;
        let text = text.ok_or_else(|| Error::io(action, ErrorKind::NotFound.into()));
        text.and_then(|text| STANDARD.decode(text).map_err(Error::damaged))
            .map_err(|it| it.in_file(key.as_ref()))
    }

    pub fn read(&self, slot: &str, options: &LoadOptions) -> Result<Scene> {
        Scene::from_bytes_with(&self.bytes(slot)?, options)
            .map_err(|it| it.in_file(self.key(slot).as_ref()))
    }

    pub fn heading(&self, slot: &str, options: &LoadOptions) -> Result<Option<Heading>> {
        load_meta_from(&*self.bytes(slot)?, options)
            .map_err(|it| it.in_file(self.key(slot).as_ref()))
    }

    pub fn delete(&self, slot: &str) -> Result<()> {
        local()?.remove_item(&self.key(slot)).map_err(refused("delete the save"))
    }

    pub fn slots(&self) -> Result<Vec<String>> {
        let storage = local()?;
        let count = storage.length().map_err(refused("list the saves"))?;
        let keys = (0..count).filter_map(|index| storage.key(index).ok().flatten());
        Ok(keys.filter_map(|key| Some(key.strip_prefix(&self.prefix)?.to_owned())).collect())
    }
}

/// A browser cannot wait.
pub(super) fn wait_for(_: impl Future<Output = io::Result<Vec<u8>>>) -> io::Result<Vec<u8>> {
    let message = "no `SceneAsset` has it, and a browser cannot wait for a file; load one first";
    Err(io::Error::new(ErrorKind::NotFound, message))
}

/// Runs each job once the one before it has ended. A browser has only one thread.
#[derive(Default)]
pub(super) struct Worker(Option<bevy_tasks::Task<()>>);

impl Worker {
    pub fn start(&mut self, job: BoxedFuture<'static, Outcome>, outcomes: Sender<Outcome>) {
        let previous = self.0.take();
        self.0 = Some(IoTaskPool::get_or_init(TaskPool::new).spawn(async move {
            if let Some(previous) = previous {
                previous.await;
            }
            _ = outcomes.send(job.await);
        }));
    }
}
