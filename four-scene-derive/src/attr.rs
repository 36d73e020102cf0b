//! Parses `#[scene(…)]`: which attributes exist, where each belongs, and what it takes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, ExprLit, ExprPath, Lit, LitInt, LitStr, Meta, Path, Token, Type};

use crate::mistakes::Mistakes;

/// What an attribute can be written on.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Type,
    Variant,
    Field,
}

struct Rule {
    name: &'static str,
    sites: &'static [Site],
    usage: &'static str,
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
    Rule { name: "lenient", sites: ON_TYPE, usage: "`lenient` alone" },
    Rule { name: "migrate", sites: ON_TYPE, usage: "`migrate = function`" },
    Rule { name: "name", sites: ANYWHERE, usage: "`name = \"saved-name\"`" },
    Rule { name: "register", sites: ON_TYPE, usage: "`register(name = \"saved-name\", ty = Type<…>)`" },
    Rule { name: "rename_all", sites: ON_TYPE, usage: "`rename_all = \"camelCase\"`" },
    Rule { name: "serde", sites: ON_FIELD, usage: "`serde` alone" },
    Rule { name: "tag", sites: ON_TYPE, usage: "`tag = \"key\"`" },
    Rule { name: "transient", sites: ON_FIELD, usage: "`transient` or `transient = function`" },
    Rule { name: "validate", sites: ON_TYPE, usage: "`validate = function`" },
    Rule { name: "version", sites: ON_TYPE, usage: "`version = 2`" },
    Rule { name: "via", sites: ON_TYPE_OR_FIELD, usage: "`via = Type`" },
];

/// What people who know serde will try, and what it is called here.
const SERDE_WORDS: &[(&str, &str)] = &[
    ("skip", "transient"),
    ("skip_serializing", "transient"),
    ("ignore", "transient"),
    ("rename", "name"),
    ("with", "via"),
    ("from", "via"),
    ("into", "via"),
    ("try_from", "via"),
];

/// An attribute's value, with its key kept for errors to point at.
pub struct Attr<T> {
    pub key: Ident,
    pub value: T,
}

/// One instantiation of a generic component.
pub struct Register {
    pub name: LitStr,
    pub aliases: Vec<LitStr>,
    pub ty: Type,
}

/// Everything that was said of one type, variant or field.
#[derive(Default)]
pub struct Attrs {
    pub docs: String,
    pub aliases: Vec<Attr<LitStr>>,
    pub crate_path: Option<Attr<Path>>,
    pub default: Option<Attr<Option<ExprPath>>>,
    pub discards: Vec<Attr<Option<LitStr>>>,
    pub lenient: Option<Attr<()>>,
    pub migrate: Option<Attr<ExprPath>>,
    pub name: Option<Attr<LitStr>>,
    pub registers: Vec<Attr<Register>>,
    pub rename_all: Option<Attr<LitStr>>,
    pub serde: Option<Attr<()>>,
    pub tag: Option<Attr<LitStr>>,
    pub transient: Option<Attr<Option<ExprPath>>>,
    pub validate: Option<Attr<ExprPath>>,
    pub version: Option<Attr<LitInt>>,
    pub via: Option<Attr<Type>>,
    /// The keys that were accepted, in order.
    pub keys: Vec<Ident>,
    /// Whether something could not be understood. Then nothing is reported as missing: it may be
    /// the very thing that was misspelled.
    pub is_garbled: bool,
}

impl Attrs {
    pub fn parse(attributes: &[Attribute], site: Site, mistakes: &mut Mistakes) -> Self {
        let mut attrs = Self { docs: docs(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("scene")) {
            let Meta::List(list) = &attribute.meta else {
                mistakes
                    .at(attribute, "expected attributes in parentheses, as in `#[scene(default)]`");
                attrs.is_garbled = true;
                continue;
            };
            let parse_all = |input: ParseStream<'_>| {
                while !input.is_empty() {
                    attrs.parse_next(input, site, mistakes);
                }
                Ok(())
            };
            if let Err(error) = parse_all.parse2(list.tokens.clone()) {
                mistakes.push(error);
            }
        }
        attrs
    }

    /// Takes one attribute and its comma. After a mistake it goes on at the next comma.
    fn parse_next(&mut self, input: ParseStream<'_>, site: Site, mistakes: &mut Mistakes) {
        if let Err(error) = self.parse_one(input, site) {
            mistakes.push(error);
            self.is_garbled = true;
        }
        let mut angle_depth = 0_usize;
        while let Ok(token) = input.parse::<TokenTree>() {
            match &token {
                TokenTree::Punct(punct) if punct.as_char() == '<' => angle_depth += 1,
                TokenTree::Punct(punct) if punct.as_char() == '>' => {
                    angle_depth = angle_depth.saturating_sub(1)
                }
                TokenTree::Punct(punct) if punct.as_char() == ',' && angle_depth == 0 => break,
                _ => {}
            }
        }
    }

    fn parse_one(&mut self, input: ParseStream<'_>, site: Site) -> syn::Result<()> {
        let key = Ident::parse_any(input)
            .map_err(|_| input.error("expected the name of an attribute"))?;
        let rule = rule_for(&key, site)?;
        if !["alias", "discard", "register"].contains(&rule.name) && self.keys.contains(&key) {
            return Err(syn::Error::new_spanned(
                &key,
                format!("`{key}` is given twice; remove one"),
            ));
        }
        let value_span = value_span(input).unwrap_or_else(|| key.to_token_stream());
        let is_whole = self.parse_value(key.clone(), input).is_ok()
            && (input.is_empty() || input.peek(Token![,]));
        if !is_whole {
            return Err(syn::Error::new_spanned(value_span, format!("expected {}", rule.usage)));
        }
        self.keys.push(key);
        Ok(())
    }

    fn parse_value(&mut self, key: Ident, input: ParseStream<'_>) -> syn::Result<()> {
        match key.to_string().as_str() {
            "alias" => self.aliases.push(Attr { key, value: required(input)? }),
            "crate" => self.crate_path = Some(Attr { key, value: required(input)? }),
            "default" => self.default = Some(Attr { key, value: optional(input)? }),
            "discard" => self.discards.push(Attr { key, value: optional(input)? }),
            "lenient" => self.lenient = Some(Attr { key, value: () }),
            "migrate" => self.migrate = Some(Attr { key, value: required(input)? }),
            "name" => self.name = Some(Attr { key, value: required(input)? }),
            "register" => self.registers.push(Attr { key, value: register(input)? }),
            "rename_all" => self.rename_all = Some(Attr { key, value: required(input)? }),
            "serde" => self.serde = Some(Attr { key, value: () }),
            "tag" => self.tag = Some(Attr { key, value: required(input)? }),
            "transient" => self.transient = Some(Attr { key, value: optional(input)? }),
            "validate" => self.validate = Some(Attr { key, value: required(input)? }),
            "version" => self.version = Some(Attr { key, value: required(input)? }),
            "via" => self.via = Some(Attr { key, value: required(input)? }),
            other => unreachable!("`{other}` has a rule and no parser"),
        }
        Ok(())
    }

    /// The keys among `names` that were given.
    pub fn given<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Ident> {
        self.keys.iter().filter(|key| names.iter().any(|name| *key == name))
    }
}

fn rule_for(key: &Ident, site: Site) -> syn::Result<&'static Rule> {
    let message = match RULES.iter().find(|rule| key == rule.name) {
        Some(rule) if rule.sites.contains(&site) => return Ok(rule),
        Some(rule) => {
            let sites: Vec<_> = rule.sites.iter().map(|site| site.describe()).collect();
            format!("`{key}` belongs on {}, not on {}", sites.join(" or "), site.describe())
        }
        None => format!("unknown attribute `{key}`; {}", way_out(&key.to_string(), site)),
    };
    Err(syn::Error::new_spanned(key, message))
}

fn way_out(unknown: &str, site: Site) -> String {
    let names = || RULES.iter().filter(|rule| rule.sites.contains(&site)).map(|rule| rule.name);
    let translated = SERDE_WORDS.iter().find(|(word, _)| *word == unknown).map(|(_, name)| *name);
    let near = names().map(|name| (strsim::osa_distance(unknown, name), name)).min();
    match translated.or(near.filter(|(distance, _)| *distance <= 2).map(|(_, name)| name)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("{} takes `{}`", site.describe(), names().collect::<Vec<_>>().join("`, `")),
    }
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

/// The first token of the value that follows a key.
fn value_span(input: ParseStream<'_>) -> Option<TokenStream> {
    let ahead = input.fork();
    ahead.parse::<Option<Token![=]>>().ok()?;
    if ahead.peek(Token![,]) {
        return None;
    }
    ahead.parse::<TokenTree>().ok().map(TokenStream::from)
}

fn required<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn optional<T: Parse>(input: ParseStream<'_>) -> syn::Result<Option<T>> {
    input.peek(Token![=]).then(|| required(input)).transpose()
}

fn register(input: ParseStream<'_>) -> syn::Result<Register> {
    let group: proc_macro2::Group = input.parse()?;
    let (mut name, mut ty, mut aliases) = (None, None, Vec::new());
    let parser = syn::meta::parser(|meta| {
        match meta.path.require_ident()?.to_string().as_str() {
            "name" if name.is_none() => name = Some(required(meta.input)?),
            "ty" if ty.is_none() => ty = Some(required(meta.input)?),
            "alias" => aliases.push(required(meta.input)?),
            _ => return Err(meta.error("unexpected")),
        }
        Ok(())
    });
    parser.parse2(group.stream())?;
    let (name, ty) = name.zip(ty).ok_or_else(|| input.error("incomplete"))?;
    Ok(Register { name, aliases, ty })
}

fn docs(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    let lines: Vec<_> =
        lines.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect();
    lines.join("\n").trim().to_owned()
}
