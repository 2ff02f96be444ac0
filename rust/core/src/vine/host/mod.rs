//! The model as a plant sees it: where there is footing, and what must be kept clear.

mod doors;
mod kit;
mod lips;
mod panes;
mod spots;
mod zones;

pub use doors::Door;
use glam::{Vec3, Vec4};
pub use lips::{Lip, Lips};
pub use spots::{Spot, Spots};
use zones::{ClearZone, Zones};

use super::{MarkerRole, Settings};
use crate::bake::{Face, Site};
use crate::math::Bounds;
use crate::mesh::{Hit, Rays, Soup, Triangle};
use crate::model::Model;
use crate::weather::wetness;

/// Under this exposure a surface is indoors, and over the second it is surely not.
const OUTDOORS: [f32; 2] = [0.16, 0.45];
/// How far behind a leaf's corner the host may be, in meters.
pub const BACKING: f32 = 0.45;
/// A surface whose normal rises more than this is a top or a roof, and less than its negative a soffit.
pub const WALL_SLOPE: f32 = 0.4;

pub struct Host<'a> {
    soup: Soup<'a>,
    site: &'a Site,
    /// Of the model and the apron.
    bounds: Bounds,
    /// Round a wall of a kit, strips that stand for its neighbors, each with a triangle that it is like.
    apron: Vec<(usize, Triangle)>,
    /// The height that stems start from, on a piece that is off the ground.
    floor: Option<f32>,
    pub rays: Rays,
    /// The one face that vines keep to, if there is one.
    pub front: Option<Vec3>,
    pub doors: Vec<Door>,
    /// Doors and the user's volumes, and the space in front of glass.
    zones: Zones,
    views: Zones,
}

impl<'a> Host<'a> {
    pub fn new(model: &'a Model, site: &'a Site, settings: &Settings) -> Host<'a> {
        let soup = Soup::new(model).split(&site.splits);
        let apron = kit::apron(&soup, settings);
        let mut bounds = soup.bounds;
        bounds.extend(apron.iter().flat_map(|(_, triangle)| triangle.points));
        let floor = model.stacking.filter(|stacking| stacking.is_raised()).map(|_| bounds.min.y);
        let rays =
            Rays::new(soup.visible().chain(apron.iter().map(|(like, triangle)| (*like, triangle))));
        let [zones, views] = [(); 2].map(|()| Zones::new(Vec::new()));
        let (front, doors) = (None, Vec::new());
        let mut host = Host { soup, site, bounds, apron, floor, rays, front, doors, zones, views };
        host.front = kit::front(&host, settings);
        let marked = settings.marked(MarkerRole::Door).map(|(_, place)| Door::marked(&host, place));
        let found = if settings.finds_doors { doors::find(&host) } else { Vec::new() };
        host.doors = doors::without_doubles(marked.chain(found));
        let zones = (host.doors.iter().map(Door::zone))
            .chain(settings.marked(MarkerRole::KeepOut).map(|(_, place)| ClearZone::new(place)));
        host.zones = Zones::new(zones.collect());
        host.views = Zones::new(panes::zones(&host));
        host
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn triangles(&self) -> impl Iterator<Item = (usize, &Triangle)> {
        self.soup.visible().chain(self.apron.iter().map(|(like, triangle)| (*like, triangle)))
    }

    /// How far `point` is above the ground.
    pub fn clearance(&self, point: Vec3) -> f32 {
        self.floor.map_or_else(|| self.site.ground.clearance(point), |floor| point.y - floor)
    }

    /// Whether it is a piece of an upper storey, whose stems carry on those from below.
    pub fn is_raised(&self) -> bool {
        self.floor.is_some()
    }

    /// How far a point is under the next storey's piece, in meters; infinite if there is none. What
    /// gets there carries on in that piece's growth: turning aside or hanging from it would mark the seam.
    pub fn below_seam(&self, point: Vec3) -> f32 {
        if self.soup.model.is_bearing() { self.soup.bounds.max.y - point.y } else { f32::INFINITY }
    }

    /// 1 where stems cross from storey to storey in any piece of a kit, falling to 0 beside that.
    pub fn at_crossing(&self, point: Vec3) -> f32 {
        let is_stacked = self.is_raised() || self.soup.model.is_bearing();
        let front = self.front.filter(|_| is_stacked);
        front.map_or(0.0, |front| kit::at_crossing(self.soup.bounds, front, point))
    }

    pub fn wetness(&self, point: Vec3, normal: Vec3) -> f32 {
        wetness(self.fields_at(point, normal))
    }

    /// Whether a stem may lie at `point`, just off a surface with this normal.
    pub fn has_footing(&self, point: Vec3, normal: Vec3) -> bool {
        self.clearance(point) >= 0.0
            && self.front.is_none_or(|front| kit::is_on_face(self, front, point, normal))
            && self.is_outdoors(point, normal)
    }

    /// Whether the shape with these corners stays out of doors, glass and the user's volumes.
    pub fn is_allowed(&self, corners: &[Vec3]) -> bool {
        self.may_build(corners) && !self.views.touch(corners)
    }

    /// The same for timber, which may stand in front of a window.
    pub fn may_build(&self, corners: &[Vec3]) -> bool {
        !self.zones.touch(corners)
    }

    /// Whether a wall or a roof lies behind `point`, seen against `normal`.
    pub fn is_backed(&self, point: Vec3, normal: Vec3) -> bool {
        !self.rays.is_clear(point, -normal, BACKING)
    }

    /// False beside or above a kit piece, where the next piece will stand.
    pub fn is_within_edges(&self, point: Vec3) -> bool {
        self.front.is_none_or(|front| kit::is_within_edges(self, front, point))
    }

    /// The level direction along a wall in which it ends within `distance`, if it does.
    pub fn toward_corner(&self, point: Vec3, normal: Vec3, distance: f32) -> Option<Vec3> {
        let side = Vec3::Y.cross(normal).try_normalize().filter(|_| self.front.is_none())?;
        let ends =
            |way: &Vec3| self.rays.is_clear(point + *way * distance + normal * 0.25, -normal, 0.9);
        [side, -side].into_iter().find(ends)
    }

    fn is_outdoors(&self, point: Vec3, normal: Vec3) -> bool {
        let exposure = self.fields_at(point, normal).y;
        if exposure < OUTDOORS[0] {
            return false;
        }
        // The fields blur round a window's inner edge, and through thin walls of a large model.
        let (right, up) = normal.any_orthonormal_pair();
        let sees_out = |lean: Vec3| {
            let direction = (normal + lean).normalize();
            let level = direction.with_y(direction.y.max(0.0)).try_normalize();
            level.is_some_and(|level| self.rays.is_clear(point, level, f32::MAX))
        };
        let needed = if exposure < OUTDOORS[1] { 2 } else { 1 };
        let leans = [Vec3::ZERO, Vec3::Y * 1.5, right, -right, up, -up];
        leans.into_iter().filter(|&lean| sees_out(lean)).nth(needed - 1).is_some()
    }

    /// The apron has the weather of the wall beside it.
    fn fields_at(&self, point: Vec3, normal: Vec3) -> Vec4 {
        let Bounds { min, max } = self.soup.bounds;
        let is_own = self.apron.is_empty();
        self.site.fields.at(if is_own { point } else { point.clamp(min, max) }, normal)
    }

    fn face(&self, hit: Hit) -> &Face {
        &self.site.faces[hit.triangle]
    }
}
