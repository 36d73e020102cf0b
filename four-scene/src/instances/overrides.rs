//! Listing, pinning and reverting overrides.

use smol_str::SmolStr;

use crate::budget::Budget;
use crate::component::split_key;
use crate::error::{Result, quote};
use crate::format::Site;
use crate::host::INSTANCE;
use crate::id::{NodeId, Scope, Slot};
use crate::json::Json;
use crate::prefab::{Change, Entry, Instance, Link, OVERRIDABLE_KEYS, collapse};
use crate::scene::Scene;

/// What an override is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OverridePart {
    /// A key of the node itself, such as `name` or `position`.
    Key(String),
    /// A top-level field of a component.
    Field {
        /// The component's saved name.
        component: String,
        /// The field's saved name.
        field: String,
    },
    /// A whole component: one that is added, removed, or has no fields.
    Component(String),
    /// The node's children: some were added, moved here or reordered.
    Children,
    /// The node, which is removed.
    Node,
}

impl OverridePart {
    /// Makes an [`OverridePart::Key`].
    pub fn key(key: &str) -> Self {
        Self::Key(key.to_owned())
    }

    /// Makes an [`OverridePart::Field`].
    pub fn field(component: &str, field: &str) -> Self {
        Self::Field { component: component.to_owned(), field: field.to_owned() }
    }

    /// Makes an [`OverridePart::Component`].
    pub fn component(name: &str) -> Self {
        Self::Component(name.to_owned())
    }
}

/// One way in which an instance differs from its prefab.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Override {
    node: NodeId,
    part: OverridePart,
    is_applied: bool,
}

impl Override {
    /// The member, or for the order of the prefab's roots the instance.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// What is overridden.
    pub fn part(&self) -> &OverridePart {
        &self.part
    }

    /// False for one that is only being kept, because its target is gone or it cannot be migrated.
    pub fn is_applied(&self) -> bool {
        self.is_applied
    }
}

/// # Overrides
///
/// Whatever differs from the prefab is an override. One that has been loaded from a file, or pinned,
/// stays an override even while it equals the prefab, until it is reverted.
impl Scene {
    /// How a loaded instance differs from its prefab.
    ///
    /// ```
    /// # use four_scene::{LoadOptions, OverridePart, Scene};
    /// # let mut lamp = Scene::new();
    /// # lamp.spawn("bulb");
    /// # let file = lamp.to_bytes()?;
    /// # let mut scene = Scene::new();
    /// # scene.set_load_options(LoadOptions::new().resolver(move |_: &str| Ok(file.clone())));
    /// # let corner = scene.spawn("corner");
    /// scene.instantiate(corner, "lamp.scene.bin")?;
    /// let bulb = scene.find("corner/bulb").unwrap();
    /// scene.set_visible(bulb, false)?;
    ///
    /// let hidden = scene.overrides(corner)?.remove(0);
    /// assert_eq!((hidden.node(), hidden.part()), (bulb, &OverridePart::key("visible")));
    /// scene.revert(corner, bulb, hidden.part())?;
    /// assert_eq!(scene.is_visible(bulb), Some(true));
    /// # Ok::<(), four_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the node is not a loaded instance, or a member's component cannot be saved.
    pub fn overrides(&self, instance: NodeId) -> Result<Vec<Override>> {
        let (link, _) = self.current_link(self.loaded_instance(instance)?)?;
        let (scope, expansion) = (self.host.scope(instance), &self.host.prefabs.loaded[&instance]);
        let own = (!link.children.is_empty()).then_some(Override {
            node: instance,
            part: OverridePart::Children,
            is_applied: true,
        });
        let mut listed = Vec::from_iter(own);
        for (member, entry) in &link.overrides {
            let in_prefab = NodeId::spelled(member);
            let exists = expansion.template.index.contains_key(&in_prefab);
            let mut list = |part, is_applied| {
                listed.push(Override { node: scope.id(in_prefab), part, is_applied })
            };
            let of_node = [
                entry.is_removed.then_some(OverridePart::Node),
                (!entry.children.is_empty()).then_some(OverridePart::Children),
            ];
            let keys = entry.keys.iter().map(|(key, _)| OverridePart::key(key));
            of_node.into_iter().flatten().chain(keys).for_each(|part| list(part, exists));
            for (key, change) in &entry.components {
                let is_applied =
                    exists && !expansion.unapplied.contains(&(member.clone(), key.clone()));
                match change {
                    Change::Set { fields, .. } => fields.iter().for_each(|(field, _)| {
                        list(OverridePart::field(split_key(key).0, field), is_applied)
                    }),
                    _ => list(OverridePart::component(split_key(key).0), is_applied),
                }
            }
        }
        Ok(listed)
    }

    /// Makes a member's node key, field or whole component an override as it is now, so that later
    /// edits of the prefab do not reach it.
    ///
    /// # Errors
    ///
    /// If the node is not a member, or has no such part.
    pub fn pin(&mut self, member: NodeId, part: &OverridePart) -> Result<()> {
        let slot = self.host.tree.existing(member)?;
        let (instance, index) = self
            .host
            .owner(member)
            .ok_or_else(|| self.refuse(slot, "is not a member of an instance"))?;
        let instance_slot = self.loaded_instance(instance)?;
        let mut link = self.store_edits(instance_slot)?;
        let expansion = &self.host.prefabs.loaded[&instance];
        let spelled = expansion.template.members[index].spelled.clone();
        if let OverridePart::Component(name) | OverridePart::Field { component: name, .. } = part
            && let Some(payload) = self.host.payload(slot, name)?
            && expansion.unapplied.contains(&(spelled.clone(), payload.key(name)))
        {
            let reason = format!(
                "has an override of {} that is not applied; revert that first",
                quote(name)
            );
            return Err(self.refuse(slot, &reason));
        }
        let entry = link.overrides.entry(spelled).or_default();
        let payload = |name: &str| {
            self.host
                .payload(slot, name)?
                .ok_or_else(|| self.refuse(slot, &format!("has no component {}", quote(name))))
        };
        // The link only has to name the part, and `store_edits` takes its value from the member.
        match part {
            OverridePart::Key(key) if OVERRIDABLE_KEYS.contains(&key.as_str()) => {
                entry.set_key(key, Json::Null)
            }
            OverridePart::Component(name) => {
                drop(entry.components.insert(payload(name)?.key(name), Change::Value(Json::Null)))
            }
            OverridePart::Field { component, field } => {
                let payload = payload(component)?;
                let value = payload.json.get(field).ok_or_else(|| {
                    self.refuse(
                        slot,
                        &format!("has no field {} in {}", quote(field), quote(component)),
                    )
                })?;
                let nothing = Change::Set { fields: Vec::new(), base: None };
                if let Change::Set { fields, .. } =
                    entry.components.entry(payload.key(component)).or_insert(nothing)
                    && fields.iter().all(|(pinned, _)| pinned != field)
                {
                    fields.push((field.into(), value.clone()));
                }
            }
            _ => return Err(self.refuse(slot, &format!("cannot have {part:?} pinned"))),
        }
        self.store_link(instance_slot, &link);
        self.store_edits(instance_slot).map(drop)
    }

    /// Removes one of an instance's overrides, so that the part follows the prefab again. It does
    /// nothing if there is no such override.
    ///
    /// A component that is reverted, even in one field, starts its transient fields afresh. Reverting
    /// [`OverridePart::Node`] or [`OverridePart::Children`] does so for all of the instance's members.
    ///
    /// # Errors
    ///
    /// If `instance` is not a loaded instance, or what results is refused by a validator. Nothing has
    /// changed then.
    pub fn revert(&mut self, instance: NodeId, node: NodeId, part: &OverridePart) -> Result<()> {
        let slot = self.loaded_instance(instance)?;
        let before = self.store_edits(slot)?;
        let (mut link, scope) = (before.clone(), self.host.scope(instance));
        let member = member_of(&link, &scope, node);
        match member.as_ref().and_then(|member| link.overrides.get_mut(member)) {
            Some(entry) => forget(entry, part),
            None if node == instance && *part == OverridePart::Children => link.children.clear(),
            None => return Ok(()),
        }
        let result = self.reapply(slot, node, part, link);
        if result.is_err() {
            self.reapply(slot, node, part, before)?;
        }
        result
    }

    /// Makes one part of a member what `link` says.
    fn reapply(
        &mut self,
        slot: Slot,
        node: NodeId,
        part: &OverridePart,
        mut link: Link,
    ) -> Result<()> {
        let instance = self.host.tree.node(slot).id;
        let template =
            self.host.prefabs.loaded.get(&instance).map(|expansion| expansion.template.clone());
        let owner = self.host.owner(node).filter(|&(owner, _)| owner == instance);
        let target = owner.zip(self.host.tree.slot(node)).zip(template);
        let changes_the_tree = matches!(part, OverridePart::Node | OverridePart::Children)
            || *part == OverridePart::key(INSTANCE);
        if changes_the_tree {
            collapse(&mut self.host, slot);
            return self.load_instance(slot, link, self.new_budget());
        }
        let Some((((_, index), member_slot), template)) = target else {
            self.store_link(slot, &link);
            return Ok(());
        };
        let entry = link.overrides.entry(template.members[index].spelled.clone()).or_default();
        let result = self.load_more(Budget::UNLIMITED.clone(), |loader, _| match part {
            OverridePart::Field { component: name, .. } | OverridePart::Component(name) => {
                Instance::new(loader, slot, &template).redo_component(
                    index,
                    member_slot,
                    name,
                    entry,
                );
            }
            OverridePart::Key(key) => {
                let result = Instance::new(loader, slot, &template).reset_key(
                    index,
                    member_slot,
                    key,
                    entry,
                );
                result.unwrap_or_else(|problem| {
                    loader.findings.error(Site::node(member_slot), problem)
                });
            }
            OverridePart::Children | OverridePart::Node => {}
        });
        self.store_link(slot, &link);
        result
    }

    /// Brings the link of a loaded instance up to date with its members, and returns it.
    fn store_edits(&mut self, slot: Slot) -> Result<Link> {
        let (link, warnings) = self.current_link(slot)?;
        let node = self.host.tree.node(slot);
        if let Some(expansion) = self.host.prefabs.loaded.get_mut(&node.id)
            && let Some(Ok(before)) = node.link().map(Link::parse)
        {
            // An edit may have taken the place of an override that was only being kept.
            expansion
                .unapplied
                .retain(|(member, key)| link.change(member, key) == before.change(member, key));
        }
        self.store_link(slot, &link);
        self.warnings.extend(warnings);
        Ok(link)
    }

    fn store_link(&mut self, slot: Slot, link: &Link) {
        let node = self.host.tree.node_mut(slot);
        node.set_other_key(INSTANCE, Some(link.to_json()));
        if let Some(expansion) = self.host.prefabs.loaded.get_mut(&node.id) {
            expansion.unapplied.retain(|(member, key)| link.change(member, key).is_some());
        }
    }
}

fn member_of(link: &Link, scope: &Scope, node: NodeId) -> Option<SmolStr> {
    link.overrides.keys().find(|member| scope.id(NodeId::spelled(member)) == node).cloned()
}

fn forget(entry: &mut Entry, part: &OverridePart) {
    match part {
        OverridePart::Key(key) => entry.keys.retain(|(other, _)| other != key),
        OverridePart::Component(name) => entry.components.retain(|key, _| split_key(key).0 != name),
        OverridePart::Field { component, field } => {
            entry.components.retain(|key, change| match change {
                Change::Set { fields, .. } if split_key(key).0 == component => {
                    fields.retain(|(other, _)| other != field);
                    !fields.is_empty()
                }
                _ => true,
            })
        }
        OverridePart::Children => entry.children.clear(),
        OverridePart::Node => entry.is_removed = false,
    }
}
