//! One way to save and load one kind of live graph, with the graph's type erased.

use std::any::Any;
use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Binary,
}

impl Format {
    /// The key of the contender that ratios are taken to.
    pub const fn baseline(self) -> &'static str {
        match self {
            Self::Text => "json",
            Self::Binary => "postcard",
        }
    }

    /// The key of four-scene with its default options.
    pub const fn ours(self) -> &'static str {
        match self {
            Self::Text => "four-text",
            Self::Binary => "four-binary",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "Text",
            Self::Binary => "Binary",
        })
    }
}

/// Text stays a `String`, so that no contender is timed checking UTF-8.
pub enum Saved {
    Text(String),
    Binary(Vec<u8>),
}

impl Saved {
    pub fn new(format: Format, bytes: Vec<u8>) -> Self {
        match format {
            Format::Text => Self::Text(String::from_utf8(bytes).expect("text is UTF-8")),
            Format::Binary => Self::Binary(bytes),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Binary(_) => panic!("expected text, found binary"),
        }
    }
}

/// A library's in-memory form of the generated source `S`.
pub trait Live<S>: Any + Sized {
    fn build(source: &S) -> Self;

    /// Describes the first difference from `source`, if there is one.
    fn check(&self, source: &S) -> Result<(), String>;
}

type Save = dyn Fn(&dyn Any) -> Saved;
type Load = dyn Fn(&Saved) -> Box<dyn Any>;

pub struct Contender<S> {
    /// Its name on the command line.
    pub key: &'static str,
    /// Its name in tables.
    pub label: &'static str,
    pub format: Format,
    build: fn(&S) -> Box<dyn Any>,
    check: fn(&dyn Any, &S) -> Result<(), String>,
    save: Box<Save>,
    load: Box<Load>,
}

impl<S> Contender<S> {
    pub fn text<L: Live<S>>(
        key: &'static str,
        label: &'static str,
        save: fn(&L) -> String,
        load: fn(&str) -> L,
    ) -> Self {
        let save = move |live: &L| Saved::Text(save(live));
        Self::new(key, label, Format::Text, save, move |s| load(s.text()))
    }

    pub fn binary<L: Live<S>>(
        key: &'static str,
        label: &'static str,
        save: fn(&L) -> Vec<u8>,
        load: fn(&[u8]) -> L,
    ) -> Self {
        let save = move |live: &L| Saved::Binary(save(live));
        Self::new(key, label, Format::Binary, save, move |s| load(s.bytes()))
    }

    fn new<L: Live<S>>(
        key: &'static str,
        label: &'static str,
        format: Format,
        save: impl Fn(&L) -> Saved + 'static,
        load: impl Fn(&Saved) -> L + 'static,
    ) -> Self {
        Self {
            key,
            label,
            format,
            build: |source| Box::new(L::build(source)),
            check: |live, source| downcast::<L>(live).check(source),
            save: Box::new(move |live| save(downcast(live))),
            load: Box::new(move |saved| Box::new(load(saved))),
        }
    }

    pub fn is_baseline(&self) -> bool {
        self.key == self.format.baseline()
    }

    pub fn is_ours(&self) -> bool {
        self.key == self.format.ours()
    }

    pub fn build(&self, source: &S) -> Box<dyn Any> {
        (self.build)(source)
    }

    pub fn save(&self, live: &dyn Any) -> Saved {
        (self.save)(live)
    }

    pub fn load(&self, saved: &Saved) -> Box<dyn Any> {
        (self.load)(saved)
    }

    /// Ends the run unless `live` holds exactly `source`: a wrong result's time means nothing.
    pub fn check(&self, live: &dyn Any, source: &S) {
        if let Err(difference) = (self.check)(live, source) {
            panic!("{} loaded the wrong thing: {difference}", self.key);
        }
    }
}

fn downcast<L: Any>(live: &dyn Any) -> &L {
    live.downcast_ref().expect("a contender gets its own graph")
}
