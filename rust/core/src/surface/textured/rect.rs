//! An upright rectangle on a chart.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Rect {
        points.into_iter().fold(Rect::EMPTY, |rect, point| rect.with(point))
    }

    #[must_use]
    #[inline]
    pub fn with(self, point: Vec2) -> Rect {
        Rect { min: self.min.min(point), max: self.max.max(point) }
    }

    #[must_use]
    pub fn grown(self, margin: Vec2) -> Rect {
        Rect { min: self.min - margin, max: self.max + margin }
    }

    /// What is in both. Its size is negative if they are apart.
    #[must_use]
    pub fn within(self, other: Rect) -> Rect {
        Rect { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn area(self) -> f32 {
        self.size().max(Vec2::ZERO).element_product()
    }

    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}
