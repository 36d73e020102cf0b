//! A second reader of the binary format, which follows `docs/binary-format.md` and shares no code with
//! the library. It only notes which parts of the format a file uses.

use std::collections::BTreeSet;

use four_scene::serde_json::{self, Value};

#[derive(Default)]
pub struct Uses {
    pub compressions: BTreeSet<u8>,
    pub node_flags: BTreeSet<u8>,
    /// Those of which there is a value, and not only a shape.
    pub shape_codes: BTreeSet<u8>,
    pub has_labels: bool,
}

struct Shape {
    code: u8,
    /// An array's length, or the index of a definition.
    number: usize,
    /// An enum has a group for each variant. Any other shape has one.
    parts: Vec<Vec<Shape>>,
}

struct Input<'b>(&'b [u8]);

impl Uses {
    /// Panics unless the page accounts for every byte. A compressed body is not looked into.
    pub fn add(&mut self, file: &[u8]) {
        let input = &mut Input(file);
        assert_eq!(input.take(8), b"\x89SCENE\r\n");
        assert!(matches!(input.take(2), [1 | 2, 0]));
        let (compression, meta_length) = (input.byte(), input.u32());
        input.take(meta_length as usize);
        let header = &file[..file.len() - input.0.len()];
        assert_eq!(input.u32(), crc32fast::hash(header));
        let body = input.take(input.0.len() - 4);
        assert_eq!(input.u32(), crc32fast::hash(body));
        self.compressions.insert(compression);
        if compression == 0 {
            self.body(&mut Input(body));
        }
    }

    fn body(&mut self, input: &mut Input<'_>) {
        let sections = input.members();
        let entries = |name: &str| {
            let section = sections.iter().filter(move |(key, _)| *key == name);
            Vec::from_iter(section.flat_map(|(_, section)| section.as_object().unwrap().values()))
        };
        for asset in entries("assets") {
            input.take(asset["bytes"].as_u64().unwrap_or(0) as usize);
        }
        for _ in [entries("skins"), entries("animations")].concat() {
            input.list(|input| input.list(|input| input.take(4)));
        }
        self.has_labels |= !input.list(Input::string).is_empty();
        input.list(|input| self.node(input));
        while !input.string().is_empty() {
            let (definitions, shape) = (input.list(Input::shape), input.shape());
            input.list(|input| {
                input.varint();
                self.value(&shape, &definitions, input);
            });
        }
        assert!(input.0.is_empty());
    }

    fn node(&mut self, input: &mut Input<'_>) {
        let (flags, _id, _distance) = (input.byte(), input.take(8), input.varint());
        for flag in (0..8).map(|bit| 1 << bit).filter(|flag| flags & flag != 0) {
            self.node_flags.insert(flag);
            match flag {
                0x01 => _ = input.string(),
                0x02 | 0x08 | 0x10 => _ = input.take(3 * 4),
                0x04 => _ = input.take(4 * 4),
                0x20 => _ = input.take(16 * 4),
                0x80 => _ = input.members(),
                _ => {}
            }
        }
    }

    fn value(&mut self, shape: &Shape, definitions: &[Shape], input: &mut Input<'_>) {
        self.shape_codes.insert(shape.code);
        let (mut group, mut times) = (0, 1);
        match shape.code {
            0x00 | 0x01 | 0x10 | 0x18 => _ = input.byte(),
            0x02 => _ = input.take(4),
            0x03 | 0x05 => _ = input.take(8),
            0x04 | 0x06 | 0x07 => _ = input.string(),
            0x11..=0x14 | 0x19..=0x1C => _ = input.varint(),
            0x20 => times = input.byte().into(),
            0x21 | 0x24 => times = input.count(),
            0x22 => times = shape.number,
            0x23 | 0x25 | 0x29 => {}
            0x26 | 0x27 => group = input.count(),
            0x28 => self.value(&definitions[shape.number], definitions, input),
            code => panic!("the page has no code {code:02X}"),
        }
        let parts = &shape.parts[group];
        if matches!(shape.code, 0x22 | 0x25) && times * parts.len() == 0 {
            assert_eq!(input.byte(), 0);
        }
        for part in (0..times).flat_map(|_| parts) {
            self.value(part, definitions, input);
        }
    }
}

impl<'b> Input<'b> {
    fn take(&mut self, length: usize) -> &'b [u8] {
        self.0.split_off(..length).unwrap()
    }

    fn byte(&mut self) -> u8 {
        self.take(1)[0]
    }

    fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.take(4).try_into().unwrap())
    }

    fn varint(&mut self) -> u128 {
        let byte = self.byte();
        u128::from(byte & 0x7F) | if byte < 0x80 { 0 } else { self.varint() << 7 }
    }

    fn count(&mut self) -> usize {
        self.varint().try_into().unwrap()
    }

    fn string(&mut self) -> &'b str {
        let length = self.count();
        str::from_utf8(self.take(length)).unwrap()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.count()).map(|_| item(self)).collect()
    }

    fn named<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.list(|input| (input.string(), item(input)).1)
    }

    fn members(&mut self) -> Vec<(&'b str, Value)> {
        self.list(|input| (input.string(), serde_json::from_str(input.string()).unwrap()))
    }

    fn shape(&mut self) -> Shape {
        let code = self.byte();
        let parts = match code {
            0x20..=0x22 => vec![vec![self.shape()]],
            0x23 => vec![self.list(Self::shape)],
            0x24 => vec![vec![self.shape(), self.shape()]],
            0x25 => vec![self.named(Self::shape)],
            0x26 => self.named(|input| Vec::from_iter((input.byte() == 1).then(|| input.shape()))),
            0x27 => {
                let _tag = self.string();
                self.named(|input| input.named(Self::shape))
            }
            0x29 => {
                let _version = self.varint();
                vec![vec![self.shape()]]
            }
            _ => vec![Vec::new()],
        };
        let number = if matches!(code, 0x22 | 0x28) { self.count() } else { 0 };
        Shape { code, number, parts }
    }
}
