//! The `serde` feature, in a self-describing format and a binary one.

use jostle_narrow::{Pose, Shape};

use crate::building::nested;
use crate::kit::{Thing, at, rounds};
use crate::properties::answers;

#[test]
fn a_loaded_shape_gives_the_same_bits() {
    rounds(60, 2_000, |dice| {
        let (thing, other, by) = (dice.thing(), dice.thing(), dice.vector(9.0));
        let saved = (&thing.0, thing.1);
        let from_json: (Shape, Pose) = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        let from_bytes = postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
        for (shape, pose) in [from_json, from_bytes] {
            assert_eq!((&shape, pose), saved);
            assert_eq!(answers(&Thing(shape, pose), &other, by, 1.0), answers(&thing, &other, by, 1.0));
        }
    });
}

#[test]
fn the_saved_form_is_stable() {
    let ([a, b, c], radius) = ([[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]], 2.0);
    let forms = [
        (Ok(Shape::point()), r#""point""#, vec![]),
        (Shape::circle(radius), r#"{"circle":{"radius":2.0}}"#, vec![radius]),
        (Shape::rect(b), r#"{"rect":{"size":[2.0,0.0]}}"#, b.to_vec()),
        (
            Shape::capsule(b, c, 0.5),
            r#"{"capsule":{"a":[2.0,0.0],"b":[0.0,2.0],"radius":0.5}}"#,
            vec![2.0, 0.0, 0.0, 2.0, 0.5],
        ),
        (Shape::segment(a, b), r#"{"segment":{"a":[0.0,0.0],"b":[2.0,0.0]}}"#, [a, b].concat()),
        (Shape::polygon([a, b, c]), r#"{"polygon":{"points":[[0.0,0.0],[2.0,0.0],[0.0,2.0]]}}"#, [a, b, c].concat()),
        (Shape::polyline([a, b]), r#"{"polyline":{"points":[[0.0,0.0],[2.0,0.0]]}}"#, [a, b].concat()),
        (
            Shape::compound([(Shape::point(), at(1.0, 2.0))]),
            r#"{"compound":{"parts":[{"shape":"point","pose":{"position":[1.0,2.0],"angle":0.0}}]}}"#,
            vec![1.0, 2.0, 0.0],
        ),
    ];
    let headers: [&[u8]; 8] = [&[0], &[1], &[2], &[3], &[4], &[5, 3], &[6, 2], &[7, 1, 0]];
    for ((shape, json, numbers), header) in forms.into_iter().zip(headers) {
        let bytes: Vec<u8> = header.iter().copied().chain(numbers.into_iter().flat_map(f32::to_le_bytes)).collect();
        assert_eq!(serde_json::to_string(shape.as_ref().unwrap()).unwrap(), json);
        assert_eq!(postcard::to_allocvec(&shape.unwrap()).unwrap(), bytes);
    }
}

#[test]
fn loading_checks_what_the_constructors_check() {
    for (json, words) in [
        (r#"{"circle":{"radius":-1}}"#, "circle radius is -1.0"),
        (r#"{"circle":{"radius":1,"color":2}}"#, "unknown field `color`"),
        (r#"{"ellipse":{}}"#, "unknown variant `ellipse`"),
        (r#"{"polygon":{"points":[[0,0],[2,0],[0,2],[2,2]]}}"#, "polygon crosses itself at edge 1"),
        (
            r#"{"compound":{"parts":[{"shape":"point","pose":{"position":[2e9,0],"angle":0}}]}}"#,
            "compound part position",
        ),
    ] {
        let message = serde_json::from_str::<Shape>(json).unwrap_err().to_string();
        assert!(message.starts_with(words), "{message}");
    }
}

#[test]
fn nesting_is_bounded_before_it_can_overflow_the_stack() {
    let deepest = nested(Shape::MAX_COMPOUND_DEPTH).unwrap();
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&deepest).unwrap()), Ok(deepest));
    assert!(postcard::from_bytes::<Shape>(&[7, 1].repeat(1_000_000)).is_err());
    let error = serde_json::from_str::<Shape>(&r#"{"compound":{"parts":[{"shape":"#.repeat(1000)).unwrap_err();
    assert!(error.to_string().starts_with("compounds are nested more than 8 deep"), "{error}");
}

#[test]
fn damaged_bytes_give_an_error_or_a_valid_shape() {
    // A polygon that claims 2^35 points.
    assert!(postcard::from_bytes::<Shape>(&[5, 0x80, 0x80, 0x80, 0x80, 0x80, 0x01]).is_err());
    rounds(61, 5_000, |dice| {
        let mut bytes = postcard::to_allocvec(&dice.shape()).unwrap();
        assert!(postcard::from_bytes::<Shape>(&bytes[..dice.below(bytes.len())]).is_err());
        let place = dice.below(bytes.len());
        bytes[place] = dice.bits() as u8;
        if let Ok(shape) = postcard::from_bytes::<Shape>(&bytes) {
            assert!(Thing(shape, Pose::IDENTITY).separation(&dice.thing()).distance().is_finite());
        }
    });
}
