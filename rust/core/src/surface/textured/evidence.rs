//! Everything that is known of a segment, as numbers for the classifier: its color and pattern, its
//! shape and place, what surrounds it, and what the rest of the building is like.
//!
//! The classifier's weights hold for this list only. After a change, run `cargo xtask kinds --fit`.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::groups::Slope;
use super::layout::Layout;
use super::pattern::Pattern;
use super::segments::Segment;
use crate::mesh::Shape;
use crate::surface::materials::Materials;
use crate::surface::paint::{Paint, to_opponent};
use crate::weather::GroundHeights;

#[derive(Clone)]
pub struct Evidence {
    /// The color and the pattern of its group, which a narrow strip shows too little of by itself.
    pub look: Arc<[f32]>,
    /// The same for the building's main wall.
    pub wall_look: Arc<[f32]>,
    /// All the rest.
    pub own: Vec<f32>,
}

/// What surrounds a segment is looked at this many meters beyond its sides: its frame, and its wall.
const RINGS: [f32; 2] = [0.06, 0.45];
/// Those rays start this far in front of it, and go as far behind.
const STAND_OFF: f32 = 0.5;
/// A face narrower than this, in meters, is a post, a rail or a pipe.
const THIN: f32 = 0.35;
/// How far up a roof over it is looked for, in meters.
const HEADROOM: f32 = 8.0;
/// A building stands on legs if its foot is less solid than this share of its top.
const RAISED: f32 = 0.75;
const GLOSSY: f32 = 0.65;
const MANY_COPIES: usize = 4;

/// What is worked out once for the whole building.
pub struct Context<'a> {
    shape: &'a Shape<'a>,
    ground: &'a GroundHeights,
    layout: &'a Layout<'a>,
    materials: &'a Materials<'a>,
    /// For each smooth patch, 1 if it is flat and 0 if it is round.
    flatness: Vec<f32>,
    /// For each group, its share of what shows as walls, as tops, and in all.
    group_shares: Vec<Vec3>,
    /// For each group.
    looks: Vec<Arc<[f32]>>,
    /// The group with the most wall.
    main_wall: usize,
    height: f32,
    /// The shares of what shows that are thin members, round faces, and wide flat walls.
    thin_share: f32,
    round_share: f32,
    box_share: f32,
    /// Whether it stands on legs.
    is_raised: bool,
}

/// What is seen beside a segment.
#[derive(Clone, Copy)]
struct Beside {
    /// How far it stands out in front, in meters.
    height: f32,
    color: Vec3,
    group: Option<usize>,
}

impl<'a> Context<'a> {
    pub fn new(
        shape: &'a Shape<'a>,
        ground: &'a GroundHeights,
        layout: &'a Layout<'a>,
        materials: &'a Materials<'a>,
    ) -> Context<'a> {
        let (triangles, patches) = (&shape.soup.triangles, &shape.patches.regions);
        let mut facings = vec![(Vec3::ZERO, 0.0); patches.count];
        for (index, triangle) in triangles.iter().enumerate() {
            let facing = &mut facings[patches.of(index)];
            *facing = (facing.0 + triangle.normal * triangle.area, facing.1 + triangle.area);
        }
        let flatness: Vec<f32> = facings.iter().map(|(sum, area)| sum.length() / area).collect();
        let share = |wanted: &dyn Fn(usize) -> bool| {
            let shown = |index: usize| triangles[index].area * shape.openness[index];
            let all = 0..triangles.len();
            all.clone().filter(|&index| wanted(index)).map(shown).sum::<f32>()
                / (all.map(shown).sum::<f32>() + 1e-9)
        };
        let mut group_shares = vec![Vec3::ZERO; layout.groups.leaders.len()];
        for number in 0..layout.segments.len() {
            let slope = layout.groups.slopes[layout.group(number)];
            let is =
                Vec3::new(f32::from(slope == Slope::Wall), f32::from(slope == Slope::Top), 1.0);
            group_shares[layout.group(number)] += is * layout.shown(number);
        }
        let totals = group_shares.iter().sum::<Vec3>() + 1e-9;
        group_shares.iter_mut().for_each(|shares| *shares /= totals);
        let main = (0..group_shares.len())
            .max_by(|&a, &b| group_shares[a].x.total_cmp(&group_shares[b].x));
        let bounds = shape.soup.bounds;
        Context {
            looks: layout.groups.leaders.par_iter().map(|&leader| look(layout, leader)).collect(),
            main_wall: main.unwrap_or(0),
            height: ground.clearance(bounds.center().with_y(bounds.max.y)).max(0.1),
            thin_share: share(&|index| shape.patches.width_at(index) < THIN),
            round_share: share(&|index| flatness[patches.of(index)] < 0.7),
            box_share: share(&|index| {
                Slope::of(triangles[index].normal) == Slope::Wall
                    && flatness[patches.of(index)] > 0.95
                    && shape.patches.width_at(index) > THIN
            }),
            is_raised: solidity(shape, 0.25) < RAISED * solidity(shape, 0.8),
            shape,
            ground,
            layout,
            materials,
            flatness,
            group_shares,
        }
    }

    /// `copies` is how many segments have its look and its size.
    pub fn evidence(&self, number: usize, fine: &Pattern, copies: usize) -> Evidence {
        let (segment, group) = (&self.layout.segments[number], self.layout.group(number));
        let (level, [across, down]) = (segment.color.x + 0.1, fine.ways);
        let mut own = color(segment).to_vec();
        own.extend([segment.spread.x / level, segment.steps.x / level, segment.steps.y / level]);
        own.extend([
            fine.contrast,
            fine.skew,
            fine.direction(),
            across.step,
            down.step,
            across.share,
            down.share,
            down.regularity,
        ]);
        own.extend([
            f32::from(self.materials.is_metal_picture(segment.sheen)),
            segment.sheen.glow,
            f32::from(segment.sheen.gloss > GLOSSY),
        ]);
        self.add_shape(&mut own, number);
        self.add_place(&mut own, number);
        self.add_surroundings(&mut own, number);
        self.add_building(&mut own, number);
        own.push(copies.min(MANY_COPIES) as f32);
        Evidence {
            look: self.looks[group].clone(),
            wall_look: self.looks[self.main_wall].clone(),
            own,
        }
    }

    fn add_shape(&self, numbers: &mut Vec<f32>, number: usize) {
        let (segment, chart) = (&self.layout.segments[number], self.layout.chart(number));
        let (size, triangle) = (segment.rect.size(), chart.faces[0].triangle);
        numbers.extend([
            size.x,
            size.y,
            size.min_element(),
            size.max_element(),
            size.y / (size.x + size.y + 1e-6),
        ]);
        numbers.extend([
            segment.area,
            segment.fill(),
            segment.width(),
            segment.rim_share,
            segment.contrast,
        ]);
        let whole = chart.rect.size();
        numbers.extend([whole.x, whole.y, whole.min_element(), segment.area / chart.area]);
        let own = self.layout.segments_of(segment.chart);
        let others = self.layout.segments[own.clone()].iter().take(64);
        let variety = others.map(|other| other.area * other.color.distance(segment.color));
        numbers.push(variety.sum::<f32>() / chart.area);
        let patch = self.shape.patches.regions.of(triangle);
        numbers.extend([self.shape.patches.width_at(triangle), self.flatness[patch]]);
    }

    fn add_place(&self, numbers: &mut Vec<f32>, number: usize) {
        let (segment, chart) = (&self.layout.segments[number], self.layout.chart(number));
        let (rays, (_, point)) = (&self.shape.rays, self.layout.anchor(self.shape, number));
        let clearance = self.ground.clearance(point);
        let level = |at: f32| clearance + (at - segment.anchor.y) * chart.axes[1].y;
        let [bottom, top] = [segment.rect.max.y, segment.rect.min.y].map(level);
        numbers.extend([chart.normal.y, bottom, top, clearance / self.height, self.height - top]);
        let above = rays.first_hit(point + chart.normal * 0.01, Vec3::Y, HEADROOM);
        numbers.push(above.map_or(HEADROOM, |hit| hit.distance));
    }

    fn add_surroundings(&self, numbers: &mut Vec<f32>, number: usize) {
        let (segment, group) = (&self.layout.segments[number], self.layout.group(number));
        for reach in RINGS {
            let ring = segment.rect.grown(Vec2::splat(reach));
            let middle = ring.center();
            let sides = [
                middle.with_x(ring.min.x),
                middle.with_x(ring.max.x),
                middle.with_y(ring.min.y),
                middle.with_y(ring.max.y),
            ];
            let seen: Vec<Beside> =
                sides.into_iter().filter_map(|at| self.look_at(number, at)).collect();
            let count = seen.len().max(1) as f32;
            let sorted = |of: &dyn Fn(&Beside) -> f32| {
                let mut values: Vec<f32> = seen.iter().map(of).collect();
                values.sort_by(f32::total_cmp);
                [0, values.len() / 2].map(|at| values.get(at).copied().unwrap_or(0.0))
            };
            let share = |wanted: usize| {
                seen.iter().filter(|beside| beside.group == Some(wanted)).count() as f32 / 4.0
            };
            numbers.extend([seen.len() as f32, share(group), share(self.main_wall)]);
            numbers.extend(sorted(&|beside| beside.height));
            numbers.extend(sorted(&|beside| beside.color.distance(segment.color)));
            let off = seen.iter().map(|beside| beside.color - segment.color).sum::<Vec3>() / count;
            numbers.extend([off.x, off.z]);
        }
    }

    fn look_at(&self, number: usize, at: Vec2) -> Option<Beside> {
        let (chart, (_, anchor)) =
            (self.layout.chart(number), self.layout.anchor(self.shape, number));
        let offset = at - self.layout.segments[number].anchor;
        let from =
            anchor + chart.axes[0] * offset.x + chart.axes[1] * offset.y + chart.normal * STAND_OFF;
        let hit = self.shape.rays.first_hit(from, -chart.normal, 2.0 * STAND_OFF)?;
        let (triangle, point) =
            (&self.shape.soup.triangles[hit.triangle], from - chart.normal * hit.distance);
        let color = Paint::new(&self.shape.soup, triangle).color(triangle.weights(point), 0.04).0;
        Some(Beside {
            height: STAND_OFF - hit.distance,
            color: to_opponent(color),
            group: self
                .layout
                .segment_at(hit.triangle, point)
                .map(|other| self.layout.group(other)),
        })
    }

    fn add_building(&self, numbers: &mut Vec<f32>, number: usize) {
        let (groups, group) = (&self.layout.groups, self.layout.group(number));
        let [leader, wall] =
            [group, self.main_wall].map(|group| &self.layout.segments[groups.leaders[group]]);
        numbers.extend(self.group_shares[group].to_array());
        numbers.extend([leader.width(), wall.color.distance(self.layout.segments[number].color)]);
        // In coarse steps, or the trees would learn each generated building by heart.
        numbers.extend(
            [
                self.height / 15.0,
                self.thin_share * 5.0,
                self.round_share * 5.0,
                self.box_share * 5.0,
            ]
            .map(f32::floor),
        );
        // Three times, so that the fit tries it often.
        numbers.extend([f32::from(self.is_raised); 3]);
    }
}

/// The share of level rays that hit the building, round this share of its height.
fn solidity(shape: &Shape, level: f32) -> f32 {
    const RAYS: u16 = 96;
    let bounds = shape.soup.bounds;
    let hits = (0..RAYS).filter(|&ray| {
        let (across, rise) =
            (f32::from(ray) / f32::from(RAYS), (f32::from(ray) * 0.618).fract() - 0.5);
        let way = if ray % 2 == 0 { Vec3::X } else { Vec3::Z };
        let from =
            bounds.min + bounds.size() * (way.zyx() * across + Vec3::Y * (level + 0.3 * rise));
        !shape.rays.is_clear(from - way, way, bounds.size().dot(way) + 2.0)
    });
    hits.count() as f32 / f32::from(RAYS)
}

fn color(segment: &Segment) -> [f32; 8] {
    let (color, level) = (segment.color, segment.color.x + 0.1);
    let chroma = color.yz().length();
    let hue = color.yz() / (chroma + 0.02);
    [
        color.x,
        color.y / level,
        color.z / level,
        chroma,
        chroma / level,
        hue.x,
        hue.y,
        segment.spread.y / level,
    ]
}

fn look(layout: &Layout, number: usize) -> Arc<[f32]> {
    let mut numbers = color(&layout.segments[number]).to_vec();
    numbers.push(layout.chart(number).faces[0].paint.texel_size().min(0.5));
    for pattern in layout.patterns(number) {
        numbers.extend([
            pattern.contrast,
            pattern.skew,
            pattern.kurtosis,
            pattern.direction(),
            pattern.far_direction(),
        ]);
        numbers.push((pattern.far_direction() - 0.5).abs());
        for way in pattern.ways {
            numbers.extend([
                way.step,
                way.sharpness,
                way.peakedness,
                way.share,
                way.skew,
                way.period,
                way.regularity,
            ]);
        }
    }
    numbers.into()
}
