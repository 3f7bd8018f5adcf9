//! The character mover.

use jostle::{Mover, Slide, Vec2};
use pyo3::prelude::*;

use crate::arrays::{Array, Output, column};
use crate::state::State;
use crate::table::{Arguments, Refusal, Row, unknown};
use crate::worlds::Worlds;

/// The attributes of Python's `Mover`.
#[derive(FromPyObject)]
pub struct Settings {
    up: Option<[f32; 2]>,
    max_slope: Option<f32>,
    step_height: f32,
    snap: Option<f32>,
    skin: Option<f32>,
    drop_through: bool,
    carry: bool,
    mask: Option<u64>,
    push: f32,
}

impl Settings {
    fn mover(self) -> Mover {
        let mover = self.up.map_or_else(Mover::top_down, Mover::new);
        let mover = self.max_slope.into_iter().fold(mover, Mover::with_max_slope);
        let mover = self.snap.into_iter().fold(mover, Mover::with_snap);
        let mover = self.skin.into_iter().fold(mover, Mover::with_skin);
        let mover = self.mask.into_iter().fold(mover, Mover::with_mask);
        let mover = mover.with_step_height(self.step_height).with_drop_through(self.drop_through);
        mover.with_carry(self.carry).with_push(self.push)
    }
}

/// A slide for each row, with the id of its floor.
#[pyclass(frozen, module = "jostle._core")]
pub struct Slides {
    slides: Vec<(Slide, i64)>,
    batch_size: Option<usize>,
}

/// Moves each body in turn, or none, or only tests the moves. The columns are the ids and the translations.
#[pyfunction]
pub fn slide(
    py: Python<'_>,
    worlds: &Worlds,
    arguments: Arguments<'_>,
    settings: Settings,
    is_test: bool,
) -> PyResult<Slides> {
    let table = arguments.table(worlds)?;
    let mover = settings.mover();
    let with_floor = |state: &State, slide: Slide| {
        let floor = state.id_of(slide.floor_body());
        (slide, floor)
    };
    let test = |state: &State, row: Row| -> Result<Slide, Refusal> {
        Ok(state.world.test_move(state.body(row.id(0))?.id(), row.vector(1), &mover)?)
    };
    let slides = worlds.run(py, table.len(), || {
        if is_test {
            return worlds.collect(&table, |state, row| Ok(with_floor(state, test(state, row)?)));
        }
        let mut slides = Vec::with_capacity(table.len());
        let edit = |state: &mut State, row: Row| {
            let key = state.body(row.id(0))?.id();
            let slide = state.world.move_and_slide(key, row.vector(1), &mover)?;
            slides.push(with_floor(state, slide));
            Ok(())
        };
        worlds.edit_after_check(&table, |state, row| test(state, row).map(drop), edit)?;
        Ok(slides)
    })?;
    Ok(Slides { slides, batch_size: worlds.batch_size() })
}

#[pymethods]
impl Slides {
    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Array<'py>> {
        let slides = &self.slides;
        match name {
            "position" => column(py, slides, |(slide, _)| slide.position()),
            "translation" => column(py, slides, |(slide, _)| slide.translation()),
            "on_floor" => column(py, slides, |(slide, _)| slide.on_floor()),
            "on_wall" => column(py, slides, |(slide, _)| slide.on_wall()),
            "on_ceiling" => column(py, slides, |(slide, _)| slide.on_ceiling()),
            "crushed" => column(py, slides, |(slide, _)| slide.is_crushed()),
            "floor" => column(py, slides, |(_, floor)| *floor),
            "floor_normal" => column(py, slides, |(slide, _)| slide.floor_normal().unwrap_or(Vec2::NAN)),
            "floor_velocity" => column(py, slides, |(slide, _)| slide.floor_velocity()),
            _ => Err(unknown(name).into()),
        }
    }

    /// Returns the row, the body's id, the point, the normal and the part of each hit.
    fn hits<'py>(&self, py: Python<'py>) -> PyResult<[Array<'py>; 5]> {
        let rows = (0..).zip(&self.slides);
        let hits: Vec<(i64, _)> =
            rows.flat_map(|(row, (slide, _))| slide.hits().iter().map(move |hit| (row, hit))).collect();
        Ok([
            column(py, &hits, |(row, _)| *row)?,
            column(py, &hits, |(_, hit)| hit.tag() as i64)?,
            column(py, &hits, |(_, hit)| hit.point())?,
            column(py, &hits, |(_, hit)| hit.normal())?,
            column(py, &hits, |(_, hit)| i64::from(hit.part()))?,
        ])
    }

    fn slide_velocity<'py>(&self, py: Python<'py>, arguments: Arguments<'_>) -> PyResult<Array<'py>> {
        let table = arguments.table_for(self.batch_size)?;
        let rows = (0..self.batch_size.unwrap_or(1)).flat_map(|world| table.rows(world));
        let velocities = rows
            .zip(&self.slides)
            .map(|(row, (slide, _))| row.attempt(|row| Ok(slide.slide_velocity(row.point(0, "velocity")?))));
        Vec2::array(velocities.collect::<PyResult<_>>()?, py)
    }
}
