//! Writes a look to a node or a MultiMesh whose material the user manages.

use godot::classes::{GeometryInstance3D, MultiMesh};
use godot::prelude::*;

use super::{look_delivery, saved_looks};

pub fn apply_to_node(node: Option<Gd<GeometryInstance3D>>, packed: [f32; 4]) -> Result<(), String> {
    let mut node = node.ok_or("the node is null. Pass a GeometryInstance3D")?;
    // As a Color it would be converted from sRGB.
    node.set_instance_shader_parameter("timeworn_look", &Vector4::from_array(packed).to_variant());
    look_delivery::check_later(node.instance_id());
    Ok(())
}

pub fn apply_to_multimesh(
    multimesh: Option<Gd<MultiMesh>>,
    index: i64,
    packed: [f32; 4],
) -> Result<(), String> {
    let mut multimesh = multimesh.ok_or("the MultiMesh is null. Pass one")?;
    let count = multimesh.get_instance_count();
    if !multimesh.is_using_custom_data() {
        return Err("the MultiMesh has no custom data. Turn use_custom_data on before you set instance_count".into());
    }
    if !(0..i64::from(count)).contains(&index) {
        return Err(format!(
            "index {index} is not one of the MultiMesh's {count} instances. Raise instance_count"
        ));
    }
    saved_looks::keep(&mut multimesh, index as usize, packed);
    look_delivery::write(&mut multimesh, index as i32, packed)
}
