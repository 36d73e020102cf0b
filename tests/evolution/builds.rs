//! A build of a game: the types that it knows.

use four_scene::{Document, Error, LoadOptions, Registry, SaveOptions, Scene, SceneComponent};

use crate::support::*;

pub struct Build(pub Registry);

impl Build {
    pub fn bare() -> Self {
        Self(Registry::new())
    }

    pub fn with<T: SceneComponent>() -> Self {
        Self::bare().and::<T>()
    }

    pub fn and<T: SceneComponent>(mut self) -> Self {
        self.0.register::<T>().unwrap();
        self
    }

    pub fn load_options(&self) -> LoadOptions {
        LoadOptions::new().registry(self.0.clone())
    }

    pub fn save_options(&self) -> SaveOptions {
        SaveOptions::new().registry(self.0.clone())
    }

    pub fn load(&self, file: &[u8]) -> Result<Scene, Error> {
        Scene::from_bytes_with(file, &self.load_options())
    }

    /// The scene as text and as binary.
    pub fn save(&self, scene: &Scene) -> [Vec<u8>; 2] {
        let options = self.save_options();
        [
            scene.to_json_with(&options).unwrap().0.into_bytes(),
            scene.to_bytes_with(&options).unwrap().0,
        ]
    }

    /// Loads each of the files.
    #[track_caller]
    pub fn load_all(&self, files: [Vec<u8>; 2]) -> [Scene; 2] {
        files.map(|file| self.load(&file).unwrap())
    }

    /// The minified components of the scene's one node, and what saving warns of. Both formats must
    /// agree.
    #[track_caller]
    pub fn saved(&self, scene: &Scene) -> (String, Vec<String>) {
        let (text, report) = scene.to_json_with(&self.save_options()).unwrap();
        let (bytes, binary_report) = scene.to_bytes_with(&self.save_options()).unwrap();
        assert_eq!(Document::from_bytes(&bytes).unwrap().to_json().unwrap(), text);
        assert_eq!(report.warnings(), binary_report.warnings());
        let fields =
            report.warnings().iter().map(|warning| warning.field().unwrap_or_default().to_owned());
        (components_in(&text), fields.collect())
    }
}

/// A scene that holds only `component`, as text and as binary, from a build that has its type.
pub fn saved_by<T: SceneComponent>(component: T) -> [Vec<u8>; 2] {
    let build = Build::with::<T>();
    let mut scene = build.load(file_with("").as_bytes()).unwrap();
    scene.insert(node(), component).unwrap();
    build.save(&scene)
}

/// A text, and what converting it to binary gives.
pub fn both_formats(text: &str) -> [Vec<u8>; 2] {
    [text.into(), Document::from_json(text).unwrap().to_bytes().unwrap()]
}

/// A file whose one node has these components, in both formats.
pub fn files_with(components: &str) -> [Vec<u8>; 2] {
    both_formats(&file_with(components))
}
