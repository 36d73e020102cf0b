//! Other tools' formats. A container's total length is made to match, or few inputs would get past it.

#![no_main]

const LENGTH_AT: std::ops::Range<usize> = 8..12;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    let length = (file.len() as u32).to_le_bytes();
    if (file.starts_with(b"glTF") || file.starts_with(b"FSCB"))
        && let Some(stated) = file.get_mut(LENGTH_AT)
    {
        stated.copy_from_slice(&length);
    }
    four_scene_fuzz::check(&file);
});
