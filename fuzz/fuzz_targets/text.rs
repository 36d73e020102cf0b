//! The text reader, and the importers behind it.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| four_scene_fuzz::check(file));
