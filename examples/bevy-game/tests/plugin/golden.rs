//! What a release has written has to open whole in every later one. Add files, and change none.

use crate::relationships::{OnShelf, items};
use crate::support::*;
use crate::whole_level::name_the_cube;

const TEXT: &str = include_str!("../golden/0.2.0.scene.json");
const BINARY: &[u8] = include_bytes!("../golden/0.2.0.scene.bin");

#[test]
fn a_save_of_reflected_components_opens_and_is_written_as_it_was() {
    for content in [TEXT.as_bytes(), BINARY] {
        let mut game = Game::with(name_the_cube);
        game.write_a(json!({"guard": {"health": 10}}));
        game.load(content);
        assert_eq!(game.text(), TEXT);
        assert_eq!(items::<OnShelf>(&mut game), ["bow", "cup", "axe"]);
        assert_eq!(
            (game.the::<Guard>("a").health, game.the::<PointLight>("bulb").intensity),
            (3, 7.0)
        );
    }
}
