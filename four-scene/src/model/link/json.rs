//! A link as the value of the node key `instance`. `docs/text-format.md` specifies it.

use smol_str::SmolStr;

use super::{
    BASE, ComponentKey, ComponentOverride, Fields, Link, MemberLink, MemberOverride, SET, SET_AT,
};
use crate::base::error::Place;
use crate::base::id::Scope;
use crate::codec::json::{Json, Members, reserved};
use crate::codec::wire::Problem;
use crate::model::SAVE_VERSION;
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS};

const REPLACES: &str = "replaces";

fn object<'j>(json: &'j Json, path: &[Place<'_>]) -> Result<&'j [(SmolStr, Json)], Problem> {
    json.as_object().ok_or_else(|| Problem::mismatch("an object", json).within(path))
}

fn flag(json: &Json, key: &str) -> Result<bool, Problem> {
    match json {
        Json::Bool(flag) => Ok(*flag),
        other => Err(Problem::mismatch("true or false", other).within(&[Place::Key(key)])),
    }
}

fn put_flag(members: &mut Members, key: &str, is_set: bool) {
    members.extend(is_set.then(|| (key.into(), Json::Bool(true))));
}

fn children(json: &Json) -> Result<Vec<SmolStr>, Problem> {
    let spelled = |item: &Json| item.as_node_reference().map(SmolStr::new);
    let items =
        if let Json::Array(items) = json { items.iter().map(spelled).collect() } else { None };
    items.ok_or_else(|| {
        Problem::mismatch("a list of node references", json).within(&[Place::Key("children")])
    })
}

fn put_children(members: &mut Members, children: &[SmolStr]) {
    if !children.is_empty() {
        let items = children.iter().map(|id| Json::wrap(reserved::NODE, Json::String(id.clone())));
        members.push(("children".into(), Json::Array(items.collect())));
    }
}

impl Link {
    pub fn parse(json: &Json) -> Result<Self, Problem> {
        let mut link = Self::default();
        for (key, value) in object(json, &[])? {
            match (key.as_str(), value) {
                ("source", Json::String(source)) if !source.is_empty() => {
                    link.source = source.clone()
                }
                ("source", _) => {
                    return Err(Problem::mismatch("a path", value).within(&[Place::Key(key)]));
                }
                ("lazy", _) => link.is_lazy = flag(value, key)?,
                (REPLACES, _) => link.replaces = flag(value, key)?,
                ("children", _) => link.children = children(value)?,
                ("overrides", _) => {
                    for (member, edits) in object(value, &[Place::Key(key)])? {
                        let edits = MemberOverride::parse(edits).map_err(|problem| {
                            problem.within(&[Place::Key(key), Place::Key(member)])
                        })?;
                        link.overrides.insert(member.clone(), edits);
                    }
                }
                _ => link.unknown_keys.push((key.clone(), value.clone())),
            }
        }
        if link.source.is_empty() {
            return Err(Problem::missing("source"));
        }
        Ok(link)
    }

    pub fn to_json(&self) -> Json {
        self.clone().into_json()
    }

    pub fn into_json(self) -> Json {
        let mut members: Members = vec![("source".into(), Json::String(self.source))];
        put_flag(&mut members, "lazy", self.is_lazy);
        put_flag(&mut members, REPLACES, self.replaces);
        put_children(&mut members, &self.children);
        let overrides = self.overrides.into_iter().filter(|(_, edits)| !edits.is_empty());
        let overrides = Members::from_iter(overrides.map(|(member, it)| (member, it.into_json())));
        members
            .extend((!overrides.is_empty()).then(|| ("overrides".into(), Json::Object(overrides))));
        members.extend(self.unknown_keys);
        Json::Object(members)
    }
}

impl MemberOverride {
    fn parse(json: &Json) -> Result<Self, Problem> {
        let mut edits = Self::default();
        for (key, value) in object(json, &[])? {
            match key.as_str() {
                "removed" => edits.is_removed = flag(value, key)?,
                REPLACES => edits.replaces = flag(value, key)?,
                INSTANCE if *value == Json::Null => edits.link = Some(MemberLink::Cut),
                INSTANCE => {
                    let link = Link::parse(value).map_err(|it| it.within(&[Place::Key(key)]))?;
                    edits.link = Some(MemberLink::To(link.into()));
                }
                "children" => edits.children = children(value)?,
                "components" => {
                    let components = object(value, &[Place::Key(key)])?.iter();
                    edits.components = components
                        .map(|(key, json)| {
                            (ComponentKey::parse(key), ComponentOverride::parse(json))
                        })
                        .collect();
                }
                _ => edits.keys.push((key.clone(), value.clone())),
            }
        }
        Ok(edits)
    }

    fn into_json(self) -> Json {
        let mut members = Members::new();
        put_flag(&mut members, "removed", self.is_removed);
        put_flag(&mut members, REPLACES, self.replaces);
        let known =
            self.keys.iter().take_while(|(key, _)| OVERRIDABLE_KEYS.contains(&key.as_str()));
        let place_of_link = members.len() + known.count();
        members.extend(self.keys);
        if let Some(link) = self.link {
            let json = if let MemberLink::To(link) = link { link.into_json() } else { Json::Null };
            members.insert(place_of_link, (INSTANCE.into(), json));
        }
        put_children(&mut members, &self.children);
        if !self.components.is_empty() {
            let components =
                self.components.into_iter().map(|(key, it)| (key.spelled, it.into_json()));
            members.push(("components".into(), Json::Object(components.collect())));
        }
        Json::Object(members)
    }
}

impl ComponentOverride {
    /// Marks an override that a migration cannot take past `save_version`, so that no build applies it.
    pub fn leave_at(&mut self, save_version: u32) {
        let mut json = self.clone().into_json();
        if let Json::Object(members) = &mut json {
            members.push((SAVE_VERSION.into(), Json::Number(save_version.to_string().into())));
        }
        *self = Self::Unknown(json);
    }

    /// The save version that it was [left at](Self::leave_at).
    pub fn save_version(&self) -> Option<u32> {
        let Self::Unknown(json) = self else { return None };
        json.get(SAVE_VERSION)?.as_u32()
    }

    pub fn parse(json: &Json) -> Self {
        let known @ [set, set_at, base] = [SET, SET_AT, BASE].map(|key| json.get(key));
        let has_no_other = json.as_object().map(<[_]>::len) == Some(known.iter().flatten().count());
        match json.sole_member() {
            Some(("removed", Json::Bool(true))) => Self::Removed,
            Some(("value", value)) => Self::Value(value.clone()),
            _ if has_no_other
                && set.or(set_at).is_some()
                && let Some(fields) = Fields::parse(set, set_at) =>
            {
                Self::Set { fields, base: base.cloned() }
            }
            _ => Self::Unknown(json.clone()),
        }
    }

    fn into_json(self) -> Json {
        match self {
            Self::Removed => Json::wrap("removed", Json::Bool(true)),
            Self::Value(value) => Json::wrap("value", value),
            Self::Set { fields, base } => {
                let mut members = fields.into_members();
                members.extend(base.map(|base| (BASE.into(), base)));
                Json::Object(members)
            }
            Self::Unknown(json) => json,
        }
    }
}

/// Redirects the nodes in each list of `children` that a link has, at any depth.
pub(crate) fn redirect_children(link: &mut Json, redirect: &dyn Fn(&str) -> Option<SmolStr>) {
    let redirect_list = |holder: &mut Json| {
        holder.get_mut("children").into_iter().for_each(|it| it.redirect_references(redirect));
    };
    redirect_list(link);
    let Some(Json::Object(overrides)) = link.get_mut("overrides") else { return };
    for (_, edits) in overrides {
        redirect_list(edits);
        edits.get_mut(INSTANCE).into_iter().for_each(|inner| redirect_children(inner, redirect));
    }
}

/// Gives `visit` each change of a component that a link has at any depth, after the instance that it is in.
pub(crate) fn visit_changes<'j>(
    link: &'j Json,
    scope: &Scope,
    visit: &mut dyn FnMut(&Scope, &'j Json),
) {
    let members = |json: Option<&'j Json>| json.and_then(Json::as_object).unwrap_or_default();
    for (member, edits) in members(link.get("overrides")) {
        members(edits.get("components")).iter().for_each(|(_, change)| visit(scope, change));
        if let Some(inner) = edits.get(INSTANCE) {
            visit_changes(inner, &Scope::new(scope.spell(member)), visit);
        }
    }
}

/// As [`visit_changes`].
pub(crate) fn visit_changes_mut(
    link: &mut Json,
    scope: &Scope,
    visit: &mut dyn FnMut(&Scope, &mut Json),
) {
    let Some(Json::Object(overrides)) = link.get_mut("overrides") else { return };
    for (member, edits) in overrides {
        if let Some(Json::Object(changes)) = edits.get_mut("components") {
            changes.iter_mut().for_each(|(_, change)| visit(scope, change));
        }
        if let Some(inner) = edits.get_mut(INSTANCE) {
            visit_changes_mut(inner, &Scope::new(scope.spell(member)), visit);
        }
    }
}

pub(crate) fn has_deep_overrides(link: &Json) -> bool {
    let is_deep = |change: &(SmolStr, Json)| change.1.get(SET_AT).is_some();
    link.get("overrides").and_then(Json::as_object).unwrap_or_default().iter().any(|(_, edits)| {
        edits.get("components").and_then(Json::as_object).unwrap_or_default().iter().any(is_deep)
            || edits.get(INSTANCE).is_some_and(has_deep_overrides)
    })
}
