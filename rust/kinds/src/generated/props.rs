//! What stands on and round a building: chimneys, pipes, porches, yards, awnings, tanks and masts.

use timeworn_core::glam::{Vec2, Vec3};
use timeworn_core::surface::Kind;

use super::builder::{Builder, Paint, Plane};
use super::house::relabelled;
use super::picture::color_near;
use super::tiles::{BARE_WOOD, BRIGHT};
use super::{choose, count, fittings, ratio};

/// `size` is that of the walls, and `top` the height of the roof's top.
pub fn add_all(builder: &mut Builder, size: Vec3, top: f32, (wall, trim): (Kind, Paint)) {
    let is_flat = top < size.y + 0.85;
    let metal = builder.trim(Kind::Metal, None);
    if !is_flat && builder.dice.chance(0.5) {
        let kind =
            choose(&mut builder.dice, &[(Kind::Brick, 5), (Kind::Masonry, 2), (Kind::Plaster, 1)]);
        let (paint, side) = (builder.tile(kind), ratio(&mut builder.dice, [0.5, 1.2]));
        builder.block(
            [paint; 2],
            Vec3::new(0.3 * size.x, size.y, 0.5),
            Vec3::new(side, top - size.y + 1.0, side),
        );
    }
    if builder.dice.chance(0.4) {
        let (foot, sides) =
            (size * Vec3::new(0.45, 0.0, 0.5) + Vec3::Z * 0.12, count(&mut builder.dice, 4, 8));
        builder.tube(metal, [foot, foot.with_y(size.y)], [0.06; 2], sides);
    }
    if is_flat && builder.dice.chance(0.5) {
        let side = ratio(&mut builder.dice, [0.5, 2.0]);
        builder.block(
            [metal; 2],
            Vec3::new(-0.25 * size.x, top, 0.0),
            Vec3::new(side, 0.9, 0.7 * side),
        );
        if builder.dice.chance(0.4) {
            let paint = builder.tile(Kind::Metal);
            tank(
                builder,
                paint,
                Vec3::new(0.2 * size.x, top, 0.0),
                (side + 0.4).min(0.25 * size.x),
                1.0,
            );
        }
    }
    if builder.dice.chance(if is_flat { 0.55 } else { 0.25 }) {
        yard(builder, size, metal);
    }
    if !is_flat && builder.dice.chance(if wall == Kind::Wood { 0.5 } else { 0.25 }) {
        let color = color_near(&mut builder.dice, &BARE_WOOD);
        let paint = if wall == Kind::Wood { trim } else { builder.trim(Kind::Wood, Some(color)) };
        porch(builder, size, paint);
    } else if is_flat && builder.dice.chance(0.15) {
        canopy(builder, size, metal);
    }
    if !is_flat && builder.dice.chance(0.12) {
        stilts(builder, size);
    }
    if builder.dice.chance(0.2) {
        cloth(builder, size, top, metal);
    }
}

fn yard(builder: &mut Builder, size: Vec3, metal: Paint) {
    let (paving, lawn) = (builder.tile(Kind::Paving), builder.tile(Kind::Plant));
    let dice = &mut builder.dice;
    let (margin, height) = (ratio(dice, [2.0, 12.0]), ratio(dice, [0.02, 0.3]));
    let (middle, extent) = match dice.chance(0.5) {
        true => (Vec3::ZERO, size + margin),
        false => (Vec3::Z * (size.z + 0.4 * margin) / 2.0, size.with_z(0.4 * margin)),
    };
    let (bed, has_bed, has_bin) = (
        Vec3::new(0.4 * size.x, ratio(dice, [0.35, 1.2]), 1.2),
        dice.chance(0.5),
        dice.chance(0.5),
    );
    builder.block([paving; 2], middle, extent.with_y(height));
    if has_bed {
        let kind =
            choose(&mut builder.dice, &[(Kind::Plant, 2), (Kind::Brick, 1), (Kind::Concrete, 1)]);
        let sides = if kind == Kind::Plant { lawn } else { builder.tile(kind) };
        builder.block([sides, lawn], Vec3::new(0.25 * size.x, 0.0, size.z / 2.0 + 0.8), bed);
    }
    if has_bin {
        builder.block(
            [metal; 2],
            Vec3::new(size.x / 2.0 + 0.9, 0.0, 0.0),
            Vec3::new(1.1, 1.3, bed.y + 0.6),
        );
    }
}

fn stilts(builder: &mut Builder, size: Vec3) {
    let kind = choose(&mut builder.dice, &[(Kind::Wood, 3), (Kind::Brick, 1), (Kind::Masonry, 1)]);
    let (paint, height, radius) = (
        builder.tile(kind),
        ratio(&mut builder.dice, [0.7, 2.2]),
        ratio(&mut builder.dice, [0.15, 0.6]),
    );
    for corner in (0..4).map(|quarter| Plane::side(quarter, size).0.origin.with_y(0.0) * 0.9) {
        builder.tube(
            paint,
            [corner.with_y(-height), corner],
            [radius; 2],
            if kind == Kind::Wood { 10 } else { 4 },
        );
    }
}

/// A deck with posts and a rail.
fn porch(builder: &mut Builder, size: Vec3, paint: Paint) {
    let planks = builder.tile(Kind::Wood);
    let dice = &mut builder.dice;
    let (depth, height, post, sides) = (
        ratio(dice, [1.2, 5.0]),
        ratio(dice, [0.3, 1.6]),
        ratio(dice, [0.05, 0.2]),
        choose(dice, &[(4, 3), (8, 1)]),
    );
    let (tall, deck) =
        (choose(dice, &[(1.0, 2), (2.4, 1)]), choose(dice, &[(planks, 2), (paint, 1)]));
    builder.block(
        [paint, deck],
        Vec3::new(0.0, height - 0.2, -(size.z + depth) / 2.0),
        Vec3::new(size.x, 0.2, depth),
    );
    let (posts, edge) = ((size.x / 1.8) as u32, -size.z / 2.0 - depth + post);
    let foot = |at: u32| Vec3::new(size.x * (at as f32 / posts as f32 - 0.5), 0.0, edge);
    (0..=posts).for_each(|at| {
        builder.tube(paint, [foot(at), foot(at).with_y(height + tall)], [post; 2], sides)
    });
    builder.tube(
        paint,
        [foot(0), foot(posts)].map(|end| end.with_y(height + 0.9)),
        [0.7 * post; 2],
        sides,
    );
}

/// A flat roof on steel posts, and a sign on a mast.
fn canopy(builder: &mut Builder, size: Vec3, metal: Paint) {
    let color = color_near(&mut builder.dice, &BRIGHT);
    let roof = if builder.dice.chance(0.5) {
        builder.trim(Kind::Roof, Some(color))
    } else {
        relabelled(builder, Kind::Metal, Kind::Roof)
    };
    let extent =
        Vec3::new(ratio(&mut builder.dice, [3.0, 9.0]), 0.4, ratio(&mut builder.dice, [3.0, 14.0]));
    let middle = Vec3::new(0.0, 3.2, (size.z + extent.z) / 2.0);
    builder.block([metal, roof], middle, extent);
    for foot in [0.4, -0.1].map(|along| (middle + Vec3::Z * along * extent.z).with_y(0.0)) {
        builder.block([metal; 2], foot, Vec3::new(0.35, 3.2, 0.35));
    }
    let (foot, board) = (
        Vec3::new(size.x / 2.0 + 2.0, 0.0, size.z),
        Vec2::new(2.0, ratio(&mut builder.dice, [0.8, 2.0])),
    );
    let picture = fittings::sign(&mut builder.dice, board);
    let (sign, plane) = (
        builder.blurred(picture),
        Plane { origin: foot + Vec3::new(-1.0, 7.0, 0.21), right: Vec3::X, down: Vec3::NEG_Y },
    );
    builder.block([metal; 2], foot, Vec3::new(0.4, 7.0, 0.4));
    builder.rect(sign, plane, [Vec2::ZERO, board]);
}

/// An awning, or a flag on a pole.
fn cloth(builder: &mut Builder, size: Vec3, top: f32, metal: Paint) {
    let picture = fittings::stripes(&mut builder.dice);
    let paint = if builder.dice.chance(0.75) {
        builder.blurred(picture)
    } else {
        builder.tile(Kind::Cloth)
    };
    let extent =
        Vec2::new(ratio(&mut builder.dice, [1.0, 3.0]), ratio(&mut builder.dice, [0.6, 1.4]));
    let plane = if builder.dice.chance(0.5) {
        builder.tube(metal, [Vec3::Y * top, Vec3::Y * (top + 2.5)], [0.04; 2], 6);
        Plane { origin: Vec3::Y * (top + 2.5), right: Vec3::X, down: Vec3::NEG_Y }
    } else {
        Plane {
            origin: Vec3::new(-0.4 * size.x, 2.9, size.z / 2.0),
            right: Vec3::X,
            down: Vec3::new(0.0, -0.6, 0.8),
        }
    };
    builder.rect(paint, plane, [Vec2::ZERO, extent]);
    builder.label(&builder.picture(paint).resized(extent), plane, 6);
}

/// A drum with a cone on it, on braced legs of this height.
fn tank(builder: &mut Builder, paint: Paint, foot: Vec3, radius: f32, legs: f32) {
    let dice = &mut builder.dice;
    let (height, sides, leg, leg_sides) = (
        radius * dice.between([1.0, 3.0]),
        count(dice, 8, 24),
        ratio(dice, [0.06, 0.4]).min(0.2 * radius),
        count(dice, 4, 6),
    );
    let levels = [legs - 0.5 * radius.min(legs), legs, legs + height, legs + height + 0.6 * radius]
        .map(|level| foot + Vec3::Y * level);
    let radii = [0.3, 1.0, 1.0, 0.03].map(|share| share * radius);
    (0..3).for_each(|at| {
        builder.tube(paint, [levels[at], levels[at + 1]], [radii[at], radii[at + 1]], sides)
    });
    let corner = |quarter: u32, share: f32| {
        let spread = radius * (1.0 + 0.02 * legs * (1.0 - share));
        foot + [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][quarter as usize % 4] * spread
            + Vec3::Y * legs * share
    };
    for quarter in 0..4 {
        builder.tube(paint, [corner(quarter, 0.0), corner(quarter, 1.0)], [leg; 2], leg_sides);
        for level in [0.0, 0.5].into_iter().filter(|_| legs > 3.0) {
            builder.tube(
                paint,
                [corner(quarter, level + 0.5), corner(quarter + 1, level + 0.5)],
                [0.7 * leg; 2],
                leg_sides,
            );
            builder.tube(
                paint,
                [corner(quarter, level), corner(quarter + 1, level + 0.5)],
                [0.25 * leg; 2],
                4,
            );
        }
    }
}

/// A water tower or a silo, of steel or of timber.
pub fn tower_on_legs(builder: &mut Builder) {
    let color = color_near(&mut builder.dice, &BARE_WOOD);
    let paint = if builder.dice.chance(0.88) {
        builder.tile(Kind::Metal)
    } else {
        builder.trim(Kind::Wood, Some(color))
    };
    let (radius, legs) =
        (ratio(&mut builder.dice, [1.2, 4.0]), ratio(&mut builder.dice, [4.0, 26.0]));
    tank(builder, paint, Vec3::ZERO, radius, legs);
}
