//! Parses `#[scene(…)]`, going on after each mistake.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, ExprLit, ExprPath, Lit, LitInt, LitStr, Meta, Path, Token, Type};

use crate::grammar::{self, Rule, Site};
use crate::mistakes::Mistakes;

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
    pub flatten: Option<Attr<()>>,
    pub lenient: Option<Attr<()>>,
    pub migrate: Option<Attr<ExprPath>>,
    pub name: Option<Attr<LitStr>>,
    pub registers: Vec<Attr<Register>>,
    pub reflect: Option<Attr<()>>,
    pub rename_all: Option<Attr<LitStr>>,
    pub serde: Option<Attr<()>>,
    pub snapshot: Option<Attr<()>>,
    pub tag: Option<Attr<LitStr>>,
    pub transient: Option<Attr<Option<ExprPath>>>,
    pub transparent: Option<Attr<()>>,
    pub validate: Option<Attr<ExprPath>>,
    pub version: Option<Attr<LitInt>>,
    pub via: Option<Attr<Type>>,
    /// The keys that were accepted, in order.
    pub keys: Vec<Ident>,
    /// The attributes that could not be understood, by what each was meant to be if that is known.
    garbled: Vec<Option<&'static str>>,
}

impl Attrs {
    pub fn parse(attributes: &[Attribute], site: Site, mistakes: &mut Mistakes) -> Self {
        let mut attrs = Self { docs: docs(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("scene")) {
            let Meta::List(list) = &attribute.meta else {
                mistakes
                    .at(attribute, "expected attributes in parentheses, as in `#[scene(default)]`");
                attrs.garbled.push(None);
                continue;
            };
            for entry in entries(list.tokens.clone()) {
                let meant = match &entry[0] {
                    TokenTree::Ident(key) => grammar::meant_by(key, site),
                    _ => None,
                };
                let parse = |input: ParseStream<'_>| attrs.parse_entry(input, site);
                if let Err(error) = parse.parse2(entry.into_iter().collect()) {
                    mistakes.push(error);
                    attrs.garbled.push(meant.map(|rule| rule.name));
                }
            }
        }
        attrs
    }

    fn parse_entry(&mut self, input: ParseStream<'_>, site: Site) -> syn::Result<()> {
        let key = Ident::parse_any(input)
            .map_err(|_| input.error("expected the name of an attribute, such as `name`"))?;
        let rule = grammar::rule_for(&key, site)?;
        if !rule.may_repeat() && self.keys.contains(&key) {
            return Err(syn::Error::new(key.span(), format!("`{key}` is given twice; remove one")));
        }
        let value = input.fork();
        match self.parse_value(key.clone(), input) {
            Ok(()) if input.is_empty() => {}
            Ok(()) if input.peek(Ident::peek_any) => {
                return Err(input.error("expected a comma before this"));
            }
            Err(error) if key == "register" && value.peek(syn::token::Paren) => return Err(error),
            _ => return Err(malformed(&key, rule, &value)?),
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
            "flatten" => self.flatten = Some(Attr { key, value: () }),
            "lenient" => self.lenient = Some(Attr { key, value: () }),
            "migrate" => self.migrate = Some(Attr { key, value: required(input)? }),
            "name" => self.name = Some(Attr { key, value: required(input)? }),
            "register" => self.registers.push(Attr { key, value: register(input)? }),
            "reflect" => self.reflect = Some(Attr { key, value: () }),
            "rename_all" => self.rename_all = Some(Attr { key, value: required(input)? }),
            "serde" => self.serde = Some(Attr { key, value: () }),
            "snapshot" => self.snapshot = Some(Attr { key, value: () }),
            "tag" => self.tag = Some(Attr { key, value: required(input)? }),
            "transient" => self.transient = Some(Attr { key, value: optional(input)? }),
            "transparent" => self.transparent = Some(Attr { key, value: () }),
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

    /// Whether one of `names` may be what a garbled attribute was meant to be. Then its absence is
    /// no further mistake.
    pub fn may_have_meant(&self, names: &[&str]) -> bool {
        self.garbled.iter().any(|meant| meant.is_none_or(|meant| names.contains(&meant)))
    }
}

/// Splits a list at the commas that are not between angle brackets. No entry is empty.
fn entries(list: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut entries, mut entry, mut angle_depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in list {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == '<' => angle_depth += 1,
            TokenTree::Punct(punct) if punct.as_char() == '>' => {
                angle_depth = angle_depth.saturating_sub(1);
            }
            TokenTree::Punct(punct) if punct.as_char() == ',' && angle_depth == 0 => {
                entries.push(std::mem::take(&mut entry));
                continue;
            }
            _ => {}
        }
        entry.push(token);
    }
    entries.push(entry);
    entries.retain(|entry| !entry.is_empty());
    // A macro's `$attribute:meta` arrives wrapped in a group without delimiters.
    let unwrap = |entry: Vec<TokenTree>| match &entry[..] {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            self::entries(group.stream())
        }
        _ => vec![entry],
    };
    entries.into_iter().flat_map(unwrap).collect()
}

/// The error for a value that does not fit its key.
fn malformed(key: &Ident, rule: &Rule, value: ParseStream<'_>) -> syn::Result<syn::Error> {
    value.parse::<Option<Token![=]>>()?;
    let message = match value.fork().parse::<LitStr>() {
        Ok(code) if rule.takes_code() => format!("remove the quotes: `{key} = {}`", code.value()),
        _ => format!("expected {}", rule.usage),
    };
    Ok(if value.is_empty() {
        syn::Error::new(key.span(), message)
    } else {
        syn::Error::new_spanned(value.parse::<TokenStream>()?, message)
    })
}

fn required<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn optional<T: Parse>(input: ParseStream<'_>) -> syn::Result<Option<T>> {
    input.peek(Token![=]).then(|| required(input)).transpose()
}

fn register(input: ParseStream<'_>) -> syn::Result<Register> {
    let group: Group = input.parse()?;
    let (mut name, mut ty, mut aliases) = (None, None, Vec::new());
    let parser = syn::meta::parser(|meta| {
        let key = meta.path.require_ident()?;
        let refuse = |message: String| syn::Error::new(key.span(), message);
        let text = || required(meta.input).map_err(|_| refuse(format!("expected `{key} = \"…\"`")));
        match key.to_string().as_str() {
            "alias" => aliases.push(text()?),
            "name" if name.is_none() => name = Some(text()?),
            "ty" if ty.is_none() => {
                let usage = "expected `ty = Type<…>`, without quotes";
                ty = Some(required(meta.input).map_err(|_| refuse(usage.to_owned()))?);
            }
            "name" | "ty" => {
                return Err(refuse(format!(
                    "`{key}` is given twice; write one `register(…)` for each instantiation"
                )));
            }
            _ => {
                return Err(refuse(format!(
                    "unknown key `{key}`; `register` takes `name`, `ty` and `alias`"
                )));
            }
        }
        Ok(())
    });
    parser.parse2(group.stream())?;
    let missing = match (name, ty) {
        (Some(name), Some(ty)) => return Ok(Register { name, aliases, ty }),
        (None, Some(_)) => "`name = \"saved-name\"`",
        (Some(_), None) => "`ty = Type<…>`",
        (None, None) => "`name = \"saved-name\", ty = Type<…>`",
    };
    Err(syn::Error::new(group.span(), format!("this `register` is incomplete; add {missing}")))
}

pub fn docs(attributes: &[Attribute]) -> String {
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
