//! The keyboard and the mouse.

use jostle::Vec2;
use macroquad::input::{
    KeyCode, MouseButton, get_char_pressed, is_key_down, is_key_pressed, is_mouse_button_down, is_mouse_button_pressed,
    mouse_position, mouse_wheel,
};

use crate::sandbox::{Action, Sandbox};
use crate::scenes::Controls;

/// The zoom for each frame in which the wheel turns. How far it turned has no common unit across systems.
const ZOOM_STEP: f32 = 1.15;

pub fn wants_to_quit() -> bool {
    is_key_pressed(KeyCode::Escape)
}

/// Goes by characters and not by keys, so that `+` works on every layout and a held `n` repeats.
pub fn actions() -> impl Iterator<Item = Action> {
    let typed = std::iter::from_fn(get_char_pressed).filter_map(|character| match character.to_ascii_lowercase() {
        '-' => Some(Action::FewerBodies),
        '+' | '=' => Some(Action::MoreBodies),
        'b' => Some(Action::SwitchBroadPhase),
        'p' => Some(Action::Pause),
        'n' => Some(Action::Step),
        'r' => Some(Action::Restart),
        'c' => Some(Action::ToggleContacts),
        _ => None,
    });
    typed.chain(is_key_pressed(KeyCode::Tab).then_some(Action::NextScene))
}

pub fn controls() -> Controls {
    use KeyCode::{A, D, Down, Left, Right, S, Space, Up, W};
    let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(|key| is_key_down(key) || is_key_pressed(key)));
    Controls {
        direction: Vec2::new(held([Right, D]) - held([Left, A]), held([Down, S]) - held([Up, W])),
        jump: [Up, W, Space].into_iter().any(is_key_pressed),
        fire: is_key_down(Space) || is_key_pressed(Space),
    }
}

/// What the mouse is in the middle of, apart from holding a body.
#[derive(Default)]
pub struct Pointer {
    /// The point of the world that a drag on empty space keeps under the mouse.
    panning: Option<Vec2>,
    aiming: bool,
}

impl Pointer {
    pub fn read(&mut self, sandbox: &mut Sandbox) {
        let screen = Vec2::from(mouse_position());
        let (world, in_view) = (sandbox.camera.world(screen), screen.cmpge(sandbox.camera.area()[0]).all());

        if in_view && is_mouse_button_pressed(MouseButton::Left) {
            sandbox.grab(world);
            self.panning = sandbox.grip.is_none().then_some(world);
        }
        if !is_mouse_button_down(MouseButton::Left) {
            sandbox.release();
            self.panning = None;
        }
        sandbox.drag(world);
        if let Some(held) = self.panning {
            sandbox.camera.pin(held, screen);
        }

        if in_view && is_mouse_button_pressed(MouseButton::Right) {
            (sandbox.ray, self.aiming) = (Some([world; 2]), true);
        }
        if self.aiming {
            self.aiming = is_mouse_button_down(MouseButton::Right);
            // A click without a drag takes the ray away.
            sandbox.ray = sandbox.ray.map(|[from, _]| [from, world]).filter(|[from, to]| self.aiming || from != to);
        }

        if in_view && mouse_wheel().1 != 0.0 {
            sandbox.camera.zoom_at(screen, if mouse_wheel().1 > 0.0 { ZOOM_STEP } else { 1.0 / ZOOM_STEP });
        }
    }
}
