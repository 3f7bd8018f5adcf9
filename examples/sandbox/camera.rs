//! Between the world and the screen.

use jostle::Vec2;

/// How far in or out the wheel goes. Further, the screen's `f32` coordinates would run out.
const MAX_ZOOM: f32 = 4096.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The point of the world in the middle of the view.
    pub center: Vec2,
    /// The width and height that fit in the view before zooming.
    extent: Vec2,
    zoom: f32,
    y_down: bool,
    /// The view's corners on the screen.
    area: [Vec2; 2],
}

impl Camera {
    pub fn showing(center: Vec2, extent: Vec2, y_down: bool) -> Self {
        Self { center, extent, zoom: 1.0, y_down, area: [Vec2::ZERO, Vec2::ONE] }
    }

    /// Returns a camera in which everything appears `shift` from where it is.
    pub fn showing_moved_by(&self, shift: Vec2) -> Self {
        Self { center: self.center - shift, ..*self }
    }

    pub fn area(&self) -> [Vec2; 2] {
        self.area
    }

    pub fn set_area(&mut self, area: [Vec2; 2]) {
        self.area = area;
    }

    pub fn pixels_per_unit(&self) -> f32 {
        ((self.area[1] - self.area[0]).max(Vec2::ONE) / self.extent).min_element() * self.zoom
    }

    fn scale(&self) -> Vec2 {
        Vec2::new(1.0, if self.y_down { 1.0 } else { -1.0 }) * self.pixels_per_unit()
    }

    pub fn screen(&self, world: Vec2) -> Vec2 {
        (world - self.center) * self.scale() + self.area[0].midpoint(self.area[1])
    }

    pub fn screen_direction(&self, world: Vec2) -> Vec2 {
        world * self.scale().signum()
    }

    pub fn world(&self, screen: Vec2) -> Vec2 {
        (screen - self.area[0].midpoint(self.area[1])) / self.scale() + self.center
    }

    /// Moves the view so that a point of the world lies at a point of the screen.
    pub fn pin(&mut self, world: Vec2, screen: Vec2) {
        self.center += world - self.world(screen);
    }

    pub fn zoom_at(&mut self, screen: Vec2, factor: f32) {
        let world = self.world(screen);
        self.zoom = (self.zoom * factor).clamp(1.0 / MAX_ZOOM, MAX_ZOOM);
        self.pin(world, screen);
    }
}
