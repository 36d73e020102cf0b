//! What programs rely on without calling it: the traits of public types, and how setters combine.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use four_scene::*;

/// Fails to compile unless each type has the traits.
macro_rules! all_are {
    ([$($bounds:tt)+] for $($ty:ty),+ $(,)?) => {
        const _: () = {
            const fn is<T: $($bounds)+>() {}
            $(is::<$ty>();)+
        };
    };
}

all_are!([Send + Sync + Debug + 'static] for
    Scene, Error, Reloader, ReloadReport, SaveReport, SubtreeReader, PreparedSubtree, ComponentInfo,
);
all_are!([Send + Sync + Debug + Clone + 'static] for
    Merge, ValueShape, ValueKind, FieldShape, VariantShape, Skin, Clip, Channel, ClipReport,
    Diagnostic, AssetRef<u8>,
);
all_are!([Send + Sync + Debug + Clone + Default + 'static] for
    Document, Patch, LoadOptions, SaveOptions, Limits, Registry, Context, AssetCatalog, Transform,
);
all_are!([Send + Sync + Debug + Clone + Eq + Hash] for
    DiagnosticKind, Format, Compression, UnknownComponents, OverridePart, Property, Interpolation,
    Override,
);
all_are!([Send + Sync + Debug + Clone + Ord + Hash + Display] for NodeId, RigId, AssetKey);
#[cfg(feature = "watch")]
all_are!([Send + Sync + Debug] for Watcher);
all_are!([std::error::Error] for Error);

#[test]
fn an_asset_key_converts_to_and_from_text() {
    let key: AssetKey = "rock.png".into();
    assert_eq!(key, AssetKey::from("rock.png".to_owned()));
    assert_eq!((format!("{key:>9}").as_str(), key.as_ref()), (" rock.png", "rock.png"));
}

#[test]
fn warnings_can_be_taken_once() {
    let text = r#"{"format": "four-scene", "version": 1, "globals": {"api-unknown": 1}}"#;
    let mut scene = Scene::from_json(text).unwrap();
    assert_eq!(scene.take_warnings()[0].kind(), DiagnosticKind::UnknownComponent);
    assert_eq!(scene.warnings(), []);
}

#[test]
fn there_is_no_save_version_zero() {
    let error = Registry::new().set_save_version(0, |_, _| Ok(())).map(drop).unwrap_err();
    assert_eq!(error.to_string(), "save versions start at 1");
}

#[test]
fn load_options_add_to_the_context_of_a_scene() {
    #[derive(SceneValue)]
    struct Seen(Option<u8>, Option<char>);

    impl Via<()> for Seen {
        fn save(_: &(), context: &Context) -> Result<Self, BoxError> {
            Ok(Self(context.get().copied(), context.get().copied()))
        }

        fn load(self, _: &Context) -> Result<(), BoxError> {
            Ok(())
        }
    }

    #[derive(SceneComponent)]
    struct ContextProbe(#[scene(via = Seen)] ());

    let mut scene = Scene::new();
    scene.set_global(ContextProbe(()));
    let seen = |scene: &Scene| scene.component_json(None, "context-probe").unwrap().unwrap();
    scene.set_context(Context::new().with(1u8).with('a'));
    scene.set_load_options(LoadOptions::new().context(Context::new().with('b')));
    assert_eq!(seen(&scene), serde_json::json!([1, "b"]));
    scene.set_context(Context::new().with('c'));
    assert_eq!(seen(&scene), serde_json::json!([null, "c"]));
}
