//! Correct Surfaces: shows the region under the mouse, and sets its kind from a list on a click.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, Camera3D, EditorInterface, IPopupMenu, InputEvent, InputEventKey, InputEventMouse,
    InputEventMouseButton, Label, MeshInstance3D, PopupMenu,
};
use godot::global::{Key, MouseButton};
use godot::obj::EngineEnum;
use godot::prelude::*;
use timeworn_core::surface::{Kind, Region};

use super::widgets::{highlight_material, kind_icon, kind_title};
use crate::engine::UndoStep;
use crate::engine::{self, to_vec3, to_vector3};
use crate::nodes::{AgedBuilding, SurfaceRule};
use crate::runtime::building::BuildingNode;

pub const TITLE: &str = "Correct Surfaces";
/// The list's entry for "all that look like it", after those of the kinds.
const SIMILAR: i32 = Kind::ALL.len() as i32;

/// The highlight stands this far off the surface, in meters.
const LIFT: f32 = 0.006;
/// From the mouse to the name, in pixels.
const NAME_OFFSET: Vector2 = Vector2::new(18.0, 14.0);

/// It is the list of kinds itself, and holds the rest.
#[derive(GodotClass)]
#[class(tool, init, internal, base = PopupMenu)]
pub struct TimewornSurfaceTool {
    /// `None` while the tool is off.
    building: Option<InstanceId>,
    pointed: Option<Pointed>,
    with_similar: bool,
    /// Ids, since the view that holds the name may go first.
    highlight: Option<InstanceId>,
    name: Option<InstanceId>,
    base: Base<PopupMenu>,
}

/// What is under the mouse.
#[derive(Clone, Copy)]
struct Pointed {
    /// Its number in the bake, which another bake changes.
    number: (InstanceId, u32),
    region: Region,
    /// In the building's own space.
    point: Vector3,
}

#[godot_api]
impl IPopupMenu for TimewornSurfaceTool {
    fn ready(&mut self) {
        // A game can make one by its name.
        if !engine::is_editor() {
            return;
        }
        let id = self.base().instance_id();
        let mut menu = self.base_mut();
        menu.set_hide_on_checkable_item_selection(false);
        menu.add_check_item_ex("All That Look Like It").id(SIMILAR).done();
        menu.add_separator();
        let mut kinds = Kind::ALL;
        kinds.sort_by_key(|&kind| (matches!(kind, Kind::Unknown | Kind::Unaged), kind_title(kind)));
        for kind in kinds {
            menu.add_icon_item_ex(kind_icon(kind).as_ref(), &kind_title(kind))
                .id(kind as i32)
                .done();
        }
        let choose = move |arguments: &[&Variant]| {
            if let Ok(tool) = Gd::<Self>::try_from_instance_id(id) {
                Self::choose(tool, arguments[0].try_to().unwrap_or(SIMILAR));
            }
        };
        engine::connect(&menu, "id_pressed", &Callable::from_fn("timeworn_kind", choose));
    }

    fn exit_tree(&mut self) {
        self.point_at(None);
    }
}

impl TimewornSurfaceTool {
    pub fn is_on_for(&self, building: InstanceId) -> bool {
        self.building == Some(building)
    }

    /// `None` turns it off.
    pub fn use_on(&mut self, building: Option<InstanceId>) {
        self.building = building;
        self.point_at(None);
    }

    /// Whether it took the event.
    pub fn handle(&mut self, camera: &Gd<Camera3D>, event: Gd<InputEvent>) -> bool {
        let Some(building) = self.building() else { return false };
        if event
            .clone()
            .try_cast::<InputEventKey>()
            .is_ok_and(|key| key.get_keycode() == Key::ESCAPE)
        {
            self.use_on(None);
            return true;
        }
        let Ok(mouse) = event.try_cast::<InputEventMouse>() else { return false };
        let at = mouse.get_position();
        self.point_at(pick(
            &building,
            camera.project_ray_origin(at),
            camera.project_ray_normal(at),
        ));
        self.show_name(camera, at);
        // With Alt held, the left button turns the view.
        let is_click = |button: &Gd<InputEventMouseButton>| {
            button.get_button_index() == MouseButton::LEFT && !button.is_alt_pressed()
        };
        let Some(click) = mouse.try_cast().ok().filter(is_click) else { return false };
        if let Some(name) = alive::<Label>(self.name).filter(|_| click.is_pressed()) {
            let mut menu = self.base_mut();
            menu.set_position((name.get_screen_position() - NAME_OFFSET).to_vector2i());
            menu.reset_size();
            menu.popup();
        }
        true
    }

    fn building(&self) -> Option<Gd<AgedBuilding>> {
        alive::<AgedBuilding>(self.building).filter(|building| building.is_inside_tree())
    }

    fn choose(mut this: Gd<Self>, id: i32) {
        let mut tool = this.bind_mut();
        let Some((building, pointed)) = tool.building().zip(tool.pointed) else { return };
        match Kind::ALL.get(id as usize) {
            Some(&kind) => {
                let with_similar = tool.with_similar;
                tool.point_at(None);
                drop(tool);
                add_rule(&building, pointed, kind, with_similar);
            }
            None => {
                tool.with_similar ^= true;
                let (index, is_checked) = (tool.base().get_item_index(SIMILAR), tool.with_similar);
                tool.base_mut().set_item_checked(index, is_checked);
                tool.show_highlight();
            }
        }
    }

    fn point_at(&mut self, pointed: Option<Pointed>) {
        let before = std::mem::replace(&mut self.pointed, pointed);
        if before.map(|own| own.number) != pointed.map(|own| own.number) {
            self.show_highlight();
        }
        if pointed.is_none() {
            discard(self.name.take());
        }
    }

    fn show_highlight(&mut self) {
        discard(self.highlight.take());
        let Some((building, pointed)) = self.building().zip(self.pointed) else { return };
        let Some(mesh) = highlight_mesh(&building, pointed, self.with_similar) else { return };
        let mut node = MeshInstance3D::new_alloc();
        node.set_name("TimewornHighlight");
        node.set_mesh(&mesh);
        // The editor's own tree shares the edited scene's world, and is never saved.
        EditorInterface::singleton()
            .get_base_control()
            .iter_mut()
            .for_each(|editor| editor.add_child_ex(&node).force_readable_name(true).done());
        self.highlight = Some(node.instance_id());
    }

    fn show_name(&mut self, camera: &Gd<Camera3D>, at: Vector2) {
        discard(self.name.take());
        let view = camera.get_viewport().and_then(|viewport| viewport.get_parent());
        let Some((mut view, pointed)) = view.zip(self.pointed) else { return };
        let verdict = pointed.region.verdict;
        let mut name = Label::new_alloc();
        name.set_text(&format!(
            "{}, by {} ({:.0}% sure)",
            kind_title(verdict.kind),
            verdict.reason.name(),
            100.0 * verdict.confidence
        ));
        name.add_theme_color_override("font_color", Color::WHITE);
        name.add_theme_color_override("font_outline_color", Color::BLACK);
        name.add_theme_constant_override("outline_size", 8);
        name.set_position(at + NAME_OFFSET);
        view.add_child(&name);
        self.name = Some(name.instance_id());
    }
}

fn alive<T: GodotClass>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}

fn discard(id: Option<InstanceId>) {
    alive::<Node>(id).iter_mut().for_each(|node| node.queue_free());
}

fn pick(building: &Gd<AgedBuilding>, from: Vector3, way: Vector3) -> Option<Pointed> {
    let bound = building.bind();
    let parts = bound.shown_parts()?;
    let (face, point) = parts.placed.first_hit(to_vec3(from), to_vec3(way))?;
    let number = (parts.baked.volume.instance_id(), face.region);
    Some(Pointed {
        number,
        region: parts.region(face),
        point: building.to_local(to_vector3(point)),
    })
}

fn highlight_mesh(
    building: &Gd<AgedBuilding>,
    pointed: Pointed,
    with_similar: bool,
) -> Option<Gd<ArrayMesh>> {
    let building = building.bind();
    let parts = building.shown_parts()?;
    let points = engine::to_points(parts.placed.lifted_skin(LIFT, |face| {
        face.region == pointed.number.1
            || with_similar && parts.region(face).look == pointed.region.look
    }));
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.ord() as usize,
        &Some(points).filter(|points| !points.is_empty())?.to_variant(),
    );
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.surface_set_material(0, &highlight_material(0.45));
    Some(mesh)
}

/// It goes first, since the first rule that matches wins, and replaces those that it overrules.
fn add_rule(building: &Gd<AgedBuilding>, pointed: Pointed, kind: Kind, with_similar: bool) {
    let is_overruled = |rule: &Gd<SurfaceRule>| {
        let bound = building.bind();
        let chosen = rule.bind().chosen_region().zip(bound.shown_parts()).and_then(
            |((point, has_similar), parts)| {
                let face = parts.placed.nearest(to_vec3(building.to_global(point)))?;
                Some((face.region, parts.region(face).look, has_similar))
            },
        );
        chosen.is_some_and(|(number, look, has_similar)| match with_similar {
            true => look == pointed.region.look,
            false => number == pointed.number.1 && !has_similar,
        })
    };
    let known = building.bind().rules();
    let kept = known.iter_shared().flatten().filter(|rule| !is_overruled(rule));
    let rules: Array<Option<Gd<SurfaceRule>>> =
        [SurfaceRule::for_region(kind, pointed.point, with_similar)]
            .into_iter()
            .chain(kept)
            .map(Some)
            .collect();
    UndoStep::new(&format!("Set Surface to {}", kind_title(kind)), building).set(
        building,
        "surface_rules",
        rules,
    );
}
