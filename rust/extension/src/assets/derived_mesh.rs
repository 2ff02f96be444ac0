//! One piece's mesh as it is drawn: the bake's vertices, with the user's other attributes mixed in.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use timeworn_core::bake::{DerivedSurface, Vertex};
use timeworn_core::glam::{Mat3, Vec2, Vec4};
use timeworn_core::math::{Bounds, along_plane};
use timeworn_core::parts::Finish;

use crate::engine::to_vector3;
use crate::scene::{PieceMesh, SourceSurface};

/// A surface has one LOD, which leaves out the added faces. Its error in meters is so large that the
/// engine never picks it, unless a node has this bias.
const SKIN_ERROR: f32 = 1e9;
pub const SKIN_ONLY: f32 = 1e-18;
/// The floats in each `CUSTOM` channel of an aged surface.
pub const AGED_CHANNELS: [u64; 4] = [4, 4, 2, 0];

pub struct DerivedMesh {
    pub mesh: Gd<ArrayMesh>,
    pub surfaces: Vec<SurfaceOrigin>,
}

pub struct SurfaceOrigin {
    /// The user's surface that this one is drawn for.
    pub source: usize,
    pub aged: bool,
    /// A bit for each kind that it has.
    pub kinds: u16,
}

impl DerivedMesh {
    /// `None` if nothing of the piece ages.
    pub fn new(piece: &PieceMesh, derived: &[DerivedSurface]) -> Option<DerivedMesh> {
        let mut mesh = ArrayMesh::new_gd();
        let mut surfaces = Vec::new();
        for (index, (source, derived)) in piece.source.surfaces.iter().zip(derived).enumerate() {
            let aged = piece.aged[index];
            let (primitive, arrays, flags) = match aged {
                true if derived.indices.is_empty() => continue,
                true => (
                    PrimitiveType::TRIANGLES,
                    aged_arrays(
                        source,
                        &derived.vertices,
                        &derived.indices,
                        piece.blends_linear[index],
                        Mat3::IDENTITY,
                    ),
                    float_channels(AGED_CHANNELS),
                ),
                false => (
                    source.primitive,
                    source.arrays.clone(),
                    source.format & custom_format_bits([7; 4]),
                ),
            };
            let is_skin =
                |&index: &u32| derived.vertices[index as usize].marks.finish == Finish::Skin;
            let skin = &derived.indices[..derived.indices.partition_point(is_skin)];
            let mut lods = VarDictionary::new();
            if aged && (1..derived.indices.len()).contains(&skin.len()) {
                lods.set(SKIN_ERROR, &packed(skin.iter().map(|&index| index as i32)));
            }
            mesh.add_surface_from_arrays_ex(primitive, &arrays)
                .lods(&lods)
                .flags(ArrayFormat::from_ord(flags))
                .done();
            if mesh.get_surface_count() as usize > surfaces.len() {
                surfaces.push(SurfaceOrigin { source: index, aged, kinds: derived.kinds() });
            }
        }
        let bounds = Bounds::of(derived.iter().flat_map(|it| &it.vertices).map(|it| it.position));
        if bounds != Bounds::EMPTY {
            let all = mesh.get_aabb().expand(to_vector3(bounds.min)).expand(to_vector3(bounds.max));
            mesh.set_custom_aabb(all);
        }
        surfaces.iter().any(|surface| surface.aged).then_some(DerivedMesh { mesh, surfaces })
    }
}

/// The format flags for this many floats in each `CUSTOM` channel.
pub fn float_channels(counts: [u64; 4]) -> u64 {
    let one = ArrayCustomFormat::R_FLOAT.ord() as u64;
    custom_format_bits(counts.map(|count| if count == 0 { 0 } else { one + count - 1 }))
}

pub fn custom_format_bits(formats: [u64; 4]) -> u64 {
    let (first, step) = (ArrayFormat::CUSTOM_BASE.ord(), ArrayFormat::CUSTOM_BITS.ord());
    (0..).zip(formats).map(|(channel, format)| format << (first + channel * step)).sum()
}

/// `basis` is what the vertices have been turned by since they left the source.
pub fn aged_arrays(
    source: &SourceSurface,
    all: &[Vertex],
    indices: &[u32],
    blends_linear: bool,
    basis: Mat3,
) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut put = |array: ArrayType, values: Variant| arrays.set(array.ord() as usize, &values);
    let (vertices, to_vector2) = (all.iter(), |uv: Vec2| Vector2::new(uv.x, uv.y));
    // Only our shader unfolds the added faces, so an overlay or a next pass doesn't draw them.
    let folded = |vertex: &Vertex| match vertex.marks.finish {
        Finish::Skin => vertex.position,
        _ => all[0].position,
    };
    put(ArrayType::VERTEX, packed(vertices.clone().map(folded).map(to_vector3)));
    put(ArrayType::NORMAL, packed(vertices.clone().map(|vertex| to_vector3(vertex.normal))));
    if source.has(ArrayType::TEX_UV) {
        put(ArrayType::TEX_UV, packed(vertices.clone().map(|vertex| to_vector2(vertex.uv))));
    }
    let given = source.array::<Vector2>(ArrayType::TEX_UV2);
    if let Some(mix) = mixer(given.as_slice(), |uv| Vec4::new(uv.x, uv.y, 0.0, 0.0)) {
        put(
            ArrayType::TEX_UV2,
            packed(vertices.clone().map(mix).map(|uv| Vector2::new(uv.x, uv.y))),
        );
    }
    let convert =
        |color: Color, way: fn(Color) -> Color| if blends_linear { way(color) } else { color };
    let given = source.array::<Color>(ArrayType::COLOR);
    let given: Vec<Color> =
        given.as_slice().iter().map(|&it| convert(it, Color::srgb_to_linear)).collect();
    if let Some(mix) = mixer(&given, |it| Vec4::new(it.r, it.g, it.b, it.a)) {
        let colors = vertices.clone().map(mix).map(|it| Color::from_rgba(it.x, it.y, it.z, it.w));
        // The engine cuts a color down to bytes, and this makes that round.
        let half_step = Color::WHITE * (0.5 / 255.0);
        put(
            ArrayType::COLOR,
            packed(colors.map(|it| convert(it, Color::linear_to_srgb) + half_step)),
        );
    }
    let given = source.array::<f32>(ArrayType::TANGENT);
    if let Some(mix) = mixer(given.as_slice().as_chunks().0, |tangent| Vec4::from(*tangent)) {
        put(
            ArrayType::TANGENT,
            packed(
                vertices
                    .clone()
                    .flat_map(|vertex| tangent(vertex, turned_tangent(mix(vertex), basis))),
            ),
        );
    }
    for (channel, array) in [ArrayType::CUSTOM0, ArrayType::CUSTOM1].into_iter().enumerate() {
        put(array, packed(vertices.clone().flat_map(|vertex| vertex.custom()[channel])));
    }
    put(ArrayType::CUSTOM2, packed(vertices.flat_map(|vertex| vertex.marks.picture.to_floats())));
    put(ArrayType::INDEX, packed(indices.iter().map(|&index| index as i32)));
    arrays
}

pub fn packed<T: PackedElement>(values: impl Iterator<Item = T>) -> Variant {
    PackedArray::from(values.collect::<Vec<T>>()).to_variant()
}

/// What gives a vertex its share of one of the user's arrays; `None` if they have none.
fn mixer<T>(given: &[T], read: fn(&T) -> Vec4) -> Option<impl Fn(&Vertex) -> Vec4> {
    let share =
        move |&(at, weight): &(u32, f32)| given.get(at as usize).map_or(Vec4::ZERO, read) * weight;
    (!given.is_empty()).then_some(move |vertex: &Vertex| vertex.sources.iter().map(share).sum())
}

/// Of any length.
pub fn turned_tangent(tangent: Vec4, basis: Mat3) -> Vec4 {
    (basis * tangent.truncate()).extend(tangent.w * basis.determinant().signum())
}

fn tangent(vertex: &Vertex, mixed: Vec4) -> [f32; 4] {
    let way = match vertex.marks.finish {
        Finish::Skin => mixed.truncate().normalize_or(vertex.normal.any_orthonormal_vector()),
        _ => along_plane(mixed.truncate(), vertex.normal),
    };
    way.extend(if (mixed.w < 0.0) == vertex.is_reversed { 1.0 } else { -1.0 }).into()
}
