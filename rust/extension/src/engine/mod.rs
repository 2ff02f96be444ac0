//! Small helpers over the engine's API.

mod signals;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{
    CollisionShape3D, DisplayServer, Engine, Os, RenderingServer, Shader, Shape3D, StaticBody3D,
    Time, WorkerThreadPool,
};
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};

pub use signals::{Connection, Edits, connect};

static HAS_SHUT_DOWN: AtomicBool = AtomicBool::new(false);

/// The engine makes its last deferred calls after its servers are gone.
pub fn shut_down() {
    HAS_SHUT_DOWN.store(true, Ordering::Relaxed);
}

/// Every value that is locked stays usable after a panic, which the bindings catch.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}

pub fn is_main_thread() -> bool {
    let os = Os::singleton();
    os.get_thread_caller_id() == os.get_main_thread_id()
}

pub fn is_compatibility() -> bool {
    RenderingServer::singleton().get_current_rendering_method() == "gl_compatibility"
}

/// The Mobile renderer waits for a shader while it holds a lock that pipelines need, and deadlocks if
/// those fill its threads (godotengine/godot#123060). So this waits, without the lock, until the
/// shader's own tasks have threads.
pub fn start_compiling(shader: &Gd<Shader>) {
    if RenderingServer::singleton().get_current_rendering_method() == "mobile" {
        shader.get_rid();
        let (mut pool, nothing) =
            (WorkerThreadPool::singleton(), Time::singleton().callable("get_ticks_msec"));
        let last_in_line = pool.add_task_ex(&nothing).high_priority(true).done();
        pool.wait_for_task_completion(last_in_line);
    }
}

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

pub fn free_drawn(rid: Rid) {
    RenderingServer::singleton().free_rid(rid);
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

/// Calls `task` on the main thread before this frame is drawn. Any thread may ask.
pub fn defer(task: impl Fn() + Send + Sync + 'static) {
    let call = move |_: &[&Variant]| {
        if !HAS_SHUT_DOWN.load(Ordering::Relaxed) {
            task();
        }
    };
    Callable::from_sync_fn("timeworn_deferred", call).call_deferred(&[]);
}

/// A size that a box can have, or `usual` for one that is no number.
pub fn box_size(size: Vector3, usual: Vector3) -> Vector3 {
    let size = if size.is_finite() { size.abs() } else { usual };
    size.clamp(Vector3::splat(0.001), Vector3::splat(10_000.0))
}

pub fn to_vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn to_rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

pub fn to_affine(transform: Transform3D) -> Affine3A {
    let Transform3D { basis, origin } = transform;
    let [x, y, z, origin] =
        [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| to_vec3(column).into());
    Affine3A::from_cols(x, y, z, origin)
}

pub fn to_transform(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = [affine.x_axis, affine.y_axis, affine.z_axis, affine.w_axis]
        .map(|column| to_vector3(column.into()));
    Transform3D::from_cols(x, y, z, origin)
}
