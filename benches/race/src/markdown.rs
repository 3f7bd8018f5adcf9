//! Markdown tables and the numbers in them.

use std::fmt::{Display, Write};

/// Ratios of two times, each with the name of its case.
pub type Ratios = Vec<(String, f64)>;

/// Returns a sentence with the geometric mean and the least of the ratios, or `None` if there are none.
pub fn summary(what: &str, ratios: &Ratios) -> Option<String> {
    let (worst, least) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let mean = (ratios.iter().map(|ratio| ratio.1.ln()).sum::<f64>() / ratios.len() as f64).exp();
    Some(format!("{what}: geometric mean {mean:.2}, least {least:.2} ({worst})."))
}

/// A table whose rows also go to the terminal as they are measured.
pub struct Table(String);

impl Table {
    pub fn new<T: Display>(titles: impl IntoIterator<Item = T>) -> Self {
        let titles: Vec<String> = titles.into_iter().map(|title| title.to_string()).collect();
        let mut table = Self(String::new());
        table.row(&titles);
        table.line(&format!("|---|{}", "--:|".repeat(titles.len() - 1)));
        table
    }

    pub fn row<T: Display>(&mut self, cells: impl IntoIterator<Item = T>) {
        let mut line = String::from("|");
        cells.into_iter().for_each(|cell| write!(line, " {cell} |").expect("a string takes any text"));
        self.line(&line);
    }

    /// Adds a paragraph below the rows.
    pub fn note(&mut self, text: &str) {
        self.line(&format!("\n{text}"));
    }

    /// Adds the [`summary`] of the ratios below the rows.
    pub fn summary(&mut self, what: &str, ratios: &Ratios) {
        if let Some(text) = summary(what, ratios) {
            self.note(&text);
        }
    }

    pub fn finish(self) -> String {
        println!();
        self.0
    }

    fn line(&mut self, line: &str) {
        println!("{line}");
        self.0 += line;
        self.0.push('\n');
    }
}

/// Writes about three significant digits, or a dash for an engine that did not run.
pub fn number(value: impl Into<Option<f64>>) -> String {
    match value.into() {
        None => "-".into(),
        Some(value) if value < 10.0 => format!("{value:.2}"),
        Some(value) if value < 100.0 => format!("{value:.1}"),
        Some(value) => whole(value.round() as usize),
    }
}

/// Writes a whole number with commas between its thousands.
pub fn whole(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", whole(value / 1000), value % 1000) }
}
