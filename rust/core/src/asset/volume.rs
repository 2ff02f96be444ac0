//! A bake's fields and its parts' records in one RGBA8 volume, so that both take one sampler.
//!
//! The fields fill the first slices from the corner. The soot follows with a quarter of its slices in each
//! channel, and one more to filter across. Then come the records, a float a
//! texel, row after row. `shaders/baked.gdshaderinc` reads both.

use glam::{UVec3, Vec3};

use crate::bake::{Bake, PartTable};

/// Slices are made larger until the volume is no deeper than this.
const MAX_DEPTH: u32 = 512;

pub struct BakeVolume {
    pub size: UVec3,
    /// The slice in which the records start.
    pub first_record_slice: u32,
    /// As [`PartTable::layout`].
    pub debris_layout: [u32; 4],
    pub texels: Vec<[u8; 4]>,
}

impl BakeVolume {
    pub fn new(bake: &Bake) -> BakeVolume {
        let table = PartTable::new(bake);
        let records = table.floats.iter().map(|float| float.to_le_bytes());
        let (fields, records) =
            (&bake.site.fields, Vec::from_iter(records.chain(table.aftermaths.iter().copied())));
        let own = fields.grid.size;
        let quarter = own.z.div_ceil(4);
        let first_record_slice = own.z + quarter + 1;
        // The shader reads four floats at a time, from one row.
        let mut size = own.with_x(own.x.next_multiple_of(4));
        loop {
            size.z = first_record_slice + (records.len() as u32).div_ceil(size.x * size.y);
            if size.z <= MAX_DEPTH {
                break;
            }
            let shorter = usize::from(size.y < size.x);
            size[shorter] *= 2;
        }
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        for (row, voxels) in (0..).zip(fields.voxels.chunks(own.x as usize)) {
            let start = (row / own.y * size.y + row % own.y) * size.x;
            texels[start as usize..][..voxels.len()].copy_from_slice(voxels);
        }
        for (z, channel) in (0..=quarter).flat_map(|z| (0..4).map(move |channel| (z, channel))) {
            let slice = (z + channel * quarter) * own.y;
            for (y, row) in (0..own.y).zip(fields.soot.chunks(own.x as usize).skip(slice as usize))
            {
                let texels = &mut texels[(((own.z + z) * size.y + y) * size.x) as usize..];
                texels
                    .iter_mut()
                    .zip(row)
                    .for_each(|(texel, &soot)| texel[channel as usize] = soot);
            }
        }
        let rest = &mut texels[(size.x * size.y * first_record_slice) as usize..];
        rest[..records.len()].copy_from_slice(&records);
        BakeVolume { size, first_record_slice, debris_layout: table.layout, texels }
    }

    /// The scale and the offset from the building's meters to texture coordinates, and the highest
    /// coordinates that read only fields.
    pub fn mapping(&self, bake: &Bake) -> [Vec3; 3] {
        let (grid, size) = (bake.site.fields.grid, self.size.as_vec3());
        let scale = 1.0 / (size * grid.voxel);
        [scale, (grid.voxel / 2.0 - grid.origin) * scale, (grid.size.as_vec3() - 0.5) / size]
    }

    /// A picture of its slices side by side: how many are in a row, and the pixels.
    pub fn flattened(&self) -> (u32, Vec<[u8; 4]>) {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let across = (depth * height).div_ceil(width).isqrt().clamp(1, depth);
        let mut pixels = vec![[0; 4]; across * width * depth.div_ceil(across) * height];
        for (row, texels) in self.texels.chunks(width).enumerate() {
            let (slice, y) = (row / height, row % height);
            let start = ((slice / across * height + y) * across + slice % across) * width;
            pixels[start..][..width].copy_from_slice(texels);
        }
        (across as u32, pixels)
    }
}
