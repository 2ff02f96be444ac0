//! A house, a shop or a tower: four walls, their trim and a roof.

use timeworn_core::glam::{Vec2, Vec3};
use timeworn_core::surface::Kind;

use super::builder::{Builder, Paint, Plane};
use super::facade::Style;
use super::picture::color_near;
use super::tiles::BARE_WOOD;
use super::{choose, count, props, ratio};

pub const WALLS: [(Kind, u32); 6] = [
    (Kind::Wood, 26),
    (Kind::Brick, 24),
    (Kind::Plaster, 20),
    (Kind::Masonry, 13),
    (Kind::Concrete, 13),
    (Kind::Metal, 4),
];
const TOWER_WALLS: [(Kind, u32); 3] = [(Kind::Concrete, 7), (Kind::Brick, 2), (Kind::Plaster, 1)];

pub fn build(builder: &mut Builder) {
    let is_tower = builder.dice.chance(0.08);
    let kind = choose(&mut builder.dice, if is_tower { &TOWER_WALLS } else { &WALLS });
    let style = Style::new(builder, kind, is_tower);
    let dice = &mut builder.dice;
    let storeys =
        if is_tower { count(dice, 7, 30) } else { choose(dice, &[(1, 4), (2, 4), (3, 2), (4, 1)]) };
    let plan = if is_tower { [10.0, 30.0] } else { [4.0, 18.0] };
    let size = Vec3::new(
        ratio(dice, plan),
        storeys as f32 * style.storey + 0.3,
        ratio(dice, plan).min(22.0),
    );
    let flat_share = match kind {
        Kind::Concrete => 0.9,
        Kind::Brick | Kind::Metal => 0.55,
        Kind::Wood => 0.04,
        _ => 0.15,
    };
    let is_flat = is_tower || dice.chance(flat_share);
    let (is_timbered, is_of_logs) = (
        !is_flat && kind != Kind::Metal && dice.chance(0.25),
        kind == Kind::Wood && dice.chance(0.12),
    );
    let (has_bands, has_corners) = (kind != Kind::Wood && dice.chance(0.35), dice.chance(0.3));
    let (beam, timber) = (ratio(dice, [0.14, 0.45]), color_near(dice, &BARE_WOOD));
    let trim =
        if is_timbered || is_of_logs { builder.trim(Kind::Wood, Some(timber)) } else { style.trim };
    for quarter in 0..4 {
        let (plane, face) = Plane::side(quarter, size);
        style.build(builder, plane, face, quarter == 0);
        for storey in (1..=storeys.min(4)).filter(|_| has_bands || is_timbered) {
            let at = Vec2::new(0.0, face.y - storey as f32 * style.storey - beam / 2.0);
            builder.slab(trim, plane.moved(at, 0.0), Vec2::new(face.x, beam), 0.1);
        }
        if has_corners || is_timbered {
            builder.block([trim; 2], plane.origin.with_y(0.0), Vec3::new(beam, face.y, beam));
        }
        for log in
            (0..(face.y.min(4.0) / (beam + 0.1)) as u32).filter(|_| is_of_logs && quarter > 0)
        {
            let ends = [-0.3, face.x + 0.3].map(|along| {
                plane.point(Vec2::new(along, face.y - (log as f32 + 0.5) * (beam + 0.1)))
            });
            builder.tube(trim, ends, [0.5 * beam + 0.06; 2], 8);
        }
    }
    if builder.dice.chance(0.3) {
        turret(builder, size, style.wall, trim);
    }
    let top = if is_flat {
        flat_roof(builder, size, &style)
    } else {
        pitched_roof(builder, size, style.wall, trim)
    };
    props::add_all(builder, size, top, (kind, trim));
}

/// A round or many-sided tower with a spire, at one corner.
fn turret(builder: &mut Builder, size: Vec3, wall: Paint, trim: Paint) {
    let roof = builder.tile(Kind::Roof);
    let dice = &mut builder.dice;
    let (radius, height, sides) = (
        ratio(dice, [1.2, 3.5]),
        size.y + ratio(dice, [1.0, 14.0]),
        choose(dice, &[(4, 1), (6, 2), (8, 2), (16, 1)]),
    );
    let (foot, taper, spire) = (
        size * Vec3::new(-0.5, 0.0, -0.5),
        dice.between([0.7, 1.1]).min(1.0),
        radius * ratio(dice, [0.7, 4.0]),
    );
    let levels = [0.0, height, height + 0.3, height + 0.3 + spire].map(|level| foot.with_y(level));
    builder.tube(wall, [levels[0], levels[1]], [radius, taper * radius], sides);
    builder.tube(trim, [levels[1], levels[2]], [taper * radius + 0.15; 2], sides);
    builder.tube(roof, [levels[2], levels[3]], [taper * radius + 0.3, 0.03], sides);
}

/// Returns the height of its top.
fn flat_roof(builder: &mut Builder, size: Vec3, style: &Style) -> f32 {
    let like = choose(
        &mut builder.dice,
        &[(Kind::Concrete, 5), (Kind::Paving, 3), (Kind::Roof, 1), (Kind::Metal, 1)],
    );
    let roof = relabelled(builder, like, Kind::Roof);
    let dice = &mut builder.dice;
    let (height, eaves, has_parapet) =
        (ratio(dice, [0.15, 0.8]), dice.between([0.0, 0.5]), dice.chance(0.5));
    let edge = if dice.chance(0.7) { style.trim } else { style.wall };
    let slab = Vec3::new(size.x + eaves, height, size.z + eaves);
    builder.block([edge, roof], Vec3::Y * size.y, slab);
    for (plane, face) in (0..4).map(|quarter| Plane::side(quarter, slab)).filter(|_| has_parapet) {
        let foot =
            plane.point(face * Vec2::new(0.5, 0.0)) + Vec3::Y * size.y - plane.normal() * 0.15;
        builder.block(
            [edge; 2],
            foot,
            plane.right.abs() * face.x
                + plane.normal().abs() * 0.3
                + Vec3::Y * (0.3 + 0.01 * plane.right.x),
        );
    }
    size.y + height
}

fn pitched_roof(builder: &mut Builder, size: Vec3, gable: Paint, trim: Paint) -> f32 {
    let like = choose(
        &mut builder.dice,
        &[(Kind::Roof, 14), (Kind::Wood, 2), (Kind::Metal, 1), (Kind::Plaster, 1)],
    );
    let roof = relabelled(builder, like, Kind::Roof);
    let dice = &mut builder.dice;
    let (pitch, eaves, fascia) =
        (dice.between([0.25, 1.15]), dice.between([0.05, 0.6]), ratio(dice, [0.1, 0.55]));
    let (is_hipped, has_bargeboards) = (dice.chance(0.3) && size.x > size.z, dice.chance(0.4));
    let (has_dormers, has_ridge) = (dice.chance(0.3), dice.chance(0.4));
    let (rise, slope) = (size.z / 2.0 * pitch.tan(), (size.z / 2.0 + eaves) / pitch.cos());
    for quarter in 0..4 {
        let (wall, face) = Plane::side(quarter, size);
        if quarter % 2 == 1 && !is_hipped {
            builder.polygon(
                gable,
                wall,
                &[Vec2::ZERO, Vec2::new(face.x / 2.0, -rise), face * Vec2::X],
            );
            continue;
        }
        let (down, length) =
            (wall.normal() * pitch.cos() - Vec3::Y * pitch.sin(), face.x + 2.0 * eaves);
        let plane = Plane {
            origin: wall.point(Vec2::new(-eaves, -rise)) - wall.normal() * size.z / 2.0,
            down,
            ..wall
        };
        let hip = if is_hipped { (size.z / 2.0 + eaves).min(length / 2.0 - 0.01) } else { 0.0 };
        if has_dormers && !is_hipped && rise > 1.5 {
            let foot = plane.point(Vec2::new(0.35 * length, 0.65 * slope));
            builder.block([gable, roof], foot - Vec3::Y * 0.5, Vec3::new(1.4, 1.7, 1.4));
        }
        if has_ridge {
            builder.tube(
                if has_bargeboards { trim } else { roof },
                [hip, length - hip].map(|along| plane.point(Vec2::X * along)),
                [fascia * 0.6; 2],
                4,
            );
        }
        builder.polygon(
            roof,
            plane,
            &[Vec2::X * hip, Vec2::X * (length - hip), Vec2::new(length, slope), Vec2::Y * slope],
        );
        builder.rect(
            trim,
            Plane { origin: plane.point(Vec2::Y * slope), ..wall },
            [Vec2::ZERO, Vec2::new(length, fascia)],
        );
        for along in
            [-0.1, length - fascia + 0.1].into_iter().filter(|_| has_bargeboards && !is_hipped)
        {
            builder.slab(
                trim,
                plane.moved(Vec2::X * along, -0.7 * fascia),
                Vec2::new(fascia, slope),
                fascia,
            );
        }
    }
    size.y + rise
}

/// A texture of one kind that is put to another use.
pub fn relabelled(builder: &mut Builder, like: Kind, kind: Kind) -> Paint {
    let paint = builder.tile(like);
    let picture = builder.picture(paint).of_kind(kind);
    builder.paint(picture)
}
