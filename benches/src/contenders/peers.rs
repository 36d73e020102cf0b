//! The static peers, each under its own derives, for any data.

pub const JSON_LABEL: &str = "Static serde_json, compact";
pub const POSTCARD_LABEL: &str = "Static postcard";

/// A contender for each library. It saves the `$data` that `$borrow` finds in a `$live`, and loads one through `$make`.
macro_rules! peers {
    ($live:ty, $data:ty, $borrow:expr, $make:expr) => {{
        use rkyv::rancor::Error;
        use wincode::config::Configuration;
        use $crate::contenders::peers::{JSON_LABEL, POSTCARD_LABEL};
        use $crate::contenders::{Contender, Format};

        const DATA: fn(&$live) -> &$data = $borrow;
        const LIVE: fn($data) -> $live = $make;
        vec![
            Contender::text::<$live>(
                Format::Text.baseline(),
                JSON_LABEL,
                |live| serde_json::to_string(DATA(live)).unwrap(),
                |text| LIVE(serde_json::from_str(text).unwrap()),
            ),
            Contender::text::<$live>(
                "sonic",
                "Static sonic-rs, compact",
                |live| sonic_rs::to_string(DATA(live)).unwrap(),
                |text| LIVE(sonic_rs::from_str(text).unwrap()),
            ),
            Contender::binary::<$live>(
                Format::Binary.baseline(),
                POSTCARD_LABEL,
                |live| postcard::to_stdvec(DATA(live)).unwrap(),
                |bytes| LIVE(postcard::from_bytes(bytes).unwrap()),
            ),
            Contender::binary::<$live>(
                "bitcode",
                "Static bitcode",
                |live| bitcode::encode(DATA(live)),
                |bytes| LIVE(bitcode::decode(bytes).unwrap()),
            ),
            // This validates, and gives owned values as the others do. The allocator aligns the bytes.
            Contender::binary::<$live>(
                "rkyv",
                "Static rkyv, validated",
                |live| rkyv::api::high::to_bytes_in::<_, Error>(DATA(live), Vec::new()).unwrap(),
                |bytes| LIVE(rkyv::from_bytes::<$data, Error>(bytes).unwrap()),
            ),
            // By default it refuses a list of more than 4 MiB.
            Contender::binary::<$live>(
                "wincode",
                "Static wincode",
                |live| {
                    let config = Configuration::default().disable_preallocation_size_limit();
                    wincode::config::serialize(DATA(live), config).unwrap()
                },
                |bytes| {
                    let config = Configuration::default().disable_preallocation_size_limit();
                    LIVE(wincode::config::deserialize(bytes, config).unwrap())
                },
            ),
        ]
    }};
}

/// Gives each of these types the derives of all the peers.
macro_rules! for_peers {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, bitcode::Encode, bitcode::Decode)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize, wincode::SchemaWrite, wincode::SchemaRead)]
        $item
    )*};
}

pub(crate) use {for_peers, peers};
