//! The buttons and the figures beside the view.

use jostle::{BroadPhase, Vec2};
use macroquad::prelude::{
    Color, MouseButton, Rect, draw_rectangle, draw_text, is_mouse_button_pressed, mouse_position, screen_height,
    screen_width,
};

use crate::paint::{CONTACT, FREE, TEXT};
use crate::sandbox::{Action, Sandbox};
use crate::scenes::Pick;

const WIDTH: f32 = 272.0;
const CAPTION_HEIGHT: f32 = 28.0;
const MARGIN: f32 = 10.0;
const BUTTON_HEIGHT: f32 = 24.0;
const LINE_HEIGHT: f32 = 17.0;
/// The one size at which macroquad's own font is crisp.
const FONT: f32 = 16.0;

const PANEL: Color = Color::from_hex(0x21262e);
const BUTTON: Color = Color::from_hex(0x323a46);
const HOVER: Color = Color::from_hex(0x445062);
const CHOSEN: Color = Color::from_hex(0x2563b0);
const FAINT: Color = Color::from_hex(0x98a2b3);

/// Returns the corners of the part of the window that is left for the scene.
pub fn free_area() -> [Vec2; 2] {
    [Vec2::new(WIDTH, CAPTION_HEIGHT), Vec2::new(screen_width(), screen_height())]
}

/// Draws the panel, and returns what was clicked.
pub fn show(sandbox: &Sandbox) -> Option<Action> {
    draw_rectangle(0.0, 0.0, WIDTH, screen_height(), PANEL);
    draw_rectangle(WIDTH, 0.0, screen_width(), CAPTION_HEIGHT, PANEL);
    match &sandbox.error {
        Some(error) => draw_text(error.to_string(), WIDTH, 18.0, FONT, CONTACT),
        None => draw_text(sandbox.script.caption(), WIDTH, 18.0, FONT, TEXT),
    };
    let mut column = Column { y: MARGIN, clicked: None };
    column.controls(sandbox);
    column.figures(sandbox);
    for help in ["left drag    a body, or the view", "right drag   cast a ray", "wheel        zoom"] {
        column.text(help, FAINT);
    }
    column.clicked
}

/// Lays rows out from the top down.
struct Column {
    y: f32,
    clicked: Option<Action>,
}

impl Column {
    fn controls(&mut self, sandbox: &Sandbox) {
        self.text("scene [Tab]", FAINT);
        let is_generated = |pick: &Pick| matches!(pick, Pick::Generated(_));
        let button = |pick: Pick| (pick.name(), Action::Show(pick), pick == sandbox.pick);
        let scenes = Vec::from_iter(Pick::all().filter(|pick| !is_generated(pick)).map(button));
        scenes.chunks(3).for_each(|row| self.buttons(row));
        // The generated scenes are too many for a button each.
        let is_shown = is_generated(&sandbox.pick);
        let next = std::iter::successors(Some(sandbox.pick.next()), |pick| Some(pick.next())).find(is_generated);
        let label = if is_shown { format!("race: {} (next)", sandbox.pick.name()) } else { "the race's scenes".into() };
        self.buttons(&[(&label, Action::Show(next.unwrap_or(sandbox.pick)), is_shown)]);
        self.y += MARGIN;
        if sandbox.pick.has_count() {
            self.buttons(&[("fewer [-]", Action::FewerBodies, false), ("more [+]", Action::MoreBodies, false)]);
        } else {
            self.y += BUTTON_HEIGHT;
        }
        let phase = if sandbox.world.broad_phase() == BroadPhase::Grid { "grid" } else { "sweep and prune" };
        self.buttons(&[(&format!("broad phase: {phase} [B]"), Action::SwitchBroadPhase, false)]);
        self.buttons(&[("pause [P]", Action::Pause, sandbox.paused), ("step [N]", Action::Step, false)]);
        let contacts = ("contacts [C]", Action::ToggleContacts, sandbox.shows_contacts);
        self.buttons(&[("restart [R]", Action::Restart, false), contacts]);
        self.y += MARGIN;
    }

    fn figures(&mut self, sandbox: &Sandbox) {
        let (stats, frame) = (sandbox.world.stats(), sandbox.world.frame());
        for [(name, count), (other_name, other_count)] in [
            [("bodies", stats.bodies()), ("active", stats.active())],
            [("pairs", stats.pairs()), ("contacts", stats.contacts())],
            [("began", frame.began().count()), ("ended", frame.ended().count())],
        ] {
            self.text(&format!("{name:<7}{count:>8}   {other_name:<9}{other_count:>8}"), TEXT);
        }
        self.y += MARGIN;
        self.text(&format!("step {}, in milliseconds", sandbox.steps), FAINT);
        let total: f64 = sandbox.stage_seconds.iter().map(|(_, seconds)| seconds).sum();
        for (stage, seconds) in &sandbox.stage_seconds {
            let share = if total > 0.0 { seconds / total } else { 0.0 };
            draw_rectangle(WIDTH / 2.0 + 20.0, self.y + 3.0, (WIDTH / 2.0 - 30.0) * share as f32, 10.0, FREE);
            self.text(&format!("{stage:<11}{:>8.3}", seconds * 1e3), TEXT);
        }
        self.text(&format!("{:<11}{:>8.3}", "total", total * 1e3), FREE);
        self.y += MARGIN;
    }

    fn text(&mut self, text: &str, color: Color) {
        draw_text(text, MARGIN, self.y + 12.0, FONT, color);
        self.y += LINE_HEIGHT;
    }

    fn buttons(&mut self, row: &[(&str, Action, bool)]) {
        let width = ((WIDTH - 2.0 * MARGIN) / row.len() as f32).floor();
        for (index, &(label, action, is_on)) in row.iter().enumerate() {
            let rect = Rect::new(MARGIN + width * index as f32, self.y, width - 2.0, BUTTON_HEIGHT - 2.0);
            let is_hovered = rect.contains(mouse_position().into());
            let resting = if is_hovered { HOVER } else { BUTTON };
            draw_rectangle(rect.x, rect.y, rect.w, rect.h, if is_on { CHOSEN } else { resting });
            draw_text(label, rect.x + 6.0, rect.y + 15.0, FONT, TEXT);
            if is_hovered && is_mouse_button_pressed(MouseButton::Left) {
                self.clicked = Some(action);
            }
        }
        self.y += BUTTON_HEIGHT;
    }
}
