use godot::prelude::*;

use crate::draw::saved_looks;

/// The looks of a `MultiMesh`, kept in its metadata so that they outlast saving.
///
/// `BuildingLook.apply_to_instance()` makes it. A script has no need of it.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TimewornSavedLooks {
    /// The bits of four floats for each instance, or zeros for one that has no look.
    #[var(get, set, usage_flags = [STORAGE])]
    bits: PhantomVar<PackedInt32Array>,
    pub looks: Vec<[f32; 4]>,
    /// The MultiMesh whose custom data has been written from `looks` in this run.
    pub owner: Option<InstanceId>,
    base: Base<Resource>,
}

#[godot_api]
impl TimewornSavedLooks {
    #[func]
    fn get_bits(&self) -> PackedInt32Array {
        bytemuck::cast_slice::<f32, i32>(self.looks.as_flattened()).into()
    }

    #[func]
    fn set_bits(&mut self, bits: PackedInt32Array) {
        self.looks = bytemuck::cast_slice::<i32, f32>(bits.as_slice()).as_chunks().0.to_vec();
        self.owner = None;
        saved_looks::search_later();
    }
}
