//! A building seen from above: what each column of it holds, and how far that is from a wall.

use std::sync::OnceLock;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::math::{Bounds, ramp, to_byte};
use crate::mesh::Triangle;
use crate::model::Placed;

/// In meters, as is all here. Grass grows tall this far out from a wall.
pub const VERGE: f32 = 1.5;
/// A column's width, if the building is no more than this many across.
const COLUMN: f32 = 0.08;
const MAX_COLUMNS: f32 = 1024.0;
/// A blade needs this much room above it.
const HEADROOM: f32 = 0.55;
/// A floor that is no deeper than this under the ground still counts.
const FLUSH: f32 = 0.03;
/// A wall starts within this of the foot, or within this share of the height if that is more.
const WALL_FOOT: [f32; 2] = [1.0, 0.3];
/// Ground that is farther than this below the foot is another level.
const MAX_DROP: f32 = 2.0;
/// Nearer than this to anything that it holds, a blade is at an edge.
const EDGE: f32 = 0.5;
const HEIGHT_STEPS: f32 = 65_000.0;

pub struct Footprint {
    pieces: Vec<Placed>,
    bounds: Bounds,
    grid: OnceLock<ColumnGrid>,
}

/// What a footprint says of a point on the ground.
#[derive(Debug, PartialEq)]
pub enum FootprintPlace {
    Inside,
    Outside(Verge),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verge {
    /// 1 at a wall, and 0 from `VERGE` on.
    pub nearness: f32,
    /// Away from that wall, at any length.
    pub outward: Vec2,
    /// 0 at an edge, and 1 from `EDGE` on.
    pub openness: f32,
    /// Up to what is above.
    pub headroom: f32,
}

impl Verge {
    pub const CLEAR: Verge =
        Verge { nearness: 0.0, outward: Vec2::ZERO, openness: 1.0, headroom: f32::INFINITY };
}

#[derive(Clone, Copy)]
struct Column {
    /// The lowest and the highest that it holds, in steps of the footprint's height.
    low: u16,
    high: u16,
    is_wall: bool,
    /// In how many of the four directions there is a wall.
    walls_round: u8,
    nearness: u8,
    openness: u8,
}

struct ColumnGrid {
    bounds: Bounds,
    width: f32,
    size: IVec2,
    columns: Vec<Column>,
}

impl Footprint {
    /// The work is left for the first question.
    pub fn new(pieces: Vec<Placed>) -> Footprint {
        Footprint { bounds: Placed::bounds_of(&pieces), pieces, grid: OnceLock::new() }
    }

    /// It says nothing of points outside these.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = self.bounds.grown(VERGE);
        bounds.min.y = self.bounds.min.y - MAX_DROP;
        bounds
    }

    pub(super) fn place_of(&self, point: Vec3) -> FootprintPlace {
        let grid = self.grid.get_or_init(|| ColumnGrid::new(self));
        if !grid.bounds.contains(point) {
            return FootprintPlace::Outside(Verge::CLEAR);
        }
        let at = ((point - grid.bounds.min).xz() / grid.width).as_ivec2();
        let column = grid.column(at);
        let is_under = column.low <= column.high && grid.step(point.y - FLUSH) <= column.high;
        let low = grid.bounds.min.y + f32::from(column.low) / HEIGHT_STEPS * grid.bounds.size().y;
        let headroom = if is_under { low - point.y } else { f32::INFINITY };
        if headroom <= HEADROOM || is_under && column.walls_round >= 3 {
            return FootprintPlace::Inside;
        }
        let nearness = |step: IVec2| f32::from(grid.column(at + step).nearness) / 255.0;
        FootprintPlace::Outside(Verge {
            nearness: nearness(IVec2::ZERO),
            outward: [IVec2::X, IVec2::Y].map(|step| nearness(-step) - nearness(step)).into(),
            openness: f32::from(column.openness) / 255.0,
            headroom,
        })
    }
}

impl ColumnGrid {
    fn new(footprint: &Footprint) -> ColumnGrid {
        let bounds = footprint.bounds();
        let width = COLUMN.max(bounds.size().xz().max_element() / MAX_COLUMNS);
        let size = (bounds.size().xz() / width).as_ivec2() + 1;
        let empty = Column {
            low: u16::MAX,
            high: 0,
            is_wall: false,
            walls_round: 0,
            nearness: 0,
            openness: 0,
        };
        let columns = vec![empty; size.element_product() as usize];
        let mut grid = ColumnGrid { bounds, width, size, columns };
        let own = footprint.bounds;
        let wall_foot = own.min.y + WALL_FOOT[0].max(WALL_FOOT[1] * own.size().y);
        for triangle in footprint.pieces.iter().flat_map(|piece| Triangle::all_of(piece, 0)) {
            let is_steep = triangle.normal.y.abs() < 0.5;
            grid.draw(triangle.points, if is_steep { wall_foot } else { f32::NEG_INFINITY });
        }
        grid.count_walls();
        let to_walls = grid.distances(|column| column.is_wall);
        let to_any = grid.distances(|column| column.low <= column.high);
        for (at, column) in grid.columns.iter_mut().enumerate() {
            column.nearness = to_byte(ramp(VERGE, 0.0, to_walls[at] * width));
            column.openness = to_byte(ramp(0.0, EDGE, to_any[at] * width));
        }
        grid
    }

    fn column(&self, at: IVec2) -> &Column {
        let at = at.clamp(IVec2::ZERO, self.size - 1);
        &self.columns[(at.y * self.size.x + at.x) as usize]
    }

    fn step(&self, height: f32) -> u16 {
        ((height - self.bounds.min.y) / self.bounds.size().y * HEIGHT_STEPS) as u16
    }

    /// Into every column that it touches. Below `wall_foot` it is a wall.
    fn draw(&mut self, points: [Vec3; 3], wall_foot: f32) {
        let (origin, scale) = (self.bounds.min.with_y(0.0), Vec3::new(self.width, 1.0, self.width));
        let triangle = Polygon::of(points.map(|point| (point - origin) / scale));
        triangle.slice(2, self.size.y, |z, row| {
            row.slice(0, self.size.x, |x, piece| {
                let [low, high] = piece.range(1);
                let steps = [low, high].map(|height| self.step(height));
                let column = &mut self.columns[(z * self.size.x + x) as usize];
                (column.low, column.high) = (column.low.min(steps[0]), column.high.max(steps[1]));
                column.is_wall |= low <= wall_foot;
            });
        });
    }

    fn count_walls(&mut self) {
        let [across, deep] = self.size.to_array().map(|side| side as usize);
        let rows = (0..deep).map(|z| (z * across, 1, across));
        for (first, stride, count) in rows.chain((0..across).map(|x| (x, across, deep))) {
            let walls = || (0..count).filter(|at| self.columns[first + at * stride].is_wall);
            let Some((start, end)) = walls().next().zip(walls().next_back()) else { continue };
            for at in 0..count {
                self.columns[first + at * stride].walls_round +=
                    u8::from(at > start) + u8::from(at < end);
            }
        }
    }

    /// Each column's chamfer distance from the nearest of some, in columns.
    fn distances(&self, counts: impl Fn(&Column) -> bool) -> Vec<f32> {
        let start = |column: &Column| if counts(column) { 0.0 } else { f32::INFINITY };
        let (mut far, across) = (self.columns.iter().map(start).collect::<Vec<_>>(), self.size.x);
        let steps = [(1, 1.0), (across - 1, 1.41), (across, 1.0), (across + 1, 1.41)];
        for _ in 0..2 {
            // The margin keeps a step that wraps round a row from counting.
            for at in across as usize + 1..far.len() {
                let near = steps.map(|(back, length)| far[at - back as usize] + length);
                far[at] = near.into_iter().fold(far[at], f32::min);
            }
            far.reverse();
        }
        far
    }
}

/// A triangle with up to four straight cuts.
#[derive(Clone, Copy, Default)]
struct Polygon {
    points: [Vec3; 8],
    count: usize,
}

impl Polygon {
    fn of(points: [Vec3; 3]) -> Polygon {
        let mut polygon = Polygon::default();
        points.into_iter().for_each(|point| polygon.push(point));
        polygon
    }

    fn push(&mut self, point: Vec3) {
        if let Some(free) = self.points.get_mut(self.count) {
            *free = point;
            self.count += 1;
        }
    }

    fn range(&self, axis: usize) -> [f32; 2] {
        let Bounds { min, max } = Bounds::of(self.points[..self.count].iter().copied());
        [min[axis], max[axis]]
    }

    /// Cuts it at whole numbers along an axis, and visits the slices that are numbered under `count`.
    fn slice(mut self, axis: usize, count: i32, mut visit: impl FnMut(i32, Polygon)) {
        let [first, last] = self.range(axis).map(|end| (end as i32).clamp(0, count - 1));
        for number in first..last {
            let (line, mut sides) = ((number + 1) as f32, [Polygon::default(); 2]);
            for at in 0..self.count {
                let (from, to) = (self.points[at], self.points[(at + 1) % self.count]);
                sides[usize::from(from[axis] >= line)].push(from);
                if (from[axis] >= line) != (to[axis] >= line) {
                    let cut = from.lerp(to, (line - from[axis]) / (to[axis] - from[axis]));
                    sides.iter_mut().for_each(|side| side.push(cut));
                }
            }
            visit(number, sides[0]);
            self = sides[1];
        }
        visit(last, self);
    }
}
