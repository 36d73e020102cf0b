//! A fourJS node's `transform`.

use crate::base::error::DiagnosticKind;
use crate::codec::wire::AXES;
use crate::import::holder::{Holder, all};
use crate::import::source::Value;
use crate::model::node::{NodeMatrix, PoseKey, Transform};

const KEYS: [&str; 6] =
    ["position", "rotation", "scale", "pivot", "matrixAutoUpdate", "localMatrix"];

pub(super) fn read<'s>(holder: &mut Holder<'_, 's>, source: Value<'s>) {
    if holder.object(source).is_none() {
        return;
    }
    let identity = Transform::IDENTITY;
    holder.node().transform = Transform {
        position: vector(holder, source.get("position")).unwrap_or(identity.position),
        rotation: vector(holder, source.get("rotation")).unwrap_or(identity.rotation),
        scale: vector(holder, source.get("scale")).unwrap_or(identity.scale),
    };
    holder.node().details_mut().pivot = vector(holder, source.get("pivot")).unwrap_or_default();
    holder.node().details_mut().matrix = matrix(holder, source).map(NodeMatrix::boxed);
    for key in PoseKey::ALL {
        let their_key = if key == PoseKey::Matrix { "localMatrix" } else { key.name() };
        holder.keep_digits(key, source.get(their_key));
    }
    holder.keep_all_but(source, &KEYS);
}

fn vector<'s, const N: usize>(
    holder: &mut Holder<'_, 's>,
    source: Option<Value<'s>>,
) -> Option<[f32; N]> {
    let source = holder.object(source?)?;
    let axes: [&str; N] = std::array::from_fn(|index| AXES[index]);
    holder.keep_all_but(source, &axes);
    all(axes.map(|axis| holder.required(source, axis).and_then(|value| holder.float(value))))
}

/// The matrix that takes the place of the other members, if one does.
fn matrix<'s>(holder: &mut Holder<'_, 's>, source: Value<'s>) -> Option<[f32; 16]> {
    let is_automatic = source.get("matrixAutoUpdate").map_or(Some(true), |it| holder.flag(it))?;
    match (is_automatic, source.get("localMatrix")) {
        (true, None) => None,
        (true, Some(matrix)) => {
            let message = "a matrix needs \"matrixAutoUpdate\": false beside it".to_owned();
            holder.error(matrix, DiagnosticKind::InvalidValue, message);
            None
        }
        (false, None) => Some(Transform::IDENTITY.to_matrix([0.0; 3])),
        (false, Some(matrix)) => holder.floats(matrix, false),
    }
}
