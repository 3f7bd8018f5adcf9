//! Draws time against body count on log-log axes.

use crate::markdown::whole;

/// One engine's seconds a frame at ascending body counts.
pub struct Line {
    pub name: &'static str,
    pub points: Vec<(usize, f64)>,
}

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 480.0;
/// The axes' place on the page, with room for tick labels on the left and the legend on the right.
const LEFT: f64 = 80.0;
const RIGHT: f64 = 610.0;
const TOP: f64 = 45.0;
const BOTTOM: f64 = 425.0;
/// Okabe and Ito's colors, which color-blind readers tell apart, with grey and brown for their yellow.
const COLORS: [&str; 9] =
    ["#d55e00", "#e69f00", "#009e73", "#0072b2", "#56b4e9", "#cc79a7", "#8c564b", "#000000", "#888888"];
const FRAME_BUDGET: f64 = 1.0 / 60.0;

/// Whole powers of ten, laid along the page.
struct Axis {
    powers: [i32; 2],
    ends: [f64; 2],
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Self {
        let powers = values.map(f64::log10);
        let (low, high) = (powers.clone().fold(f64::MAX, f64::min), powers.fold(f64::MIN, f64::max));
        Self { powers: [low.floor() as i32, high.ceil() as i32], ends }
    }

    fn place(&self, value: f64) -> f64 {
        let [low, high] = self.powers.map(f64::from);
        (self.ends[0] + (self.ends[1] - self.ends[0]) * (value.log10() - low) / (high - low)).round()
    }

    fn ticks(&self) -> impl Iterator<Item = (i32, f64)> {
        (self.powers[0]..=self.powers[1]).map(|power| (power, self.place(10_f64.powi(power))))
    }
}

pub fn svg(title: &str, lines: &[Line]) -> String {
    let points = || lines.iter().flat_map(|line| &line.points);
    let bodies = Axis::covering(points().map(|point| point.0 as f64), [LEFT, RIGHT]);
    let time = Axis::covering(points().map(|point| point.1).chain([FRAME_BUDGET]), [BOTTOM, TOP]);
    let middle = (LEFT + RIGHT) / 2.0;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<title>{title}</title><rect width="100%" height="100%" fill="white"/>"#),
        text(middle, TOP - 18.0, "middle", title),
        text(middle, BOTTOM + 42.0, "middle", "bodies"),
    ];
    for (power, x) in bodies.ticks() {
        parts.push(format!(r##"<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>"##));
        parts.push(text(x, BOTTOM + 20.0, "middle", &whole(10_usize.pow(power as u32))));
    }
    for (power, y) in time.ticks() {
        parts.push(format!(r##"<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>"##));
        parts.push(text(LEFT - 8.0, y + 4.0, "end", &duration(power)));
    }
    let budget = time.place(FRAME_BUDGET);
    parts.push(format!(r##"<path d="M{LEFT} {budget}H{RIGHT}" stroke="#666" stroke-dasharray="2 4"/>"##));
    parts.push(text(LEFT + 6.0, budget - 6.0, "start", "60 frames a second"));
    // In reverse, so that the first lines lie on top.
    for (at, line) in lines.iter().enumerate().rev() {
        let (color, width) = (COLORS[at % COLORS.len()], if line.name.starts_with("jostle") { 3.0 } else { 1.5 });
        let stroke = format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#);
        let places: Vec<_> = line.points.iter().map(|&(n, t)| (bodies.place(n as f64), time.place(t))).collect();
        let path: Vec<_> = places.iter().map(|(x, y)| format!("{x},{y}")).collect();
        parts.push(format!(r#"<polyline points="{}" {stroke}/>"#, path.join(" ")));
        parts.extend(places.iter().map(|(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="3" fill="{color}"/>"#)));
        let y = TOP + 10.0 + 22.0 * at as f64;
        parts.push(format!(r#"<path d="M{} {y}h26" {stroke}/>"#, RIGHT + 20.0));
        parts.push(text(RIGHT + 54.0, y + 4.0, "start", line.name));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}

/// Writes ten to the `power` seconds.
fn duration(power: i32) -> String {
    let (unit, least) =
        [("s", 0), ("ms", -3), ("µs", -6)].into_iter().find(|unit| power >= unit.1).unwrap_or(("ns", -9));
    format!("{} {unit}", 10_f64.powi(power - least))
}
