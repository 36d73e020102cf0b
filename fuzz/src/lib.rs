//! What must hold for any input.

#[path = "../../tests/golden/types.rs"]
pub mod types;

use four_scene::{Document, Limits, LoadOptions, SaveOptions, Scene};

/// Loading does not panic. Whatever loads saves, and loads again from both formats to the same.
pub fn check(file: &[u8]) {
    let limits = Limits::new().max_expanded_size(1 << 20);
    // Every source is this one prefab, so that no input leads to the file system.
    let prefab = include_bytes!("../../tests/golden/files/v1-lamp.scene.json");
    let loading = LoadOptions::new()
        .limits(limits)
        .keep_invalid(true)
        .resolver(|_: &str| Ok(prefab.to_vec()));
    let saving = SaveOptions::new().limits(Limits::new());
    let reloading = loading.clone().limits(Limits::new());

    macro_rules! round_trip {
        ($ty:ty) => {
            match <$ty>::from_bytes_with(file, &loading) {
                Ok(loaded) => {
                    let (text, _) = loaded.to_json_with(&saving).unwrap();
                    let (bytes, _) = loaded.to_bytes_with(&saving).unwrap();
                    let again = <$ty>::from_json_with(&text, &reloading).unwrap();
                    assert_eq!(again.to_json().unwrap(), text);
                    // Binary has no comments.
                    let plain =
                        Document::from_json_with(&text, &reloading).unwrap().to_bytes().unwrap();
                    let plain =
                        Document::from_bytes_with(&plain, &reloading).unwrap().to_json().unwrap();
                    assert!(plain == text || text.contains("//") || text.contains("/*"));
                    let again = <$ty>::from_bytes_with(&bytes, &reloading).unwrap();
                    assert_eq!(again.to_json().unwrap(), plain);
                    let converted = Document::from_bytes_with(&bytes, &reloading).unwrap();
                    assert_eq!(converted.to_json().unwrap(), plain);
                }
                Err(error) => {
                    assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
                }
            }
        };
    }
    round_trip!(Document);
    round_trip!(Scene);
}
