//! The text of a lock: one fact a line, sorted, and indented under what it belongs to.

use std::collections::{HashMap, HashSet};

use super::model::{Component, Id, Lock, Member, Names, Type, Types};
use crate::codec::json::Json;
use crate::schema::free_name;

/// Of this text's own format. Version 2 adds values with versions, and is written only for those.
pub(super) const NEWEST_VERSION: u32 = 2;

pub(super) const INDENT: &str = "  ";

const PREAMBLE: &str = "\
# What saved scenes may hold. `four_scene::assert_compatible` checks the types against it.
# Commit this file. To update it, run that test with FOUR_SCENE_LOCK=update.
";

impl Lock {
    pub fn to_text(&self) -> String {
        let mut types = self.components.values().flat_map(|component| &component.types);
        let version = 1 + u32::from(types.any(|ty| matches!(ty, Type::Versioned(..))));
        let mut text =
            format!("{PREAMBLE}lock-version {version}\nsave-version {}\n", self.save_version);
        for component in self.components.values() {
            text += &format!("\n{}", component.to_text());
        }
        if !self.retired.is_empty() {
            text += "\n";
        }
        text.extend(self.retired.iter().map(|name| format!("retired {}\n", spell(name))));
        text
    }
}

impl Component {
    pub fn to_text(&self) -> String {
        // The first pass finds the types that come up again, which the second then labels.
        let repeated = Writer::run(self, HashSet::new()).repeated;
        Writer::run(self, repeated).text
    }
}

pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn spell(name: &str) -> String {
    if !name.is_empty() && name.chars().all(is_word_character) {
        return name.to_owned();
    }
    Json::String(name.into()).to_compact()
}

struct Writer<'l> {
    types: &'l Types,
    text: String,
    repeated: HashSet<Id>,
    labels: HashMap<Id, String>,
    written: HashSet<Id>,
    /// The types that are being written, outermost first.
    open: Vec<Id>,
}

impl<'l> Writer<'l> {
    fn run(component: &'l Component, repeated: HashSet<Id>) -> Self {
        let mut writer = Self {
            types: &component.types,
            text: String::new(),
            repeated,
            labels: HashMap::new(),
            written: HashSet::new(),
            open: Vec::new(),
        };
        let mut notes = Vec::new();
        notes.extend((component.version > 1).then(|| format!("version {}", component.version)));
        notes.extend(component.is_lenient.then(|| "lenient".to_owned()));
        notes.extend(aliases(&component.names));
        let name = &component.names.current;
        writer.text += &format!("component {}: ", spell(name));
        writer.ty(component.root, name, &notes, 1);
        component.snapshot_fields.iter().for_each(|field| writer.member("snapshot", field, 1));
        writer
    }

    fn lines(&mut self, lines: &[String], depth: usize) {
        self.text.extend(lines.iter().map(|line| format!("{}{line}\n", INDENT.repeat(depth))));
    }

    /// Ends the line, and puts the notes under it.
    fn end(&mut self, words: &str, notes: &[String], depth: usize) {
        self.text += words;
        self.text += "\n";
        self.lines(notes, depth);
    }

    /// Finishes a line with a type, and writes its members at `depth`.
    fn ty(&mut self, id: Id, holder: &str, notes: &[String], depth: usize) {
        if self.is_repeat(id) {
            self.repeated.insert(id);
            let label = self.labels.get(&id).cloned().unwrap_or_default();
            return self.end(&format!("<{label}>"), notes, depth);
        }
        if self.repeated.contains(&id) {
            let label = self.free_label(holder);
            self.text += &format!("<{label}> = ");
            self.labels.insert(id, label);
        }
        self.written.insert(id);
        self.open.push(id);
        self.content(id, holder, notes, depth);
        self.open.pop();
    }

    fn is_repeat(&self, id: Id) -> bool {
        let is_long = match &self.types[id] {
            Type::Struct(content) => !content.is_empty(),
            Type::Enum(_) => true,
            _ => self.repeated.contains(&id),
        };
        self.open.contains(&id) || (is_long && self.written.contains(&id))
    }

    /// A label is the name of what holds the type, since a number would shift with every addition.
    fn free_label(&self, holder: &str) -> String {
        let stem = holder.replace(|c| !is_word_character(c), "_");
        free_name(&stem, |label| self.labels.values().any(|taken| taken == label))
    }

    fn content(&mut self, id: Id, holder: &str, notes: &[String], depth: usize) {
        let types = self.types;
        let mut wrapping = |words: &str, inner| {
            self.text += &format!("{words} of ");
            self.ty(inner, holder, notes, depth);
        };
        match &types[id] {
            Type::Option(content) => wrapping("option", *content),
            Type::Versioned(version, content) => wrapping(&format!("version {version}"), *content),
            Type::List(item) => wrapping("list", *item),
            Type::Set(item) => wrapping("set", *item),
            Type::Array(array) => {
                let history = if array.was_struct { " once-a-struct" } else { "" };
                wrapping(&format!("array {}{history}", array.length), array.item);
            }
            Type::Scalar(scalar) => self.end(&scalar.word(), notes, depth),
            Type::Tuple(items) => {
                self.end("tuple", notes, depth);
                items.iter().for_each(|item| self.member("item", item, depth));
            }
            Type::Map(key, value) => {
                self.end("map", notes, depth);
                for (word, part) in [("key", key), ("value", value)] {
                    self.text += &format!("{}{word}: ", INDENT.repeat(depth));
                    self.ty(*part, holder, &[], depth + 1);
                }
            }
            Type::Struct(content) => {
                self.end("struct", notes, depth);
                content.fields.iter().for_each(|field| self.member("field", field, depth));
                let discarded =
                    content.discarded.iter().map(|name| format!("discarded {}", spell(name)));
                self.lines(&discarded.collect::<Vec<_>>(), depth);
            }
            Type::Enum(choice) => {
                let tag = choice.tag.as_ref().map(|tag| format!(" tagged {}", spell(tag)));
                self.end(&format!("enum{}", tag.unwrap_or_default()), notes, depth);
                choice.variants.iter().for_each(|variant| self.member("variant", variant, depth));
            }
        }
    }

    fn member(&mut self, word: &str, member: &Member, depth: usize) {
        let (name, notes) = (&member.names.current, aliases(&member.names));
        self.text += &format!("{}{word} {}", INDENT.repeat(depth), spell(name));
        if word == "variant" && member.is_bare(self.types) {
            return self.end("", &notes, depth + 1);
        }
        self.text += if member.is_optional { "?: " } else { ": " };
        self.ty(member.ty, name, &notes, depth + 1);
    }
}

fn aliases(names: &Names) -> Vec<String> {
    names.aliases.iter().map(|alias| format!("alias {}", spell(alias))).collect()
}
