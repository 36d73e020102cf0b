//! Overrides of both sides that cover the same part of a component, at the same depth or not.
//!
//! They are respelled to set the outermost such part, in all three versions. It then merges as any value does.

use super::sides::Sides;
use crate::base::error::ValuePath;
use crate::codec::json::Json;
use crate::model::link::{ComponentOverride, Fields, Link, MemberLink, MemberOverride};
use crate::model::node::{INSTANCE, Node};

/// The versions of an instance with their overlaps respelled, if they have any.
pub(super) fn aligned(versions: Sides<Option<&Node>>) -> Option<[Node; 3]> {
    let [base, one, another] = versions.into_array();
    let nodes = [base?, one?, another?];
    let [base, one, another] = nodes.map(|node| Link::parse(node.written_link()?).ok());
    let mut links = [base?, one?, another?];
    align_links(links.each_mut()).then(|| {
        let mut nodes = nodes.map(Node::clone);
        for (node, link) in nodes.iter_mut().zip(links) {
            node.set_other_key(INSTANCE, Some(link.into_json()));
        }
        nodes
    })
}

fn align_links([base, one, another]: [&mut Link; 3]) -> bool {
    let mut has_changed = false;
    for (member, edits) in &mut one.overrides {
        let Some(others) = another.overrides.get_mut(member) else { continue };
        let mut former = base.overrides.get(member).cloned().unwrap_or_default();
        if align_members([&mut former, edits, others]) {
            base.overrides.insert(member.clone(), former);
            has_changed = true;
        }
    }
    has_changed
}

fn align_members([base, one, another]: [&mut MemberOverride; 3]) -> bool {
    use ComponentOverride::Set;
    let mut has_changed = match (&mut base.link, &mut one.link, &mut another.link) {
        (Some(MemberLink::To(base)), Some(MemberLink::To(one)), Some(MemberLink::To(another))) => {
            align_links([base, one, another])
        }
        _ => false,
    };
    for (key, change) in &mut one.components {
        let (Set { fields, base: Some(payload) }, Some(Set { fields: others, base: Some(same) })) =
            (change, another.components.get_mut(key))
        else {
            continue;
        };
        let mut former = match base.components.get(key) {
            None => Fields::default(),
            Some(Set { fields, base }) if base.as_ref() == Some(payload) => fields.clone(),
            Some(_) => continue,
        };
        if payload == same && align_fields([&mut former, fields, others], payload) {
            base.components
                .insert(key.clone(), Set { fields: former, base: Some(payload.clone()) });
            has_changed = true;
        }
    }
    has_changed
}

fn align_fields(mut versions: [&mut Fields; 3], payload: &Json) -> bool {
    let outermost = {
        let paths = versions.each_ref().map(|fields| fields.by_path());
        let is_set = |path: &[_]| paths.iter().any(|it| it.contains_key(path));
        let mut outermost = Vec::new();
        for path in versions.iter().flat_map(|fields| fields.paths()) {
            let outer = (1..path.len()).map(|end| &path[..end]).find(|outer| is_set(outer));
            let [former, one, another] = paths.each_ref().map(|it| it.get(path));
            let is_new_to_both = former.is_none() && one.zip(another).is_some_and(|(a, b)| a != b);
            outermost
                .extend(outer.or(is_new_to_both.then_some(path)).map(|it| ValuePath(it.to_vec())));
        }
        outermost.sort_by_cached_key(ValuePath::spelled);
        outermost.dedup();
        outermost
    };
    let payloads = versions.each_ref().map(|fields| fields.applied_to(payload));
    let mut has_changed = false;
    for path in outermost {
        let [Some(former), Some(one), Some(another)] =
            payloads.each_ref().map(|it| it.field(&path))
        else {
            continue;
        };
        // A side that only pins or reverts a part would seem to have left it alone.
        if one == former || another == former {
            continue;
        }
        for (fields, value) in versions.iter_mut().zip([former, one, another]) {
            fields.overlay(Fields::from_iter([(path.clone(), value.clone())]));
        }
        has_changed = true;
    }
    has_changed
}
