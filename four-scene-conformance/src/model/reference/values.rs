//! What a node holds, as plain values.

use std::collections::BTreeMap;

/// An id as a file would spell it, such as `hall/seat`.
pub type Id = String;

/// A type of component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Light,
    Wire,
    Armour,
    Walk,
    Swim,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Light, Self::Wire, Self::Armour, Self::Walk, Self::Swim];

    pub fn units(self) -> &'static [Unit] {
        match self {
            Self::Light => &[Unit::Hue, Unit::Watts],
            Self::Wire => &[Unit::Target],
            Self::Armour => &[Unit::Rating],
            Self::Walk => &[Unit::WalkSpeed],
            Self::Swim => &[Unit::SwimSpeed],
        }
    }

    pub fn is_in(self, values: &Values) -> bool {
        values.contains_key(&self.units()[0])
    }
}

/// A node key, or a top-level field of a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Name,
    Position,
    Hue,
    Watts,
    Target,
    Rating,
    WalkSpeed,
    SwimSpeed,
}

impl Unit {
    pub fn kind(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|kind| kind.units().contains(&self))
    }

    /// Where a `save_version` step moves this unit's value.
    pub fn migrated(self) -> Self {
        match self {
            Self::WalkSpeed => Self::SwimSpeed,
            Self::SwimSpeed => Self::WalkSpeed,
            other => other,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Number(u32),
    Text(String),
    Node(Id),
    /// An `Entity` that was despawned. It names no node, and never will.
    Dead,
}

/// A node has a component if it has that component's units.
pub type Values = BTreeMap<Unit, Value>;

/// The values of a node that has just been spawned.
pub fn blank(name: &str) -> Values {
    [(Unit::Name, Value::Text(name.into())), (Unit::Position, Value::Number(0))].into()
}

/// One `save_version` step: lights gain ten watts, and walking and swimming change places.
pub fn migrated(values: &Values) -> Values {
    let step = |(&unit, value): (&Unit, &Value)| match (unit, value) {
        (Unit::Watts, Value::Number(watts)) => (unit, Value::Number(watts + 10)),
        _ => (unit.migrated(), value.clone()),
    };
    values.iter().map(step).collect()
}

/// What an override is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Unit(Unit),
    Component(Kind),
    Children,
    Node,
}

impl Part {
    pub fn units(self) -> Vec<Unit> {
        match self {
            Self::Unit(unit) => vec![unit],
            Self::Component(kind) => kind.units().to_vec(),
            Self::Children | Self::Node => Vec::new(),
        }
    }

    /// Makes this part of `to` what it is in `from`, where it may be missing.
    pub fn copy(self, from: &Values, to: &mut Values) {
        for unit in self.units() {
            to.remove(&unit);
            to.extend(from.get(&unit).map(|value| (unit, value.clone())));
        }
    }

    pub fn migrated(self) -> Self {
        match self {
            Self::Unit(unit) => Self::Unit(unit.migrated()),
            Self::Component(kind) => Self::Component(kind.units()[0].migrated().kind().unwrap()),
            other => other,
        }
    }
}
