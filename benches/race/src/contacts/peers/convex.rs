//! Box2D's shapes and manifold functions, which are the fastest exact tests for capsules and polygons among the peers.

use crate::engine::Tally;
use boxdd_sys::ffi::*;
use jostle_scenes::Form;

/// A position, and the cosine and sine of an angle.
pub type Pose = ([f32; 2], [f32; 2]);

pub enum Convex {
    Segment(b2Segment),
    Polygon(b2Polygon),
    Capsule(b2Capsule),
    Circle(b2Circle),
}

pub fn vector([x, y]: [f32; 2]) -> b2Vec2 {
    b2Vec2 { x, y }
}

impl Convex {
    pub fn new(form: Form) -> Self {
        match form {
            Form::Circle { radius } => Self::Circle(b2Circle { center: vector([0.0; 2]), radius }),
            // SAFETY: the arguments are plain values.
            Form::Rect { half } => Self::Polygon(unsafe { b2MakeBox(half[0], half[1]) }),
            Form::Capsule { half_length, radius } => Self::capsule([[-half_length, 0.0], [half_length, 0.0]], radius),
            Form::Polygon { .. } => Self::polygon(&form.corners()),
        }
    }

    pub fn capsule([from, to]: [[f32; 2]; 2], radius: f32) -> Self {
        Self::Capsule(b2Capsule { center1: vector(from), center2: vector(to), radius })
    }

    pub fn polygon(corners: &[[f32; 2]]) -> Self {
        let corners: Vec<_> = corners.iter().copied().map(vector).collect();
        // SAFETY: the corners outlive the call, and their count is right.
        Self::Polygon(unsafe { b2MakePolygon(&b2ComputeHull(corners.as_ptr(), corners.len() as i32), 0.0) })
    }

    /// Gives the shape to a body.
    ///
    /// # Safety
    /// The body must be live, and the definition must start from Box2D's default.
    pub unsafe fn attach(&self, body: b2BodyId, definition: &b2ShapeDef) {
        // SAFETY: the caller vouches for the body and the definition, and Box2D copies the shape.
        unsafe {
            match self {
                Self::Segment(segment) => b2CreateSegmentShape(body, definition, segment),
                Self::Polygon(polygon) => b2CreatePolygonShape(body, definition, polygon),
                Self::Capsule(capsule) => b2CreateCapsuleShape(body, definition, capsule),
                Self::Circle(circle) => b2CreateCircleShape(body, definition, circle),
            }
        };
    }

    /// Returns the bounds of the shape at the origin, turned so that its x axis is `axis`.
    pub fn bounds(&self, axis: [f32; 2]) -> [f32; 4] {
        let transform = b2Transform { p: vector([0.0; 2]), q: b2Rot { c: axis[0], s: axis[1] } };
        // SAFETY: the shape outlives the call.
        let b2AABB { lowerBound: min, upperBound: max } = unsafe {
            match self {
                Self::Segment(segment) => b2ComputeSegmentAABB(segment, transform),
                Self::Polygon(polygon) => b2ComputePolygonAABB(polygon, transform),
                Self::Capsule(capsule) => b2ComputeCapsuleAABB(capsule, transform),
                Self::Circle(circle) => b2ComputeCircleAABB(circle, transform),
            }
        };
        [min.x, min.y, max.x, max.y]
    }
}

/// Adds the pair's contact, if any. Returns `false` for a pair that Box2D lacks, or takes the other way round.
///
/// Inlined, and the manifold read in place, since a copy of it measurably slows the cheapest pairs.
#[inline(always)]
pub fn collide(a: &Convex, pose_a: Pose, b: &Convex, pose_b: Pose, tally: &mut Tally) -> bool {
    use Convex::*;
    let b_in_a = relative(pose_a, pose_b);
    // SAFETY: both shapes outlive the call.
    let manifold = unsafe {
        match (a, b) {
            (Circle(a), Circle(b)) => b2CollideCircles(a, b, b_in_a),
            (Capsule(a), Circle(b)) => b2CollideCapsuleAndCircle(a, b, b_in_a),
            (Capsule(a), Capsule(b)) => b2CollideCapsules(a, b, b_in_a),
            (Polygon(a), Circle(b)) => b2CollidePolygonAndCircle(a, b, b_in_a),
            (Polygon(a), Capsule(b)) => b2CollidePolygonAndCapsule(a, b, b_in_a),
            (Polygon(a), Polygon(b)) => b2CollidePolygons(a, b, b_in_a),
            (Segment(a), Circle(b)) => b2CollideSegmentAndCircle(a, b, b_in_a),
            (Segment(a), Capsule(b)) => b2CollideSegmentAndCapsule(a, b, b_in_a),
            (Segment(a), Polygon(b)) => b2CollideSegmentAndPolygon(a, b, b_in_a),
            _ => return false,
        }
    };
    let gap = manifold.points[..manifold.pointCount as usize].iter().map(|p| p.separation).fold(0.0, f32::min);
    if gap < 0.0 {
        tally.add(-gap);
    }
    true
}

/// Returns the second pose as seen from the first.
#[inline]
fn relative((from, [cos_a, sin_a]): Pose, (to, [cos_b, sin_b]): Pose) -> b2Transform {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    b2Transform {
        p: b2Vec2 { x: cos_a * x + sin_a * y, y: cos_a * y - sin_a * x },
        q: b2Rot { c: cos_a * cos_b + sin_a * sin_b, s: cos_a * sin_b - sin_a * cos_b },
    }
}
