//! One wall of a house, with its bands, windows, doors and signs: painted in, stuck on, or sunk in.

use std::f32::consts::TAU;

use timeworn_core::glam::{Vec2, Vec3};
use timeworn_core::surface::Kind;

use super::builder::{Builder, Paint, Plane};
use super::picture::{Noise, Picture};
use super::{choose, fittings, ratio};

#[derive(Clone, Copy, PartialEq)]
enum Mount {
    Painted,
    StuckOn,
    Sunk,
}

/// What all walls of one house share.
pub struct Style {
    pub wall: Paint,
    /// What the lowest meters are made of, and how many those are.
    base: Option<(Paint, f32)>,
    pub trim: Paint,
    frame: Paint,
    pub storey: f32,
    mount: Mount,
    window: Paint,
    /// How many panes a side its frame is modeled round; 0 if that is in its picture.
    modeled_panes: u32,
    is_round: bool,
    /// From one window to the next, in meters; 0 for a band of glass.
    bay: f32,
    shutter: Option<Paint>,
    has_sills: bool,
    /// The size of the pieces that its walls are modeled in, each with UVs of its own; 0 if they are whole.
    piece: Vec2,
    /// How thick its walls are, if they have an inner face.
    thickness: f32,
    depth: f32,
}

/// A picture at a place on the wall.
struct Fitting {
    paint: Paint,
    at: Vec2,
    size: Vec2,
    mount: Mount,
}

impl Style {
    pub fn new(builder: &mut Builder, kind: Kind, is_tower: bool) -> Style {
        let dice = &mut builder.dice;
        let storey = dice.between([2.5, 3.9]);
        let trim_kind = match kind {
            Kind::Wood => Kind::Wood,
            Kind::Brick => {
                choose(dice, &[(Kind::Concrete, 4), (Kind::Masonry, 2), (Kind::Wood, 1)])
            }
            Kind::Plaster | Kind::Masonry => choose(dice, &[(kind, 1), (Kind::Wood, 1)]),
            _ => kind,
        };
        let is_modern = matches!(kind, Kind::Concrete | Kind::Metal);
        let frame = (fittings::frame_color(dice), if is_modern { Kind::Metal } else { Kind::Wood });
        let is_band = is_tower && dice.chance(0.6);
        let size = match is_band {
            true => Vec2::new(dice.between([2.0, 6.0]), storey * dice.between([0.5, 0.8])),
            false => Vec2::new(
                ratio(dice, [0.6, if is_modern { 3.0 } else { 1.9 }]),
                storey * dice.between([0.28, 0.62]),
            ),
        };
        let mount = choose(
            dice,
            &[
                (Mount::Painted, if is_tower { 9 } else { 3 }),
                (Mount::StuckOn, 4),
                (Mount::Sunk, 3),
            ],
        );
        let modeled_panes = if mount != Mount::Painted && dice.chance(0.45) {
            choose(dice, &[(1, 3), (2, 2), (3, 1)])
        } else {
            0
        };
        let window = match modeled_panes {
            0 if is_band => {
                let dark = Vec3::splat(dice.between([0.15, 0.5]));
                fittings::window(dice, size, (dark, Kind::Glass))
            }
            0 => fittings::window(dice, size, frame),
            _ => fittings::glass(dice, size),
        };
        let shutter = (!is_modern && dice.chance(0.2))
            .then(|| fittings::door(dice, Vec2::new(0.4, size.y), Kind::Wood));
        let base_kind = choose(
            dice,
            &[(Kind::Concrete, 4), (Kind::Masonry, 3), (Kind::Brick, 3), (Kind::Plaster, 2)],
        );
        let base_height = choose(dice, &[(0.0, 5), (0.5, 3), (1.1, 1), (storey, 3)]);
        let trim_color = (kind == Kind::Wood && dice.chance(0.7)).then_some(frame.0);
        let is_trim_like_wall = dice.chance(0.3);
        let wall = builder.tile(kind);
        let dice = &mut builder.dice;
        Style {
            is_round: modeled_panes == 1 && size.x < 1.6 && dice.chance(0.25),
            bay: if is_band { 0.0 } else { size.x + dice.between([0.9, 3.5]) },
            piece: if dice.chance(0.5) {
                Vec2::new(ratio(dice, [0.35, 4.0]), ratio(dice, [0.8, 8.0]))
            } else {
                Vec2::ZERO
            },
            thickness: if dice.chance(0.3) { ratio(dice, [0.03, 0.5]) } else { 0.0 },
            has_sills: dice.chance(0.5),
            depth: ratio(dice, [0.02, 0.25]),
            wall,
            base: (base_height > 0.0).then(|| (builder.tile(base_kind), base_height)),
            trim: if is_trim_like_wall { wall } else { builder.trim(trim_kind, trim_color) },
            frame: builder.trim(frame.1, Some(frame.0)),
            window: builder.blurred(window),
            shutter: shutter.map(|picture| builder.blurred(picture)),
            storey,
            mount,
            modeled_panes,
        }
    }

    pub fn build(&self, builder: &mut Builder, plane: Plane, size: Vec2, is_front: bool) {
        let mut fittings = if is_front { self.entrance(builder, size) } else { Vec::new() };
        if is_front || builder.dice.chance(0.6) {
            self.add_windows(builder, size, &mut fittings);
        }
        let level = size.y - self.base.map_or(0.0, |base| base.1);
        let is_painted = fittings.iter().any(|fitting| fitting.mount == Mount::Painted)
            || builder.dice.chance(0.15);
        let whole = is_painted.then(|| self.painted_wall(builder, size, level, &fittings));
        // A grid, so that the wall round its holes is one piece.
        let holes = || fittings.iter().filter(|fitting| fitting.mount == Mount::Sunk);
        let [columns, rows] = [0, 1].map(|axis| {
            let mut lines: Vec<f32> =
                holes().flat_map(|hole| [hole.at[axis], hole.at[axis] + hole.size[axis]]).collect();
            lines.extend([0.0, size[axis], [0.0, level][axis]]);
            let mut along = 0.0;
            while self.piece[axis] > 0.0 && along < size[axis] {
                lines.push(along);
                along +=
                    self.piece[axis].max(size[axis] / 12.0) * ratio(&mut builder.dice, [0.4, 2.0]);
            }
            lines.sort_by(f32::total_cmp);
            lines.dedup();
            lines
        });
        for (across, down) in
            columns.windows(2).flat_map(|across| rows.windows(2).map(move |down| (across, down)))
        {
            let cell = [0, 1].map(|end| Vec2::new(across[end], down[end]));
            let middle = cell[0].midpoint(cell[1]);
            if !holes().any(|hole| hole.holds(middle)) {
                let own = self.base.filter(|_| middle.y > level).map_or(self.wall, |base| base.0);
                let shift = if self.piece.x > 0.0 && whole.is_none() {
                    Vec2::new(cell[0].x + 0.3 * cell[0].y, 0.0)
                } else {
                    Vec2::ZERO
                };
                // Some pieces stand out, as pilasters do.
                let out = if self.piece.x > 0.0 && builder.dice.chance(0.15) {
                    builder.dice.within(0.1)
                } else {
                    0.0
                };
                builder.rect(
                    whole.unwrap_or(own),
                    plane.moved(shift, out),
                    cell.map(|corner| corner - shift),
                );
            }
        }
        if self.thickness > 0.0 {
            let inner = plane.moved(size * Vec2::X, -self.thickness - self.depth);
            builder.rect(self.wall, Plane { right: -inner.right, ..inner }, [Vec2::ZERO, size]);
        }
        fittings.iter().for_each(|fitting| self.mount(builder, plane, fitting));
    }

    /// A door, and sometimes a garage or a shop window, and a sign.
    fn entrance(&self, builder: &mut Builder, wall: Vec2) -> Vec<Fitting> {
        let dice = &mut builder.dice;
        let (mut pictures, height) = (Vec::new(), dice.between([1.95, 2.4]));
        let (narrow, wide) = (
            Vec2::new(dice.between([0.85, 1.6]), height),
            Vec2::new(dice.between([2.0, 4.0]), height),
        );
        pictures.push((fittings::door(dice, narrow, Kind::Wood), Vec2::new(0.6, wall.y - height)));
        let beside = Vec2::new(narrow.x + 1.2, wall.y - height);
        let frame = (fittings::frame_color(dice), Kind::Metal);
        match choose(dice, &[(0, 5), (1, 2), (2, 3)]) {
            1 => pictures.push((fittings::door(dice, wide, Kind::Metal), beside)),
            2 => pictures.push((fittings::window(dice, wide - Vec2::Y * 0.4, frame), beside)),
            _ => {}
        }
        if dice.chance(0.4) {
            let size = Vec2::new(ratio(dice, [0.8, 5.0]), ratio(dice, [0.4, 1.6]));
            pictures
                .push((fittings::sign(dice, size), Vec2::new(0.5, wall.y - height - 0.2 - size.y)));
        }
        pictures.retain(|(picture, at)| at.y > 0.0 && at.x + picture.size.x < wall.x);
        let fitting = |(picture, at): (Picture, Vec2)| {
            let is_sign = picture.at(Vec2::ZERO, 0.0).1 == Kind::Unknown;
            let mount =
                if is_sign && self.mount == Mount::Sunk { Mount::StuckOn } else { self.mount };
            Fitting { at, size: picture.size, mount, paint: builder.blurred(picture) }
        };
        pictures.into_iter().map(fitting).collect()
    }

    fn add_windows(&self, builder: &Builder, wall: Vec2, fittings: &mut Vec<Fitting>) {
        let own = builder.picture(self.window).size;
        let bands = (wall.x / (2.0 * own.x)).ceil();
        let (size, bays) = if self.bay > 0.0 {
            (own, (wall.x / self.bay).floor())
        } else {
            (own.with_x(wall.x / bands - 8.0 * self.depth), bands)
        };
        let taken = fittings.len();
        for (storey, bay) in (0..(wall.y / self.storey + 0.1) as u32)
            .flat_map(|storey| (0..bays as u32).map(move |bay| (storey, bay)))
        {
            let at = Vec2::new(
                (bay as f32 + 0.5) * wall.x / bays,
                wall.y - (storey as f32 + 0.56) * self.storey,
            ) - size / 2.0;
            let is_free = |other: &Fitting| {
                (at - 0.5).cmpgt(other.at + other.size).any()
                    || (at + size + 0.5).cmplt(other.at).any()
            };
            if fittings[..taken].iter().all(is_free) {
                fittings.push(Fitting { paint: self.window, at, size, mount: self.mount });
                let mount = if self.mount == Mount::Painted { self.mount } else { Mount::StuckOn };
                let shutters = self
                    .shutter
                    .into_iter()
                    .flat_map(|paint| [-0.42, size.x + 0.02].map(|aside| (paint, aside)));
                fittings.extend(shutters.map(|(paint, aside)| Fitting {
                    paint,
                    at: at + Vec2::X * aside,
                    size: size.with_x(0.4),
                    mount,
                }));
            }
        }
    }

    /// One picture of the whole wall, with dirt and shading painted in.
    fn painted_wall(
        &self,
        builder: &mut Builder,
        size: Vec2,
        level: f32,
        fittings: &[Fitting],
    ) -> Paint {
        let (noise, dirt) = (Noise::new(&mut builder.dice), ratio(&mut builder.dice, [0.02, 0.25]));
        let pixel = builder.pixel.max(0.022).max(size.max_element() / 400.0);
        let painted: Vec<&Fitting> =
            fittings.iter().filter(|fitting| fitting.mount == Mount::Painted).collect();
        let picture = Picture::with_pixel(size, pixel, |at| {
            let (paint, from) = match painted.iter().find(|fitting| fitting.holds(at)) {
                Some(fitting) => (fitting.paint, fitting.at),
                None => (
                    self.base.filter(|_| at.y > level).map_or(self.wall, |base| base.0),
                    Vec2::ZERO,
                ),
            };
            let (color, kind) = builder.picture(paint).at(at - from, pixel);
            let shade =
                (1.0 - at.y.min(size.y - at.y)).max(0.0) + 0.5 * noise.smooth(at / size, [7, 3]);
            (color * (1.0 - dirt * shade), kind)
        });
        builder.paint(picture)
    }

    fn mount(&self, builder: &mut Builder, wall: Plane, fitting: &Fitting) {
        let Fitting { paint, at, size, mount } = *fitting;
        let depth = match mount {
            Mount::Painted => 0.0,
            Mount::StuckOn => 0.5 * self.depth,
            Mount::Sunk => -self.depth,
        };
        let (plane, picture) = (wall.moved(at, depth), builder.picture(paint).clone());
        builder.label(
            &picture,
            plane,
            if paint != self.window {
                8
            } else if self.is_round {
                0
            } else {
                4
            },
        );
        if mount == Mount::Painted {
            return;
        }
        if self.is_round && paint == self.window && mount == Mount::StuckOn {
            let corners: Vec<Vec2> = (0..10u8)
                .map(|at| {
                    (Vec2::from_angle(f32::from(at) * TAU / 10.0) + 1.0) * size.min_element() / 2.0
                })
                .collect();
            builder.polygon(paint, plane, &corners);
            for side in 0..corners.len() {
                builder.tube(
                    self.frame,
                    [side, (side + 1) % corners.len()].map(|at| plane.point(corners[at])),
                    [0.07; 2],
                    4,
                );
            }
            return;
        }
        builder.rect(paint, plane, [Vec2::ZERO, size]);
        builder.rim(self.frame, wall.moved(at, 0.0), size, depth);
        if paint != self.window {
            return;
        }
        let bar = 0.04 + 0.3 * self.depth;
        for (axis, line) in [0, 1]
            .into_iter()
            .flat_map(|axis| (0..=self.modeled_panes).map(move |line| (axis, line)))
            .filter(|_| self.modeled_panes > 0)
        {
            let (mut from, mut extent) = (Vec2::ZERO, size);
            (from[axis], extent[axis]) =
                ((size[axis] - bar) * line as f32 / self.modeled_panes as f32, bar);
            builder.slab(self.frame, plane.moved(from, 0.0), extent, 0.04 + 0.005 * axis as f32);
        }
        if self.has_sills {
            builder.slab(
                self.trim,
                wall.moved(at + Vec2::new(-0.08, size.y), 0.0),
                Vec2::new(size.x + 0.16, 0.14),
                0.14,
            );
        }
    }
}

impl Fitting {
    fn holds(&self, at: Vec2) -> bool {
        at.cmpge(self.at).all() && at.cmplt(self.at + self.size).all()
    }
}
