//! Draws the world with macroquad.
//!
//! macroquad has another version of glam, so its `Vec2` is another type. Arrays bridge the two.

use jostle::draw::{Outline, outlines};
use jostle::{BodyRef, Bounds, Ray, ShapeView, Vec2};
use macroquad::prelude::{Color, clear_background, draw_circle, draw_line, draw_rectangle, draw_text, draw_triangle};

use crate::camera::Camera;
use crate::sandbox::Sandbox;
use crate::scenes::period;

pub const TEXT: Color = Color::from_hex(0xdfe4ec);
pub const FREE: Color = Color::from_hex(0x5aa9ff);
pub const CONTACT: Color = Color::from_hex(0xff5c69);
const BACKGROUND: Color = Color::from_hex(0x14171c);
const FIXED: Color = Color::from_hex(0x8d97a8);
const DYNAMIC: Color = Color::from_hex(0x57d18a);
const SENSOR: Color = Color::from_hex(0xffb340);
const JOINT: Color = Color::from_hex(0xc49bff);
const RAY: Color = Color::from_hex(0xffe866);

/// A body of fewer pixels across is drawn as a dot.
const TINY: f32 = 4.0;

pub fn scene(sandbox: &Sandbox) {
    let Sandbox { world, camera, .. } = sandbox;
    clear_background(BACKGROUND);
    let mut points = Vec::new();
    let period = period(world);
    for body in world.bodies() {
        let is_held = sandbox.grip.is_some_and(|grip| grip.body == body.id());
        let color = if is_held { TEXT } else { color(body) };
        self::body(camera, body, color, &mut points);
        for shift in period.into_iter().flat_map(|period| image_shifts(body.bounds(), period)) {
            self::body(&camera.showing_moved_by(shift), body, color, &mut points);
        }
    }
    period.inspect(|&period| edges(camera, period));
    for ends @ [a, b] in world.joints().map(|joint| joint.points().map(|point| camera.screen(point))) {
        if is_in_view(camera, a, a.distance(b)) {
            line(a, b, 1.0, JOINT);
            ends.into_iter().for_each(|end| dot(end, 3.0, JOINT));
        }
    }
    if sandbox.shows_contacts {
        contacts(sandbox);
    }
    if let Some(ends) = sandbox.ray {
        ray(sandbox, ends, &mut points);
    }
    for label in sandbox.script.labels(world) {
        let at = camera.screen(label.at);
        draw_text(&label.text, at.x, at.y, 32.0, if label.lit { CONTACT } else { TEXT });
    }
}

/// Yields how far from a body each image lies that shows its overhang on the other side.
fn image_shifts(bounds: Bounds, [min, max]: [Vec2; 2]) -> impl Iterator<Item = Vec2> {
    let shift = (max - min) * (Vec2::from(bounds.min().cmplt(min)) - Vec2::from(bounds.max().cmpgt(max)));
    let corner = (shift.x != 0.0 && shift.y != 0.0).then_some(shift);
    [shift * Vec2::X, shift * Vec2::Y].into_iter().filter(|shift| *shift != Vec2::ZERO).chain(corner)
}

/// Draws the edges of a world that wraps, and dims what hangs over them.
fn edges(camera: &Camera, period: [Vec2; 2]) {
    let [a, b] = period.map(|corner| camera.screen(corner));
    let [min, max] = [a.min(b), a.max(b)];
    let [from, to] = camera.area();
    let above_and_below = [[from, to.with_y(min.y)], [from.with_y(max.y), to]];
    let beside = [[min.with_x(from.x), max.with_x(min.x)], [min.with_x(max.x), max.with_x(to.x)]];
    for [from, to] in above_and_below.into_iter().chain(beside) {
        let size = (to - from).max(Vec2::ZERO);
        draw_rectangle(from.x, from.y, size.x, size.y, BACKGROUND.with_alpha(0.75));
    }
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
    corners.windows(2).for_each(|ends| line(ends[0], ends[1], 1.0, FIXED));
}

fn color(body: BodyRef<'_>) -> Color {
    let kinds = [(body.is_sensor(), SENSOR), (body.is_fixed(), FIXED), (body.is_dynamic(), DYNAMIC)];
    kinds.into_iter().find_map(|(is, color)| is.then_some(color)).unwrap_or(FREE)
}

fn body(camera: &Camera, body: BodyRef<'_>, color: Color, points: &mut Vec<Vec2>) {
    let bounds = body.bounds();
    let (center, size) = (camera.screen(bounds.center()), bounds.size().max_element() * camera.pixels_per_unit());
    if !is_in_view(camera, center, size) {
        return;
    }
    match body.shape().view() {
        ShapeView::Point => draw_circle(center.x, center.y, 4.0, color),
        _ if size < TINY => dot(center, size.max(1.5), color),
        view => {
            // A small circle looks round with a quarter of its corners.
            let stride = if matches!(view, ShapeView::Circle { .. }) && size < 3.0 * TINY { 4 } else { 1 };
            outlines(body.shape(), body.pose(), |outline| shape(camera, outline, stride, color, points));
            // A spoke, or nothing would show that it rolls.
            if let (ShapeView::Circle { radius }, Some(_)) = (view, body.inertia()) {
                let rim = camera.screen(body.pose().transform_point([radius, 0.0]));
                draw_line(center.x, center.y, rim.x, rim.y, 1.0, color);
            }
        }
    }
}

fn shape(camera: &Camera, outline: Outline<'_>, stride: usize, color: Color, points: &mut Vec<Vec2>) {
    points.clear();
    points.extend(outline.points().iter().step_by(stride).map(|point| camera.screen(*point)));
    if outline.is_closed() {
        if is_convex(outline.points()) {
            let bridged = |point: Vec2| macroquad::math::Vec2::from(point.to_array());
            for side in points[1..].windows(2) {
                draw_triangle(bridged(points[0]), bridged(side[0]), bridged(side[1]), color.with_alpha(0.2));
            }
        }
        points.push(points[0]);
    }
    points.windows(2).for_each(|ends| line(ends[0], ends[1], 1.2, color));
}

/// Only these can be filled with a fan of triangles.
fn is_convex(points: &[Vec2]) -> bool {
    let at = |index: usize| points[index % points.len()];
    let mut turns = (0..points.len()).map(|index| (at(index + 1) - at(index)).perp_dot(at(index + 2) - at(index + 1)));
    turns.clone().all(|turn| turn >= 0.0) || turns.all(|turn| turn <= 0.0)
}

fn contacts(Sandbox { world, camera, .. }: &Sandbox) {
    // Marks shrink as they multiply, so that the bodies still show.
    let shown = || world.frame().contacts().filter(|contact| is_in_view(camera, camera.screen(contact.point()), 0.0));
    let length = (250.0 / (shown().count() as f32).sqrt()).clamp(3.0, 30.0);
    for contact in shown() {
        let point = camera.screen(contact.point());
        dot(point, (length / 3.0).min(5.0), CONTACT);
        line(point, point + camera.screen_direction(contact.normal()) * length, 1.5, CONTACT);
    }
}

/// Draws the ray bright up to its first hit, and marks where it enters each body after that.
fn ray(Sandbox { world, camera, .. }: &Sandbox, ends: [Vec2; 2], points: &mut Vec<Vec2>) {
    let Ok(ray) = Ray::between(ends[0], ends[1]) else { return };
    let [from, to] = ends.map(|end| camera.screen(end));
    line(from, to, 1.5, RAY.with_alpha(0.4));
    world.query().ray_all(ray).for_each(|hit| dot(camera.screen(hit.point()), 4.0, RAY));
    let first = world.query().ray(ray);
    line(from, first.map_or(to, |hit| camera.screen(hit.point())), 2.5, RAY);
    if let Some(hit) = first {
        let point = camera.screen(hit.point());
        world.body(hit.body()).inspect(|target| body(camera, *target, RAY, points));
        line(point, point + camera.screen_direction(hit.normal()) * 24.0, 2.0, TEXT);
    }
    let result = first.map_or("no hit".into(), |hit| format!("first hit at {:.2}", hit.distance()));
    draw_rectangle(to.x + 8.0, to.y - 10.0, 7.0 * result.len() as f32 + 8.0, 20.0, BACKGROUND);
    draw_text(&result, to.x + 12.0, to.y + 4.0, 16.0, RAY);
}

fn is_in_view(camera: &Camera, point: Vec2, margin: f32) -> bool {
    let [min, max] = camera.area();
    (point + margin).cmpge(min).all() && (point - margin).cmple(max).all()
}

fn line(from: Vec2, to: Vec2, width: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, color);
}

fn dot(center: Vec2, size: f32, color: Color) {
    draw_rectangle(center.x - size / 2.0, center.y - size / 2.0, size, size, color);
}
