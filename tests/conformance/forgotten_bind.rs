//! A game that has forgotten `bind!`, on a host that cannot list its types.

#[allow(dead_code, reason = "the suite uses the rest")]
#[path = "bare/host.rs"]
mod host;

use four_scene::world::{self, Selection};
use four_scene::{SaveOptions, SceneComponent};
use host::Bare;

#[derive(SceneComponent)]
struct Health;

#[derive(SceneComponent)]
struct Cache;

four_scene::transient!(Cache);

#[test]
fn a_save_is_refused_since_any_entity_may_have_the_type() {
    let mut bare = Bare::default();
    let error = world::capture(&mut bare).unwrap_err();
    assert_eq!(error.diagnostics().len(), 1, "{error}");
    assert!(error.to_string().contains("Health`, since its crate has no `bind!`"), "{error}");

    let options = SaveOptions::new().skip_unregistered(true);
    let scene = world::to_scene_with(&mut bare, Selection::all(), &options).unwrap();
    assert_eq!(scene.warnings().len(), 1);
}
