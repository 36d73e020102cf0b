#[derive(four_scene::SceneValue)]
#[scene(untagged, deny_unknown_fields, content = "c", bound = "", rename_all_fields = "camelCase")]
enum Amount {
    Dice {
        #[scene(skip_serializing_if = "Option::is_none")]
        sides: Option<u8>,
    },
    #[scene(other)]
    Unknown,
}

fn main() {}
