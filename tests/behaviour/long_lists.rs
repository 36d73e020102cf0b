//! A long list moves in blocks and prints a line at a time. A `VecDeque` and a `Document` do neither, and
//! so show what has to come out.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use four_scene::{Document, Scene, SceneComponent, SceneValue};

#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
enum Soil {
    Clay,
    Loam,
    Peat = 7,
}

macro_rules! lists {
    ($($field:ident: $ty:ty = $make:expr,)*) => {
        #[derive(SceneComponent, Debug, PartialEq)]
        #[scene(name = "runs")]
        struct Runs { $($field: Vec<$ty>,)* }

        #[derive(SceneComponent, Debug, PartialEq)]
        #[scene(name = "singles")]
        struct Singles { $($field: VecDeque<$ty>,)* }

        fn lists(length: usize, rng: &mut Rng) -> (Runs, Singles) {
            let runs = Runs { $($field: {
                let make: fn(&mut Rng) -> $ty = $make;
                (0..length).map(|_| make(rng)).collect()
            },)* };
            let singles = Singles { $($field: runs.$field.clone().into(),)* };
            (runs, singles)
        }
    };
}

/// Of any number of digits, and now and then the least or the greatest.
fn bits(rng: &mut Rng) -> i64 {
    [rng.i64(..) >> rng.u8(..64), i64::MAX >> (8 * rng.u8(..8)), i64::MIN >> (8 * rng.u8(..8))]
        [rng.usize(..9).saturating_sub(6)]
}

lists! {
    a: u8 = |rng| bits(rng) as _,
    b: i8 = |rng| bits(rng) as _,
    c: u16 = |rng| bits(rng) as _,
    d: i16 = |rng| bits(rng) as _,
    e: u32 = |rng| bits(rng) as _,
    f: i32 = |rng| bits(rng) as _,
    g: i64 = bits,
    h: i32 = |rng| rng.i32(-99_999_999..=99_999_999) >> rng.u8(..27),
    i: f32 = |rng| [rng.f32() * 1e3, -0.0, f32::INFINITY, 1e-30][rng.usize(..30).saturating_sub(26)],
    one_byte: u16 = |rng| rng.u16(..128),
    two_bytes: u32 = |rng| rng.u32(..1 << 14) >> rng.u8(..10),
    j: f64 = Rng::f64,
    k: bool = Rng::bool,
    l: Soil = |rng| [Soil::Clay, Soil::Loam, Soil::Peat][rng.usize(..3)],
    m: [f32; 3] = |rng| [rng.f32(), rng.f32(), -rng.f32()],
    n: [[i16; 2]; 2] = |rng| [[bits(rng) as _, 1], [-1, bits(rng) as _]],
}

fn scene_of(component: impl SceneComponent) -> Scene {
    let mut scene = Scene::new();
    scene.set_global(component);
    scene
}

/// What follows the column's name, without the checksum.
fn column<'b>(file: &'b [u8], name: &str) -> &'b [u8] {
    let start = file.windows(name.len()).position(|it| it == name.as_bytes()).unwrap();
    &file[start + name.len()..file.len() - 4]
}

#[test]
fn blocks_give_the_bytes_and_the_text_of_single_values() {
    let mut rng = Rng::with_seed(1);
    for length in [0, 1, 16, 17, 63, 64, 65, 127, 1024, 2049, 4097] {
        let (runs, singles) = lists(length, &mut rng);
        let (scene, singles) = (scene_of(runs), scene_of(singles));
        let (bytes, text) = (scene.to_bytes().unwrap(), scene.to_json().unwrap());
        assert!(
            column(&bytes, "runs") == column(&singles.to_bytes().unwrap(), "singles"),
            "{length}"
        );
        assert!(Document::from_json(&text).unwrap().to_json().unwrap() == text, "{length}");
        for loaded in [Scene::from_bytes(&bytes), Scene::from_json(&text)] {
            assert!(loaded.unwrap().global::<Runs>() == scene.global(), "{length}");
        }
    }
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(name = "plot")]
struct Plot {
    depths: Vec<u16>,
    soils: Vec<Soil>,
}

/// A file of 200 cells, in which the bytes of one value are replaced.
fn plot_with(old: &[u8], new: &[u8]) -> four_scene::Result<Scene> {
    let mut plot = Plot { depths: vec![0; 200], soils: vec![Soil::Clay; 200] };
    (plot.depths[70], plot.soils[70]) = (0x55, Soil::Peat);
    let mut file = scene_of(plot).to_bytes().unwrap();
    let zeros = |count| vec![0; count];
    let pattern = [&zeros(70), old, &zeros(129)].concat();
    let at = file.windows(pattern.len()).position(|it| it == pattern).unwrap() + 70;
    file.splice(at..at + old.len(), new.iter().copied());
    let (header, end) = (19, file.len() - 4);
    let checksum = crc32fast::hash(&file[header..end]);
    file[end..].copy_from_slice(&checksum.to_le_bytes());
    Scene::from_bytes(&file)
}

#[test]
fn a_padded_varint_in_a_block_is_read_and_one_out_of_range_is_refused() {
    for padding in 0..18 {
        let depth = [&[0xD5][..], &vec![0x80; padding], &[0]].concat();
        assert_eq!(
            plot_with(&[0x55], &depth).unwrap().global::<Plot>().unwrap().depths[69..72],
            [0, 0x55, 0]
        );
    }
    assert_eq!(
        plot_with(&[2], &[0x81, 0]).unwrap().global::<Plot>().unwrap().soils[70],
        Soil::Loam
    );
    for (old, new) in [(0x55, &[0x80, 0x80, 4][..]), (0x55, &[0x80; 90]), (2, &[3])] {
        let error = plot_with(&[old], new).unwrap_err().to_string();
        assert!(error.contains("out of range"), "{error}");
    }
}

#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
struct Tile(u16);

#[derive(SceneValue, Clone, Copy, Debug, PartialEq)]
enum Mark {
    #[scene(name = "a, b")]
    Comma,
    #[scene(name = "]")]
    Bracket,
    Plain,
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(name = "survey")]
struct Survey {
    rows: Vec<Vec<Tile>>,
    corners: Vec<[u8; 2]>,
    visited: BTreeSet<u32>,
    marks: Vec<Mark>,
}

const CELLS: u16 = 6000;

/// Its lists have enough text to be read from there a block at a time.
fn survey(visited: u32, mark: Mark) -> Scene {
    let mut marks = vec![Mark::Plain; CELLS.into()];
    marks[5000] = mark;
    scene_of(Survey {
        rows: vec![(0..CELLS).map(Tile).collect(); 2],
        corners: vec![[1, 2]; CELLS.into()],
        visited: (0..visited).collect(),
        marks,
    })
}

#[test]
fn a_long_list_loads_whatever_holds_it_and_however_it_is_typed() {
    for (visited, mark) in
        [(0, Mark::Plain), (9000, Mark::Plain), (0, Mark::Comma), (0, Mark::Bracket)]
    {
        let scene = survey(visited, mark);
        let text = scene.to_json().unwrap();
        let typed = [("\n", "\r\n"), (", 4002,", " , 4002.0 ,"), (" 5999\n", " 5999,\n")];
        for (old, new) in typed.into_iter().chain([(" 4001,", " 4001, /* 1, 2] */")]) {
            assert!(text.contains(old));
            let loaded = Scene::from_json(&text.replace(old, new)).unwrap();
            assert!(loaded.global::<Survey>() == scene.global(), "{new}");
            assert_eq!(loaded.to_json().unwrap().contains("/* 1, 2] */"), new.contains('*'));
        }
    }
}

#[test]
fn a_mistake_far_into_a_long_list_is_placed() {
    let text = survey(0, Mark::Plain).to_json().unwrap();
    for (new, expected) in
        [(" 70000,", "rows[0][4001]"), (" 4001", "a comma or ]"), (" 4001,,", "expected")]
    {
        let text = text.replacen(" 4001,", new, 1);
        let line = 1 + text.lines().position(|line| line.contains(" 4002,")).unwrap();
        let error = Scene::from_json(&text).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains(&format!("line {line},")), "{error}");
    }
}
