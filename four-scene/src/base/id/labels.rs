//! Remembering how ids were typed.

use smol_str::{SmolStr, ToSmolStr};

use super::{IdMap, NodeId};
use crate::base::error::quote;

/// In bytes. Text spells a label out for each reference, of which binary holds only 8 bytes.
pub(super) const LONGEST: usize = 1024;

/// Refuses a spelling that no file may have.
pub(crate) fn check_label(label: &str) -> Result<(), String> {
    match label.len() {
        0 => Err("an id cannot be empty".to_owned()),
        1..=LONGEST => Ok(()),
        length => {
            Err(format!("the id {} has {length} bytes, and the most is {LONGEST}", quote(label)))
        }
    }
}

/// The ids that a file spelled other than as digits, so that they are written back as typed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels(IdMap<SmolStr>);

impl Labels {
    /// Reads an id, and remembers its spelling if that is a label.
    #[inline]
    pub fn read(&mut self, text: &str) -> Result<NodeId, String> {
        match NodeId::from_digits(text.as_bytes()) {
            Some(id) => Ok(id),
            None => self.read_label(text),
        }
    }

    fn read_label(&mut self, label: &str) -> Result<NodeId, String> {
        check_label(label)?;
        let id = NodeId::spelled(label);
        let known = self.0.entry(id).or_insert_with(|| label.into());
        if known != label {
            let (label, known) = (quote(label), quote(known));
            return Err(format!("{label} and {known} hash to the same id; change one of them"));
        }
        Ok(id)
    }

    #[inline]
    pub fn get(&self, id: NodeId) -> Option<&str> {
        self.0.get(&id).map(SmolStr::as_str)
    }

    /// Notes the spelling of a prefab's member, whose id is known already.
    pub fn learn(&mut self, id: NodeId, label: SmolStr) {
        self.0.insert(id, label);
    }

    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    pub fn forget(&mut self, id: NodeId) {
        self.0.remove(&id);
    }

    /// The id as a file spells it.
    pub fn spell(&self, id: NodeId) -> SmolStr {
        self.0.get(&id).cloned().unwrap_or_else(|| id.to_smolstr())
    }

    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &str)> {
        self.0.iter().map(|(&id, label)| (id, label.as_str()))
    }

    /// Learns the spellings of ids that have none here.
    pub fn extend(&mut self, other: Self) {
        for (id, label) in other.0 {
            self.0.entry(id).or_insert(label);
        }
    }
}
