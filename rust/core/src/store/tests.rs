use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use glam::Vec3;
use proptest::prelude::*;

use super::*;
use crate::bake::bake;
use crate::model::Model;
use crate::testing::{cuboid, model, seeded};
use crate::vine::{Footing, Settings, grow};

fn shed() -> Model {
    Model { ruin_detail: 0.2, ..model([cuboid(Vec3::ZERO, Vec3::new(4.0, 3.0, 3.0))]) }
}

fn round_trip<T: Stored>(value: &T) -> T {
    T::decode("name", &value.encode("name").unwrap()).unwrap()
}

#[test]
fn a_stored_bake_is_the_same_and_grows_the_same_vines() {
    let model = shed();
    let fresh = bake(&model).unwrap();
    let stored = round_trip(&fresh);
    assert!(stored == fresh);
    let [of_fresh, of_stored] = [&fresh, &stored].map(|Bake { site, .. }| {
        let footing = Footing { ruin: &site.ruin, to_ruin: Default::default(), order: 0 };
        grow(&model, site, &Settings::default(), Some(footing)).unwrap()
    });
    assert!(!of_fresh.vines.leaves.is_empty());
    assert!(of_fresh == of_stored && round_trip(&of_fresh) == of_fresh);
}

#[test]
fn a_damaged_misplaced_or_stale_file_is_refused() {
    let file = bake(&shed()).unwrap().encode("name").unwrap();
    assert!(is_sound("name", &file) && !is_sound("other", &file));
    let body = body("name", &file).unwrap();
    assert!(!is_sound(
        "name",
        &[MAGIC.as_slice(), &checksum(b"older", "name", body), body].concat()
    ));
    proptest!(seeded(64), |(at in prop_oneof![0..40usize, 0..file.len()], flip in 1..=255u8)| {
        let mut changed = file.clone();
        changed[at] ^= flip;
        prop_assert!(Bake::decode("name", &changed).is_none());
        prop_assert!(Bake::decode("name", &file[..at]).is_none());
    });
}

#[test]
fn a_reader_never_sees_half_a_file() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, name) = (&Folder(temporary.path().join("new")), &Bake::file_name(0));
    folder.write(name, &vec![0; 200_000]).unwrap();
    std::thread::scope(|scope| {
        for byte in [1, 2] {
            scope.spawn(move || (0..50).for_each(|_| _ = folder.write(name, &vec![byte; 200_000])));
        }
        for file in (0..200).filter_map(|_| folder.read(name)) {
            assert!(file == vec![file[0]; 200_000]);
        }
    });
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn trimming_takes_the_least_used_and_never_a_users_file() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, names) = (Folder(temporary.path().into()), [0, 1, 2].map(Bake::file_name));
    fs::write(folder.0.join("cake.bake"), [0; 500]).unwrap();
    for (hours, name) in (1..).zip(&names) {
        folder.write(name, &[0; 100]).unwrap();
        let file = File::options().write(true).open(folder.0.join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
    }
    folder.read(&names[2]).unwrap();
    folder.trim(250);
    assert_eq!(names.map(|name| folder.has(&name)), [true, false, true]);
    folder.trim(0);
    assert!(folder.names().is_empty() && folder.has("cake.bake"));
}
