//! Which attributes exist, where each belongs, and what a misspelled one was meant to be.

use proc_macro2::Ident;

/// What an attribute can be written on.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Type,
    Variant,
    Field,
}

pub struct Rule {
    pub name: &'static str,
    sites: &'static [Site],
    pub usage: &'static str,
}

const ANYWHERE: &[Site] = &[Site::Type, Site::Variant, Site::Field];
const ON_TYPE: &[Site] = &[Site::Type];
const ON_FIELD: &[Site] = &[Site::Field];
const ON_TYPE_OR_FIELD: &[Site] = &[Site::Type, Site::Field];

#[rustfmt::skip]
const RULES: &[Rule] = &[
    Rule { name: "alias", sites: ANYWHERE, usage: "`alias = \"former-name\"`" },
    Rule { name: "crate", sites: ON_TYPE, usage: "`crate = path::to::four_scene`" },
    Rule { name: "default", sites: ON_TYPE_OR_FIELD, usage: "`default` or `default = function`" },
    Rule { name: "discard", sites: ON_TYPE, usage: "`discard` or `discard = \"field\"`" },
    Rule { name: "flatten", sites: ON_FIELD, usage: "`flatten` alone" },
    Rule { name: "lenient", sites: ON_TYPE, usage: "`lenient` alone" },
    Rule { name: "migrate", sites: ON_TYPE, usage: "`migrate = function`" },
    Rule { name: "name", sites: ANYWHERE, usage: "`name = \"saved-name\"`" },
    Rule { name: "reflect", sites: ON_FIELD, usage: "`reflect` alone" },
    Rule { name: "register", sites: ON_TYPE, usage: "`register(name = \"saved-name\", ty = Type<…>)`" },
    Rule { name: "rename_all", sites: ON_TYPE, usage: "`rename_all = \"camelCase\"`" },
    Rule { name: "serde", sites: ON_TYPE_OR_FIELD, usage: "`serde` alone" },
    Rule { name: "snapshot", sites: ON_FIELD, usage: "`snapshot` alone, beside `transient`" },
    Rule { name: "tag", sites: ON_TYPE, usage: "`tag = \"key\"`" },
    Rule { name: "transient", sites: ON_FIELD, usage: "`transient` or `transient = function`" },
    Rule { name: "transparent", sites: ON_TYPE, usage: "`transparent` alone" },
    Rule { name: "validate", sites: ON_TYPE, usage: "`validate = function`" },
    Rule { name: "version", sites: ON_TYPE, usage: "`version = 2`" },
    Rule { name: "via", sites: ON_TYPE_OR_FIELD, usage: "`via = Type`" },
];

/// What people who know serde will try, and what it is called here.
const SERDE_WORDS: &[(&str, &str)] = &[
    ("skip", "transient"),
    ("skip_serializing", "transient"),
    ("skip_deserializing", "transient"),
    ("ignore", "transient"),
    ("rename", "name"),
    ("with", "via"),
    ("serialize_with", "via"),
    ("deserialize_with", "via"),
    ("from", "via"),
    ("into", "via"),
    ("try_from", "via"),
    ("remote", "via"),
];

/// The attributes of serde that have no counterpart, and what to do instead.
#[rustfmt::skip]
const WITHOUT_COUNTERPART: &[(&str, &str)] = &[
    ("bound", "bounds are inferred, and any others go on the type itself"),
    ("content", "a variant's content goes under its name, or with `tag` beside it; remove it"),
    ("deny_unknown_fields", "unknown fields are kept and reported; to refuse them, load with `LoadOptions::strict`"),
    ("other", "it would lose the unknown variant; use `Box<dyn Trait>` for a set that others extend"),
    ("rename_all_fields", "give each of the variants' fields a `name`"),
    ("skip_serializing_if", "every field is saved, so that a new default changes no file; remove it"),
    ("untagged", "a file has to say which variant it holds; use `tag`, or `#[scene(serde)]` on the type"),
];

impl Rule {
    pub fn may_repeat(&self) -> bool {
        matches!(self.name, "alias" | "discard" | "register")
    }

    /// Whether the value is a path or a type, which serde would have in quotes.
    pub fn takes_code(&self) -> bool {
        matches!(self.name, "crate" | "default" | "migrate" | "transient" | "validate" | "via")
    }
}

pub fn rule_for(key: &Ident, site: Site) -> syn::Result<&'static Rule> {
    if let Some((_, advice)) = WITHOUT_COUNTERPART.iter().find(|(word, _)| key == word) {
        return Err(syn::Error::new_spanned(key, format!("there is no `{key}` here: {advice}")));
    }
    let message = match meant_by(key, site) {
        Some(rule) if key != rule.name && rule.sites.contains(&site) => {
            format!("unknown attribute `{key}`; did you mean `{}`?", rule.name)
        }
        Some(rule) if rule.sites.contains(&site) => return Ok(rule),
        Some(rule) => {
            let sites: Vec<_> = rule.sites.iter().map(|site| site.describe()).collect();
            let (name, sites) = (rule.name, sites.join(" or "));
            if key == name {
                format!("`{key}` belongs on {sites}, not on {}", site.describe())
            } else {
                format!("unknown attribute `{key}`; did you mean `{name}`, on {sites}?")
            }
        }
        None => {
            let names: Vec<_> = rules_at(site).map(|rule| rule.name).collect();
            format!("unknown attribute `{key}`; {} takes `{}`", site.describe(), names.join("`, `"))
        }
    };
    Err(syn::Error::new_spanned(key, message))
}

/// The attribute that `key` names, is serde's word for, or nearly spells.
pub fn meant_by(key: &Ident, site: Site) -> Option<&'static Rule> {
    let key = key.to_string();
    let translated = SERDE_WORDS.iter().find(|(word, _)| *word == key);
    let name = translated.map_or(key.as_str(), |(_, name)| name);
    RULES.iter().find(|rule| rule.name == name).or_else(|| {
        let distance = |rule: &&Rule| strsim::osa_distance(name, rule.name);
        rules_at(site).min_by_key(distance).filter(|rule| distance(rule) <= name.len().div_ceil(4))
    })
}

fn rules_at(site: Site) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().filter(move |rule| rule.sites.contains(&site))
}

impl Site {
    fn describe(self) -> &'static str {
        match self {
            Self::Type => "a type",
            Self::Variant => "a variant",
            Self::Field => "a field",
        }
    }
}
