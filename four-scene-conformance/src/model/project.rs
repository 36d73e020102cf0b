//! All that a game has beside its host: files, the build's version, and which id each name stands for.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Error, ErrorKind};
use std::sync::{Arc, Mutex};

use four_scene::{Diagnostic, Document, LoadOptions, NodeId, Registry, SaveOptions, Scene};
use serde_json::json;

use crate::model::faults::{Culprit, strike};
use crate::model::reference::{Id, Kind, Unit};
use crate::model::typed::TypedCalls;
use crate::model::{files, migrations};
use crate::samples::{ARMOUR, LIGHT, SWIM, WALK, WIRE};

pub type Result<T = ()> = std::result::Result<T, four_scene::BoxError>;

pub struct Project {
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    pub save_version: u32,
    /// What an undo returns to.
    pub mark: Option<Document>,
    /// Whether the scene has been recording since the mark, with no fault in between.
    pub is_recorded: bool,
    pub typed: &'static dyn TypedCalls,
    /// The ids that the library has minted, by the model's names for them.
    minted: BTreeMap<Id, NodeId>,
    seeds_used: u64,
    /// Every warning since the last check.
    pub warnings: RefCell<Vec<Diagnostic>>,
}

/// What a step that fails has to put back, since that is no part of the host.
pub struct Backup(BTreeMap<String, Vec<u8>>, u32);

impl Project {
    pub fn new(typed: &'static dyn TypedCalls) -> Self {
        let files = files::all().map(|(source, nodes)| {
            let text = json!({"format": "four-scene", "version": 1, "nodes": nodes}).to_string();
            (source.to_owned(), with_namespace(text).into_bytes())
        });
        Self {
            files: Arc::new(Mutex::new(files.into())),
            save_version: 1,
            mark: None,
            is_recorded: false,
            typed,
            minted: BTreeMap::new(),
            seeds_used: 0,
            warnings: RefCell::default(),
        }
    }

    pub fn backup(&self) -> Backup {
        Backup(self.files.lock().unwrap().clone(), self.save_version)
    }

    pub fn restore(&mut self, backup: Backup) {
        Backup(*self.files.lock().unwrap(), self.save_version) = backup;
    }

    fn registry(&self) -> Registry {
        let mut registry = Registry::linked().unwrap();
        registry.set_save_version(self.save_version, migrations::migrate).unwrap();
        registry
    }

    pub fn load_options(&self) -> LoadOptions {
        let files = self.files.clone();
        LoadOptions::new().registry(self.registry()).resolver(move |source: &str| {
            strike(Culprit::Resolver).map_err(Error::other)?;
            files.lock().unwrap().get(source).cloned().ok_or(ErrorKind::NotFound.into())
        })
    }

    pub fn save_options(&self) -> SaveOptions {
        SaveOptions::new().registry(self.registry())
    }

    pub fn note(&self, warnings: &[Diagnostic]) {
        self.warnings.borrow_mut().extend_from_slice(warnings);
    }

    pub fn load(&self, bytes: &[u8]) -> Result<Scene> {
        let mut scene = Scene::from_bytes_with(bytes, &self.load_options())?;
        self.note(&scene.take_warnings());
        Ok(scene)
    }

    pub fn save(&self, scene: &Scene, is_binary: bool) -> Result<Vec<u8>> {
        self.save_with(scene, is_binary, &self.save_options())
    }

    pub fn save_with(
        &self,
        scene: &Scene,
        is_binary: bool,
        options: &SaveOptions,
    ) -> Result<Vec<u8>> {
        let (bytes, report) = match is_binary {
            true => scene.to_bytes_with(options)?,
            false => scene.to_json_with(options).map(|(text, report)| (text.into(), report))?,
        };
        self.note(report.warnings());
        Ok(bytes)
    }

    pub fn document(&self, scene: &Scene) -> Result<Document> {
        let (document, report) = scene.to_document_with(&self.save_options())?;
        self.note(report.warnings());
        Ok(document)
    }

    pub fn open(&self, source: &str) -> Result<Scene> {
        let bytes = self.files.lock().unwrap()[source].clone();
        self.load(&bytes)
    }

    /// Edits a file as a designer would, which also upgrades it.
    pub fn rewrite(
        &self,
        source: &str,
        is_binary: bool,
        edit: impl FnOnce(&mut Scene) -> Result,
    ) -> Result {
        let mut scene = self.open(source)?;
        edit(&mut scene)?;
        let bytes = self.save(&scene, is_binary)?;
        self.files.lock().unwrap().insert(source.into(), bytes);
        Ok(())
    }

    /// Makes a scene mint the same ids on every run, and none that was minted before.
    pub fn seed(&mut self, scene: &mut Scene) {
        self.seeds_used += 1;
        scene.seed_ids(self.seeds_used);
    }

    pub fn bind(&mut self, name: &str, id: NodeId) {
        self.minted.insert(name.into(), id);
    }

    /// How the host's files spell one of the model's ids.
    pub fn spelling(&self, id: &str) -> String {
        let spell = |name: &str| self.minted.get(name).map_or(name.into(), NodeId::to_string);
        id.split('/').map(spell).collect::<Vec<_>>().join("/")
    }

    pub fn id(&self, id: &str) -> NodeId {
        self.spelling(id).parse().unwrap()
    }
}

/// The files leave out the namespace of each component's name.
fn with_namespace(text: String) -> String {
    Kind::ALL.map(component_name).into_iter().fold(text, |text, name| {
        let (_, short) = name.split_once(':').unwrap();
        text.replace(&format!("\"{short}"), &format!("\"{name}"))
    })
}

pub fn component_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Light => LIGHT,
        Kind::Wire => WIRE,
        Kind::Armour => ARMOUR,
        Kind::Walk => WALK,
        Kind::Swim => SWIM,
    }
}

/// The saved name of a node key or a field.
pub fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Name => "name",
        Unit::Position => "position",
        Unit::Hue => "hue",
        Unit::Watts => "watts",
        Unit::Target => "to",
        Unit::Rating => "rating",
        Unit::WalkSpeed | Unit::SwimSpeed => "speed",
    }
}
