//! The binary reader. Both checksums are made to match, or no input would get past them.

#![no_main]

const META_LENGTH_AT: usize = 11;

fn with_checksums(file: &[u8]) -> Option<Vec<u8>> {
    let meta_length = u32::from_le_bytes(*file.get(META_LENGTH_AT..)?.first_chunk()?);
    let (header, rest) = file.split_at_checked(META_LENGTH_AT + 4 + meta_length as usize)?;
    let body = rest.get(4..rest.len().checked_sub(4)?)?;
    Some([header, body].map(|part| [part, &crc32fast::hash(part).to_le_bytes()].concat()).concat())
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    four_scene_fuzz::check(with_checksums(file).as_deref().unwrap_or(file));
});
