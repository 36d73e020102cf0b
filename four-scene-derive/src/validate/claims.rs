//! Saved names that have to differ.

use std::collections::HashSet;

use syn::LitStr;

use crate::attr::Attrs;
use crate::mistakes::Mistakes;

/// The names and aliases that have been claimed in one scope.
pub struct Names {
    what: &'static str,
    fault: fn(&str) -> Option<String>,
    taken: HashSet<String>,
    /// The enum's tag, which shares an object with a variant's fields.
    pub tag: Option<String>,
}

impl Names {
    pub fn new(what: &'static str, fault: fn(&str) -> Option<String>) -> Self {
        Self { what, fault, taken: HashSet::new(), tag: None }
    }

    pub fn claim(&mut self, name: &LitStr, mistakes: &mut Mistakes) {
        let text = name.value();
        if let Some(fault) = (self.fault)(&text) {
            mistakes.at(name, fault);
        } else if self.tag.as_ref() == Some(&text) {
            mistakes.at(name, format!("{text:?} is the enum's `tag`; change that, or this name"));
        } else if !self.taken.insert(text.clone()) {
            let what = self.what;
            mistakes.at(
                name,
                format!("{text:?} already names a {what} here; change one `name` or `alias`"),
            );
        }
    }

    pub fn claim_all(&mut self, name: &LitStr, attrs: &Attrs, mistakes: &mut Mistakes) {
        self.claim(name, mistakes);
        attrs.aliases.iter().for_each(|alias| self.claim(&alias.value, mistakes));
    }
}
