//! The keyframes of one property of one node.

use std::sync::Arc;

use super::digits::ExactList;
use super::entry::{Unknown, check_finite, invalid};
use crate::SceneValue;
use crate::base::error::Place::{Index, Key};
use crate::base::id::NodeId;
use crate::codec::wire::Problem;

/// What a channel animates.
#[derive(SceneValue, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[scene(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Property {
    /// The node's position: 3 numbers a value.
    Translation,
    /// Its rotation: 4 numbers a value, x, y, z, w.
    Rotation,
    /// Its scale: 3 numbers a value.
    Scale,
    /// The weights of its mesh's morph targets: a number for each.
    MorphWeights,
}

/// How a channel gets from one keyframe to the next, as in glTF.
#[derive(SceneValue, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[scene(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Interpolation {
    /// Each value holds until the next keyframe.
    Step,
    /// At a constant rate. A rotation turns the shorter way round.
    #[default]
    Linear,
    /// A Hermite spline. Each keyframe has an in-tangent, a value and an out-tangent, in that order.
    CubicSpline,
}

/// The keyframes of one property of one node.
#[derive(SceneValue, Clone, Debug, PartialEq)]
pub struct Channel {
    /// The node to animate.
    pub target: NodeId,
    /// If the target is missing, the one node of this name under the clip's root takes its place.
    #[scene(default)]
    pub target_name: String,
    /// What to animate.
    pub property: Property,
    /// How to get from one keyframe to the next.
    #[scene(default)]
    pub interpolation: Interpolation,
    /// When each keyframe is, in seconds. There is at least one, and each is later than the last.
    pub times: Arc<[f32]>,
    /// The numbers of each keyframe in turn.
    pub values: Arc<[f32]>,
    #[scene(transient)]
    pub(super) unknown: Unknown,
    #[scene(transient)]
    pub(super) digits: ChannelDigits,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ChannelDigits {
    pub times: ExactList,
    pub values: ExactList,
}

impl Channel {
    /// A channel with no `target_name`. Adding its clip to a scene fills that in.
    pub fn new(
        target: NodeId,
        property: Property,
        interpolation: Interpolation,
        times: impl Into<Arc<[f32]>>,
        values: impl Into<Arc<[f32]>>,
    ) -> Self {
        let (times, values) = (times.into(), values.into());
        let (target_name, unknown, digits) = Default::default();
        Self { target, target_name, property, interpolation, times, values, unknown, digits }
    }

    /// How many values and tangents there are in all.
    pub(super) fn vectors(&self) -> usize {
        self.times.len() * if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// How many numbers a value has, if the lists agree on that.
    pub(crate) fn width(&self) -> Option<usize> {
        let width = match self.fixed_width() {
            Some(width) => width,
            None => self.values.len().checked_div(self.vectors())?,
        };
        (!self.values.is_empty() && self.values.len() == width * self.vectors()).then_some(width)
    }

    fn fixed_width(&self) -> Option<usize> {
        match self.property {
            Property::Translation | Property::Scale => Some(3),
            Property::Rotation => Some(4),
            Property::MorphWeights => None,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if self.times.is_empty() {
            return Err(invalid(&[Key("times")], "a channel needs a keyframe"));
        }
        check_finite(&[Key("times")], &self.times)?;
        if let Some(index) = self.times.windows(2).position(|pair| pair[0] >= pair[1]) {
            let (earlier, later) = (self.times[index], self.times[index + 1]);
            let message = format!("expected a time after {earlier:?}, found {later:?}");
            return Err(invalid(&[Key("times"), Index(index + 1)], message));
        }
        if self.width().is_none() {
            let expected = match self.fixed_width() {
                Some(width) => (width * self.vectors()).to_string(),
                None => format!("a multiple of {}", self.vectors()),
            };
            let message = format!("expected {expected} numbers, found {}", self.values.len());
            return Err(invalid(&[Key("values")], message));
        }
        check_finite(&[Key("values")], &self.values)
    }
}
