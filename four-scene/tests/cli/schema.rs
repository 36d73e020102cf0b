use four_scene::Registry;

use crate::Folder;

#[test]
fn the_schema_is_printed_or_saved() {
    let (folder, schema) = (Folder::with(&[]), Registry::linked().unwrap().json_schema());
    let note = "note: this command has only four-scene's own types. \
        Your project's own tool describes yours too; see --help\n";
    folder.run("schema").gives(0, &schema, note);
    folder.run("schema scene.schema.json").gives(0, "", note);
    assert_eq!(folder.text("scene.schema.json"), schema);
}
