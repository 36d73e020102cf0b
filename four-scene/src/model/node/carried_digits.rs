//! The node key that carries a pose's digits through a binary file, whose floats are `f32`.
//!
//! To a build that does not know the key it is unknown data. Such a build may write it to text, and
//! may edit the pose beside it, so every reader takes it in and drops what no longer fits.

use smol_str::SmolStr;

use super::{Node, Pose, PoseKey};
use crate::base::error::Place;
use crate::codec::json::{Json, Members};
use crate::codec::wire::Problem;

pub(crate) const CARRIED_DIGITS: &str = "four:digits";

impl Pose {
    /// The key and its value, if there are any digits to carry.
    pub fn carried_digits(&self) -> Option<(SmolStr, Json)> {
        let member = |key: PoseKey| Some((key.name().into(), self.digits(key)?.clone()));
        let members: Members = PoseKey::ALL.into_iter().filter_map(member).collect();
        (!members.is_empty()).then(|| (CARRIED_DIGITS.into(), Json::Object(members)))
    }
}

impl Node {
    /// Takes the key out of the unknown ones, once the pose has been read. Digits that a key of the
    /// pose has itself are newer, and stay.
    pub fn take_in_carried_digits(&mut self) -> Result<(), Problem> {
        let Some(carried) = self.other_key(CARRIED_DIGITS).cloned() else { return Ok(()) };
        self.set_other_key(CARRIED_DIGITS, None);
        let malformed = || {
            Problem::mismatch("an object with lists for keys of the pose", &carried)
                .within(&[Place::Key(CARRIED_DIGITS)])
        };
        for (name, list) in carried.as_object().ok_or_else(malformed)? {
            let key = PoseKey::named(name).filter(|_| matches!(list, Json::Array(_)));
            let key = key.ok_or_else(malformed)?;
            if self.pose().digits(key).is_none() {
                self.keep_digits(key, list);
            }
        }
        Ok(())
    }
}
