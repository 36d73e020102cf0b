//! From the text of a lock to what it records.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lines::Line;
use super::model::{Array, Component, Enum, Id, Lock, Member, Names, Scalar, Struct, Type, Types};
use super::write::NEWEST_VERSION;
use crate::base::error::{Result, newer_format, quote};

/// Far beyond any real type, and well within the stack.
const MAX_DEPTH: usize = 200;

impl Lock {
    pub fn from_text(text: &str) -> Result<Self> {
        let mut root = Line::root(text)?;
        root.one("lock-version", check_version)?;
        let save_version = root.one("save-version", Line::number)?;
        let retired = root.each("retired", Line::name)?.into_iter().collect();
        let mut components = BTreeMap::new();
        root.each("component", |line| {
            let name = unique_name(line, |name| !components.contains_key(name))?;
            components.insert(name.clone(), component(name, line)?);
            Ok(())
        })?;
        root.finish().map(|()| Self { save_version, components, retired })
    }
}

fn check_version(line: &mut Line<'_>) -> Result<()> {
    match line.number::<u32>()? {
        1..=NEWEST_VERSION => Ok(()),
        other => Err(line.error(newer_format("lock", other, NEWEST_VERSION))),
    }
}

/// A merge can leave a line in twice.
fn unique_name(line: &mut Line<'_>, is_new: impl FnOnce(&str) -> bool) -> Result<String> {
    let name = line.name()?;
    match is_new(&name) {
        true => Ok(name),
        false => Err(line.error(format!("{} is given twice; keep one", quote(&name)))),
    }
}

fn with_aliases(current: String, line: &mut Line<'_>) -> Result<Names> {
    Ok(Names { current, aliases: line.each("alias", Line::name)?.into_iter().collect() })
}

fn component(name: String, line: &mut Line<'_>) -> Result<Component> {
    let mut reader = Reader::default();
    line.expect(":")?;
    Ok(Component {
        names: with_aliases(name, line)?,
        version: line.at_most_one("version", Line::number)?.unwrap_or(1),
        is_lenient: line.at_most_one("lenient", |_| Ok(()))?.is_some(),
        root: reader.ty(line)?,
        snapshot_fields: reader.members("snapshot", line)?,
        types: reader.types,
        info: None,
        rust_types: HashMap::new(),
    })
}

#[derive(Default)]
struct Reader {
    types: Types,
    labels: HashMap<String, Id>,
    depth: usize,
}

impl Reader {
    fn ty(&mut self, line: &mut Line<'_>) -> Result<Id> {
        let id = self.types.len();
        if line.eat("<") {
            let label = line.name()?;
            line.expect(">")?;
            if !line.eat("=") {
                let unknown = || line.error(format!("no earlier line defines <{label}>"));
                return self.labels.get(&label).copied().ok_or_else(unknown);
            }
            self.labels.insert(label, id);
        }
        if self.depth == MAX_DEPTH {
            return Err(line.error(format!("types nest deeper than {MAX_DEPTH} levels here")));
        }
        self.types.push(Type::Struct(Struct::default()));
        self.depth += 1;
        self.types[id] = self.content(line)?;
        self.depth -= 1;
        Ok(id)
    }

    fn after(&mut self, token: &str, line: &mut Line<'_>) -> Result<Id> {
        line.expect(token)?;
        self.ty(line)
    }

    fn content(&mut self, line: &mut Line<'_>) -> Result<Type> {
        Ok(if line.eat("option") {
            Type::Option(self.after("of", line)?)
        } else if line.eat("version") {
            Type::Versioned(line.number()?, self.after("of", line)?)
        } else if line.eat("list") {
            Type::List(self.after("of", line)?)
        } else if line.eat("set") {
            Type::Set(self.after("of", line)?)
        } else if line.eat("array") {
            let (length, was_struct) = (line.number()?, line.eat("once-a-struct"));
            Type::Array(Array { length, was_struct, item: self.after("of", line)? })
        } else if line.eat("tuple") {
            Type::Tuple(self.members("item", line)?)
        } else if line.eat("map") {
            let key = line.one("key", |line| self.after(":", line))?;
            Type::Map(key, line.one("value", |line| self.after(":", line))?)
        } else if line.eat("struct") {
            let discarded = line.each("discarded", Line::name)?.into_iter().collect();
            Type::Struct(Struct { fields: self.members("field", line)?, discarded, named: None })
        } else if line.eat("enum") {
            let tag = line.eat("tagged").then(|| line.name()).transpose()?;
            Type::Enum(Enum {
                tag,
                variants: self.members("variant", line)?,
                is_open: false,
                named: None,
            })
        } else {
            let scalar = Scalar::all().find(|scalar| line.eat(&scalar.word()));
            Type::Scalar(scalar.ok_or_else(|| line.expected("a type"))?)
        })
    }

    fn members(&mut self, word: &str, line: &mut Line<'_>) -> Result<Vec<Member>> {
        let mut seen = HashSet::new();
        line.each(word, |line| {
            let name = unique_name(line, |name| seen.insert(name.to_owned()))?;
            let (names, is_optional) = (with_aliases(name, line)?, line.eat("?"));
            if word == "variant" && line.finish().is_ok() {
                self.types.push(Type::Struct(Struct::default()));
                return Ok(Member { names, is_optional: true, ty: self.types.len() - 1 });
            }
            Ok(Member { names, is_optional, ty: self.after(":", line)? })
        })
    }
}
