//! Finding and making nodes.

use godot::classes::{CollisionShape3D, Engine, Shape3D, StaticBody3D};
use godot::prelude::*;

/// A new node with a child for each shape.
pub fn static_body(
    name: &str,
    layer: u32,
    shapes: impl IntoIterator<Item = (Gd<Shape3D>, Transform3D)>,
) -> Gd<StaticBody3D> {
    let mut body = StaticBody3D::new_alloc();
    body.set_name(name);
    body.set_collision_layer(layer);
    for (shape, place) in shapes {
        let mut node = CollisionShape3D::new_alloc();
        node.set_shape(&shape);
        node.set_transform(place);
        add_named(&body.clone().upcast(), &node.upcast());
    }
    body
}

/// Adds a child whose name stays readable, even if a sibling has it.
pub fn add_named(parent: &Gd<Node>, child: &Gd<Node>) {
    parent.clone().add_child_ex(child).force_readable_name(true).done();
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Every node of a class in the running tree.
pub fn nodes_of_class<T: Inherits<Node>>() -> Vec<Gd<T>> {
    let root = scene_tree().and_then(|tree| tree.get_root());
    root.map(|root| below(&root.upcast())).unwrap_or_default()
}

pub fn below<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let class = T::class_id().to_gstring();
    let found = root.find_children_ex("*").type_(&class).owned(false).done();
    found.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// The node, if it is of the class, and those below it that are.
pub fn at_and_below<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    root.clone().try_cast().into_iter().chain(below(root)).collect()
}

/// The nearest ancestor of a class.
pub fn above<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    ancestors.find_map(|node| node.try_cast().ok())
}

/// The nearest ancestor of a class that the caller's layer knows only by name.
pub fn above_named(node: &Gd<Node>, class: &str) -> Option<Gd<Node>> {
    let class = GString::from(class);
    std::iter::successors(node.get_parent(), |node| node.get_parent())
        .find(|node| node.is_class(&class))
}

/// Those below `root` of such a class, as the trait `D` that it has.
pub fn below_named<D: ?Sized + 'static>(root: &Gd<Node>, class: &str) -> Vec<DynGd<Node3D, D>> {
    let found = root.find_children_ex("*").type_(class).owned(false).done();
    found.iter_shared().filter_map(|node| with_trait(&node)).collect()
}

/// The node as the trait `D`, if its class has that.
pub fn with_trait<D: ?Sized + 'static, T: Inherits<Node>>(
    node: &Gd<T>,
) -> Option<DynGd<Node3D, D>> {
    node.clone().upcast::<Node>().try_cast::<Node3D>().ok()?.try_dynify().ok()
}

/// The same for a node that may have been freed.
pub fn node_with<D: ?Sized + 'static>(id: InstanceId) -> Option<DynGd<Node3D, D>> {
    Gd::<Node3D>::try_from_instance_id(id).ok()?.try_dynify().ok()
}

/// Calls `rebuild_now()` on each of Timeworn's nodes at and below `root`.
pub fn rebuild_all(root: &Gd<Node>) {
    let nodes = at_and_below::<Node>(root);
    for class in super::addon::BUILDERS {
        let due = nodes.iter().filter(|node| node.is_instance_valid() && node.is_class(class));
        due.for_each(|node| _ = node.clone().call("rebuild_now", &[]));
    }
}

/// Has each tree of CSG shapes that has no mesh yet make it now, and not at the end of the frame.
pub fn build_new_csg() {
    let root = scene_tree().and_then(|tree| tree.get_root());
    let shapes =
        root.map(|root| root.find_children_ex("*").type_("CSGShape3D").owned(false).done());
    for mut shape in shapes.iter().flat_map(Array::iter_shared) {
        if shape.call("is_root_shape", &[]).booleanize()
            && !shape.call("get_meshes", &[]).booleanize()
            && shape.has_method("_update_shape")
        {
            shape.call("_update_shape", &[]);
        }
    }
}
