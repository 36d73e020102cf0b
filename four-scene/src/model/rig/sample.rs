//! A channel's value at a time, by the formulas of glTF 2.0.

use super::{Channel, Interpolation, Property};
use crate::base::math::{narrow, normalise, slerp};

impl Channel {
    /// The value at `time`, in seconds. Before the first keyframe and after the last, theirs holds.
    ///
    /// It is empty if `times` and `values` do not fit each other, which no channel in a scene can do.
    pub fn sample(&self, time: f32) -> Vec<f32> {
        let mut value = Vec::new();
        self.sample_into(time, &mut value);
        value
    }

    pub(crate) fn sample_into(&self, time: f32, result: &mut Vec<f32>) {
        result.clear();
        let Some(width) = self.width() else { return };
        let vector = |index: usize| &self.values[index * width..][..width];
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        let value = |keyframe: usize| vector(if is_cubic { 3 * keyframe + 1 } else { keyframe });

        let next = self.times.partition_point(|&at| at <= time);
        let last = next.saturating_sub(1);
        let is_between = next > 0 && next < self.times.len() && self.times[last] < time;
        if !is_between || self.interpolation == Interpolation::Step {
            return result.extend(value(last));
        }
        let span = f64::from(self.times[next]) - f64::from(self.times[last]);
        let t = (f64::from(time) - f64::from(self.times[last])) / span;
        let (from, to) = (value(last), value(next));
        let line = [(1.0 - t, from), (t, to)];
        match (is_cubic, self.property) {
            (false, Property::Rotation) => {
                result.extend(slerp(quaternion(from), quaternion(to), t))
            }
            (false, _) => result.extend((0..width).map(|axis| blend(&line, axis) as f32)),
            (true, property) => {
                let (t2, t3) = (t * t, t * t * t);
                let spline = [
                    (2.0 * t3 - 3.0 * t2 + 1.0, from),
                    (span * (t3 - 2.0 * t2 + t), vector(3 * last + 2)),
                    (3.0 * t2 - 2.0 * t3, to),
                    (span * (t3 - t2), vector(3 * next)),
                ];
                let at = |axis| blend(&spline, axis);
                match property {
                    Property::Rotation => result.extend(narrow(normalise(std::array::from_fn(at)))),
                    _ => result.extend((0..width).map(|axis| at(axis) as f32)),
                }
            }
        }
    }
}

fn quaternion(value: &[f32]) -> [f32; 4] {
    std::array::from_fn(|axis| value[axis])
}

fn blend(terms: &[(f64, &[f32])], axis: usize) -> f64 {
    terms.iter().fold(0.0, |sum, (weight, vector)| sum + weight * f64::from(vector[axis]))
}
