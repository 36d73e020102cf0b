//! A garden that a page keeps in `localStorage`. `docs/browser.md` says how to run it.
//!
//! Text crosses to JavaScript in one shared buffer, so that this needs no tool but cargo. With
//! wasm-bindgen, these functions would take and return strings.

use std::cell::RefCell;

use four_scene::serde_json::json;
use four_scene::{NodeId, Result, Scene, SceneComponent};

#[derive(SceneComponent)]
struct Flower {
    hue: u32,
}

thread_local! {
    static GARDEN: RefCell<Scene> = RefCell::new(Scene::new());
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The page calls this first, and once.
#[unsafe(no_mangle)]
pub extern "C" fn start(randomness: u64) {
    #[cfg(target_family = "wasm")]
    {
        unsafe extern "C" {
            fn __wasm_call_ctors();
        }
        // This registers the components. Without it the linker would do so in every call.
        // SAFETY: the linker defines the function, and no constructor has run yet.
        unsafe { __wasm_call_ctors() };
    }
    NodeId::add_randomness(randomness);
}

/// Loads the scene that is in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> bool {
    reply(|garden| {
        *garden = Scene::from_bytes(&BUFFER.take())?;
        Ok(String::new())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn save() -> bool {
    reply(|garden| garden.to_json())
}

#[unsafe(no_mangle)]
pub extern "C" fn plant(x: f32, y: f32, hue: u32) -> bool {
    reply(|garden| {
        let flower = garden.spawn("flower");
        garden.transform_mut(flower).unwrap().position = [x, y, 0.0];
        garden.insert(flower, Flower { hue })?;
        Ok(flower.to_string())
    })
}

/// Replies with `[x, y, hue]` for each.
#[unsafe(no_mangle)]
pub extern "C" fn flowers() -> bool {
    reply(|garden| {
        let flowers = garden.query::<Flower>().map(|(node, flower)| {
            let [x, y, _] = garden.transform(node).unwrap().position;
            json!([x, y, flower.hue])
        });
        Ok(json!(Vec::from_iter(flowers)).to_string())
    })
}

/// Leaves the result or the error in the buffer, and says whether it went well.
fn reply(action: impl FnOnce(&mut Scene) -> Result<String>) -> bool {
    let result = GARDEN.with_borrow_mut(action);
    let is_ok = result.is_ok();
    BUFFER.set(result.unwrap_or_else(|error| error.to_string()).into_bytes());
    is_ok
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Gives the buffer this length, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}
