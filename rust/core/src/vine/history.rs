//! Keeps a few of a whole building's roots, and makes the wettest of those old plants.

use glam::Vec3;

use super::Footing;
use super::host::Host;
use super::roots::Root;
use crate::nearby::Nearby;
use crate::random::Dice;

/// In meters at density 1: between old plants, from any plant to a young one, and between those above the ground.
const OLD_SPACING: f32 = 6.0;
const YOUNG_SPACING: f32 = 3.8;
const UPPER_SPACING: f32 = 4.5;
/// One above the ground has a ledge within this many meters under it, and as much wall on each side.
const LEDGE: f32 = 0.5;
/// A deck is under this height, and at least this wide, in meters.
const DECK: [f32; 2] = [7.0, 0.9];
/// Roots are compared this many meters in front of their walls, so that each side has its own.
const STAND_OFF: f32 = 1.5;
/// An old stem is this many times as long as its wall is high, plus the second in meters for the roof.
const LENGTH: [f32; 2] = [1.15, 3.0];
/// The heights in meters at which the wall over a root is judged, and the `missing` that it should outlast.
const CLIMB: [f32; 4] = [0.2, 1.0, 2.0, 3.0];
const LASTING: f32 = 0.5;
/// Ivy climbs no higher than this, in meters.
const HIGHEST: f32 = 15.0;
/// All but the first old plant have a share of that length.
const VIGOR: [f32; 2] = [0.7, 1.1];

/// `roots` come best first. So do those that are left.
pub fn thin_out(
    host: &Host,
    mut roots: Vec<Root>,
    density: f32,
    footing: Option<Footing>,
    dice: &mut Dice,
) -> Vec<Root> {
    // A plant gets old where it can climb, on a wall that will last.
    roots.sort_by_cached_key(|root| {
        let heights = CLIMB.map(|height| root.crawler.point + Vec3::Y * height);
        let is_fit = |point: &&Vec3| {
            host.is_allowed(&[**point - 0.1, **point + 0.1])
                && host.is_backed(**point + root.crawler.normal * 0.1, root.crawler.normal)
                && footing.is_none_or(|footing| footing.lasts(**point, LASTING))
        };
        root.is_found.then(|| CLIMB.len() - heights.iter().take_while(is_fit).count())
    });
    let place = |root: &Root| root.crawler.point + root.crawler.normal * STAND_OFF;
    let (mut taken, mut is_first) = (Nearby::default(), true);
    for root in roots.iter_mut().filter(|root| root.is_found && root.is_at_foot) {
        if taken.add_if_alone(place(root), OLD_SPACING / density.sqrt()) {
            let vigor = if std::mem::take(&mut is_first) { VIGOR[1] } else { dice.between(VIGOR) };
            root.old_length = Some(vigor * (LENGTH[0] * wall_height(host, root) + LENGTH[1]));
        }
    }
    // Few stems get round the edge of a deck or a terrace, so those have old plants of their own.
    let mut on_decks = Nearby::default();
    for root in roots.iter_mut().filter(|root| root.is_found && !root.is_at_foot) {
        let is_on_deck = host.clearance(root.crawler.point) < DECK[0]
            && is_on_ledge(host, root)
            && !host.rays.is_clear(
                root.crawler.point + root.crawler.normal * DECK[1],
                Vec3::NEG_Y,
                LEDGE,
            );
        if is_on_deck && on_decks.add_if_alone(place(root), 1.5 * OLD_SPACING / density.sqrt()) {
            (root.birth, root.old_length) =
                (0.0, Some(LENGTH[0] * wall_height(host, root) + LENGTH[1]));
        }
    }
    // A young plant grows up wherever the first can, or a small house might have none.
    let mut is_first = true;
    roots.retain(|root| root.is_at_foot || !root.is_found || is_on_ledge(host, root));
    roots.retain(|root| {
        let spacing = if root.is_at_foot { YOUNG_SPACING } else { UPPER_SPACING };
        root.old_length.is_some()
            || !root.is_found
            || taken.add_if_alone(place(root), spacing / density.sqrt())
            || root.is_at_foot && std::mem::take(&mut is_first)
    });
    roots
}

/// With a broad wall over it. On a pole, or in the midst of a wall, a plant would look stuck on.
fn is_on_ledge(host: &Host, root: &Root) -> bool {
    let (point, normal) = (root.crawler.point + root.crawler.normal * 0.1, root.crawler.normal);
    let beside = |side: f32| point + Vec3::Y.cross(normal) * side + Vec3::Y * 0.4;
    !host.rays.is_clear(point, Vec3::NEG_Y, LEDGE)
        && [-LEDGE, LEDGE].into_iter().all(|side| host.is_backed(beside(side), normal))
}

/// Of the highest roof in the few meters behind a root.
fn wall_height(host: &Host, root: &Root) -> f32 {
    let (point, top) = (root.crawler.point, host.bounds().max.y + 1.0);
    let heights = [0.15, 0.8, 2.0].into_iter().filter_map(|depth| {
        let from = (point - root.crawler.normal * depth).with_y(top);
        Some(top - host.rays.first_hit(from, Vec3::NEG_Y, top - point.y)?.distance - point.y)
    });
    heights.fold(0.0, f32::max).min(HIGHEST)
}
