//! The geometry of colliders, and what makes each kind usable.

use std::f64::consts::TAU;

use super::check::{self, Check};
use crate::SceneValue;
use crate::base::math::{Vector, difference, dot, length, widen};

/// The geometry of a [`Collider`](super::Collider). 2D shapes lie in the XY plane.
#[derive(SceneValue, Clone, Debug, PartialEq)]
#[scene(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ColliderShape {
    /// A disc, in 2D.
    Circle {
        /// Positive.
        radius: f32,
    },
    /// A rectangle, in 2D.
    Rectangle {
        /// Half of the size along x and y. Positive.
        half_extents: [f32; 2],
    },
    /// A convex polygon, in 2D.
    Polygon {
        /// At least 3 corners, in order either way round, not all on one line.
        vertices: Vec<[f32; 2]>,
    },
    /// An open line of segments, in 2D.
    Polyline {
        /// At least 2, each different from the next.
        vertices: Vec<[f32; 2]>,
    },
    /// A closed, hollow line of segments, in 2D.
    Chain {
        /// At least 3, each different from the next. The last is joined to the first.
        vertices: Vec<[f32; 2]>,
    },
    /// A rod along y with rounded ends, in 2D or 3D.
    Capsule {
        /// Positive.
        radius: f32,
        /// Half of the length between the rounded ends. Positive.
        half_height: f32,
    },
    /// A ball.
    Sphere {
        /// Positive.
        radius: f32,
    },
    /// A cuboid.
    Box {
        /// Half of the size along x, y and z. Positive.
        half_extents: [f32; 3],
    },
    /// A cylinder along y.
    Cylinder {
        /// Positive.
        radius: f32,
        /// Half of the length. Positive.
        half_height: f32,
    },
    /// A cone along y.
    Cone {
        /// The radius of the base. Positive.
        radius: f32,
        /// Half of the length. Positive.
        half_height: f32,
    },
    /// The smallest convex solid around some points.
    ConvexHull {
        /// At least 4.
        points: Vec<[f32; 3]>,
    },
    /// A surface of triangles.
    TriangleMesh {
        /// At least 3.
        vertices: Vec<[f32; 3]>,
        /// Three places in the list of vertices for each triangle, of which there is at least one.
        indices: Vec<u32>,
    },
    /// Terrain, as a grid of heights.
    HeightField {
        /// At least 2.
        rows: u32,
        /// At least 2.
        columns: u32,
        /// One for each point of the grid: rows × columns in all.
        heights: Vec<f32>,
        /// Stretches the field along x, y and z. Positive.
        scale: [f32; 3],
    },
}

impl ColliderShape {
    /// Whether the shape exists only in 2D.
    pub(super) fn is_flat(&self) -> bool {
        use ColliderShape::{Chain, Circle, Polygon, Polyline, Rectangle};
        matches!(
            self,
            Circle { .. } | Rectangle { .. } | Polygon { .. } | Polyline { .. } | Chain { .. }
        )
    }

    pub(super) fn validate(&self) -> Check {
        match self {
            Self::Circle { radius } | Self::Sphere { radius } => {
                check::positive("shape.radius", &[*radius])
            }
            Self::Rectangle { half_extents } => check::positive("shape.half_extents", half_extents),
            Self::Box { half_extents } => check::positive("shape.half_extents", half_extents),
            Self::Capsule { radius, half_height }
            | Self::Cylinder { radius, half_height }
            | Self::Cone { radius, half_height } => {
                check::positive("shape.radius", &[*radius])?;
                check::positive("shape.half_height", &[*half_height])
            }
            Self::Polyline { vertices } => open_line(vertices, 2),
            Self::Chain { vertices } => closed_line(vertices),
            Self::Polygon { vertices } => closed_line(vertices).and_then(|()| convex(vertices)),
            Self::ConvexHull { points } => point_list("shape.points", points, 4),
            Self::TriangleMesh { vertices, indices } => {
                point_list("shape.vertices", vertices, 3)?;
                triangles(indices, vertices.len())
            }
            Self::HeightField { rows, columns, heights, scale } => {
                grid(*rows, *columns, heights)?;
                check::positive("shape.scale", scale)
            }
        }
    }
}

fn point_list<const N: usize>(name: &str, points: &[[f32; N]], least: usize) -> Check {
    check::at_least(name, points.len(), least)?;
    check::finite(name, points.as_flattened())
}

fn open_line(vertices: &[[f32; 2]], least: usize) -> Check {
    point_list("shape.vertices", vertices, least)?;
    match vertices.windows(2).position(|segment| segment[0] == segment[1]) {
        Some(at) => Err(format!("`shape.vertices[{}]` must differ from the one before", at + 1)),
        None => Ok(()),
    }
}

fn closed_line(vertices: &[[f32; 2]]) -> Check {
    open_line(vertices, 3)?;
    if vertices.first() == vertices.last() {
        return Err("`shape.vertices` must not repeat the first at the end; it is implied".into());
    }
    Ok(())
}

type Corner = [Vector<2>; 3];

fn convex(vertices: &[[f32; 2]]) -> Check {
    let mut turns =
        corners(vertices).enumerate().filter_map(|(at, corner)| Some((at, turns_left(corner)?)));
    let Some((_, first_turn)) = turns.next() else {
        return Err("`shape.vertices` must not all lie on one line".into());
    };
    match turns.find(|&(_, turn)| turn != first_turn) {
        Some((at, _)) => Err(format!(
            "`shape.vertices` must form a convex polygon, but the turn reverses at vertex {at}"
        )),
        None if laps(vertices) > 1.5 => {
            Err("`shape.vertices` must form a convex polygon, but they go round more than once"
                .into())
        }
        None => Ok(()),
    }
}

/// How often an outline that always turns the same way goes round. A pentagram does so twice.
fn laps(vertices: &[[f32; 2]]) -> f64 {
    let turns = corners(vertices).map(|corner| {
        let (incoming, outgoing) = edges(corner);
        cross(incoming, outgoing).abs().atan2(dot(incoming, outgoing))
    });
    turns.sum::<f64>() / TAU
}

/// Each vertex of a closed line, between its neighbours.
fn corners(vertices: &[[f32; 2]]) -> impl Iterator<Item = Corner> {
    let count = vertices.len();
    (0..count)
        .map(move |at| [at + count - 1, at, at + 1].map(|index| widen(vertices[index % count])))
}

fn edges([before, at, after]: Corner) -> (Vector<2>, Vector<2>) {
    (difference(at, before), difference(after, at))
}

fn cross(a: Vector<2>, b: Vector<2>) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// `None` if the corner is straight, as far as the rounding of its coordinates can tell.
fn turns_left(corner: Corner) -> Option<bool> {
    let (incoming, outgoing) = edges(corner);
    let cross = cross(incoming, outgoing);
    let reach = corner.map(length).into_iter().fold(0.0, f64::max);
    let rounding = f64::from(f32::EPSILON) * reach * (length(incoming) + length(outgoing));
    (cross.abs() > rounding).then_some(cross > 0.0)
}

fn triangles(indices: &[u32], vertices: usize) -> Check {
    if indices.is_empty() || !indices.len().is_multiple_of(3) {
        let count = indices.len();
        return Err(format!("`shape.indices` must have 3 items for each triangle, found {count}"));
    }
    match indices.iter().enumerate().find(|&(_, &index)| index as usize >= vertices) {
        Some((at, index)) => {
            Err(format!("`shape.indices[{at}]` must be less than {vertices}, found {index}"))
        }
        None => Ok(()),
    }
}

fn grid(rows: u32, columns: u32, heights: &[f32]) -> Check {
    if rows < 2 || columns < 2 {
        return Err(format!(
            "`shape.rows` and `shape.columns` must be at least 2, found {rows} and {columns}"
        ));
    }
    if u64::from(rows) * u64::from(columns) != heights.len() as u64 {
        let count = heights.len();
        return Err(format!("`shape.heights` must have {rows} × {columns} items, found {count}"));
    }
    check::finite("shape.heights", heights)
}
