use glam::{UVec2, Vec2, Vec3};
use proptest::prelude::*;

use super::*;
use crate::testing::{cuboid, seeded};

fn box_faces(size: Vec3) -> Vec<Face> {
    let shape = cuboid(Vec3::ZERO, size);
    let corner =
        |(&position, &normal): (&Vec3, &Vec3)| Corner { position, normal, ..Corner::default() };
    let corners = Vec::from_iter(shape.positions.iter().zip(&shape.normals).map(corner));
    faces(0, (shape.triangles.as_flattened(), false), &corners, 100.0)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_position_is_read_through_colors_that_are_off(share in -0.4f32..0.4, off in -3i32..=3) {
        let digit = |place: i32| {
            let level = 0.25 + 0.75 * ((f64::from(share) + 0.5) * 16f64.powi(place)).fract();
            [((255.0 * level).round() as i32 + off).clamp(0, 255) as u8; 4]
        };
        let row = Vec::from_iter((0..READOUT_ROW as i32).map(|place| digit(place.min(4))));
        let corner = Readout::all(1).next().unwrap().read(&row, 100.0).next().unwrap();
        prop_assert!((corner.position.x - 100.0 * share).abs() < 1e-4, "{corner:?}");
    }

    #[test]
    fn charts_keep_their_density_their_side_and_their_own_texels(size in prop::array::uniform3(0.5f32..14.0)) {
        let faces = box_faces(size.into());
        let pages = pack(unwrap(&faces, 1.0, 64.0));
        let (mut texels, mut count) = (0.0, 0);
        for page in &pages {
            let corners = page.corners(&faces, 0);
            let triangles = Vec::from_iter(corners.chunks(3).map(|own| [0, 1, 2].map(|at| own[at].1 * page.size.as_vec2())));
            for (number, &[a, b, c]) in triangles.iter().enumerate() {
                // With y down, a counterclockwise face has a negative area.
                texels -= (b - a).perp_dot(c - a) / 2.0;
                let holds = |[p, q, r]: &&[Vec2; 3]| [(p, q), (q, r), (r, p)].iter().all(|(from, to)| (**to - **from).perp_dot((a + b + c) / 3.0 - **from) < 0.0);
                prop_assert_eq!(triangles.iter().filter(holds).count(), 1, "face {}", number);
            }
            count += page.mesh(&faces).indices.len();
        }
        let area: f32 = faces.iter().map(|face| face.vector().length()).sum();
        prop_assert!((texels / (area * 64.0 * 64.0) - 1.0).abs() < 0.04 && count == 36);
    }
}

#[test]
fn a_huge_model_gets_fewer_texels_and_a_solid_chart_loses_its_alpha() {
    let mut faces = box_faces(Vec3::splat(900.0));
    faces.iter_mut().for_each(|face| face.corners[0].coat.opacity = Opacity::CutOut);
    let mut pages = pack(unwrap(&faces, 1.0, 64.0));
    assert!(
        pages.len() <= 16 && pages.iter().all(|page| page.size.cmple(UVec2::splat(2048)).all())
    );
    for (alpha, wanted) in [(255, Opacity::Opaque), (0, Opacity::CutOut)] {
        let page = pages.pop().unwrap();
        let mask = vec![[alpha, 255, 0, 0]; page.size.element_product() as usize];
        assert!(page.into_charts(&mask).all(|chart| chart.coat.opacity == wanted));
    }
}

#[test]
fn a_margin_takes_the_nearest_color() {
    let mask = [255, 0, 0, 0, 0, 255].map(|level| [7, level, 0, 0]);
    let filled =
        Margins::new(&mask, 6).filled(&[1, 2, 3, 4, 5, 6].map(|level| [level; 4]), Some(&mask));
    assert_eq!(filled, [1, 1, 1, 6, 6, 6].map(|level| [level, level, level, 7]));
}

#[test]
fn a_file_is_padded_and_a_cut_one_is_refused() {
    let json = br#"{"buffers":[{"byteLength":3}]}"#;
    let glb =
        [b"glTF\x02\0\0\0\x3d\0\0\0\x1e\0\0\0JSON", &json[..], b"\x03\0\0\0BIN\0abc"].concat();
    let wanted = [b"glTF\x02\0\0\0\x40\0\0\0\x20\0\0\0JSON", &json[..], b"  \x04\0\0\0BIN\0abc\0"];
    assert_eq!(as_binary(&glb), Some(wanted.concat()));
    assert!(String::from_utf8(as_text(&glb).unwrap()).unwrap().contains(";base64,YWJj\""));
    assert!((0..glb.len()).all(|end| as_binary(&glb[..end]).is_none()));
}
