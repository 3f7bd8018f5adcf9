//! Draws the measured pressures over Henderson's curve, and below that how far they lie from it.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::Sample;
use crate::gas::henderson;

const FONT: &str = "sans-serif";
const CURVE: RGBColor = RGBColor(90, 100, 115);
const MEASURED: RGBColor = RGBColor(213, 94, 0);
const AREA_FRACTIONS: std::ops::Range<f64> = 0.0..0.55;

pub fn draw(samples: &[Sample], path: &Path) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (720, 600)).into_drawing_area();
    page.fill(&WHITE)?;
    let (upper, lower) = page.split_vertically(390);

    let mut chart = ChartBuilder::on(&upper)
        .caption("The pressure of a periodic hard-disc gas", (FONT, 22))
        .margin(16)
        .x_label_area_size(20)
        .y_label_area_size(56)
        .build_cartesian_2d(AREA_FRACTIONS, 1.0..henderson(AREA_FRACTIONS.end))?;
    chart.configure_mesh().max_light_lines(0).label_style((FONT, 16)).y_desc("Z = P A / (N kT)").draw()?;
    let curve = (0..=100).map(|at| AREA_FRACTIONS.end * f64::from(at) / 100.0).map(|at| (at, henderson(at)));
    chart
        .draw_series(LineSeries::new(curve, CURVE.stroke_width(2)))?
        .label("Henderson's equation")
        .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], CURVE.stroke_width(2)));
    chart
        .draw_series(samples.iter().map(|sample| Circle::new((sample.fraction, sample.z), 4, MEASURED.filled())))?
        .label("measured")
        .legend(|(x, y)| Circle::new((x + 10, y), 4, MEASURED.filled()));
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 16)).background_style(WHITE).draw()?;

    let widest = samples.iter().map(|sample| sample.percent_off().abs() + sample.percent_error()).fold(2.0, f64::max);
    let mut chart = ChartBuilder::on(&lower)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(AREA_FRACTIONS, -widest..widest)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .y_labels(5)
        .label_style((FONT, 16))
        .x_desc("area fraction")
        .y_desc("difference, %")
        .draw()?;
    chart.draw_series(LineSeries::new(
        [(AREA_FRACTIONS.start, 0.0), (AREA_FRACTIONS.end, 0.0)],
        CURVE.stroke_width(2),
    ))?;
    chart.draw_series(samples.iter().map(|sample| {
        let [off, error] = [sample.percent_off(), sample.percent_error()];
        ErrorBar::new_vertical(sample.fraction, off - error, off, off + error, MEASURED.filled(), 8)
    }))?;
    Ok(page.present()?)
}
