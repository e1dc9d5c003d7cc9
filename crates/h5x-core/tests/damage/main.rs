//! What `check` names and what `recover` saves, for each kind of damage.
#![allow(clippy::unwrap_used)]

mod clear;
mod sample;

use std::collections::BTreeSet;

use fastrand::Rng;
use h5x_core::format::{Dataspace, Datatype, FormatVersion, Reference, ReferenceKind};
use h5x_core::storage::Memory;
use h5x_core::{
    Arena, AttributeSpec, Conversion, CreateOptions, File, LOST_ELEMENTS, Policy, Recovery, Report,
    Severity, Source,
};
use sample::{
    Content, FORMATS, add, address_of, build, check, content, contiguous, elements_of, forge,
    move_elements, open, places, recover,
};

#[track_caller]
fn assert_names(report: &Report, path: &str, words: &str) {
    let mut damage = report.of(Severity::Damage);
    let found = damage.any(|it| it.path == path.as_bytes() && it.message.contains(words));
    assert!(found, "no \"{words}\" for {path} in:\n{report}");
}

fn lost_elements(recovery: &Recovery) -> Vec<String> {
    let lost = recovery.lost_elements.iter();
    lost.flat_map(|(path, slabs)| {
        slabs.iter().map(move |slab| format!("{}{slab}", String::from_utf8_lossy(path)))
    })
    .collect()
}

/// Checks that exactly the elements that are listed differ, and returns the paths that are missing.
fn missing(original: &Content, recovery: &Recovery, saved: &File) -> Vec<String> {
    let mut content = content(saved);
    for (path, slabs) in &recovery.lost_elements {
        let dataset = saved.root().unwrap().dataset(path).unwrap();
        let (space, path) = (dataset.space().unwrap(), String::from_utf8_lossy(path));
        let marked = dataset.attribute(LOST_ELEMENTS.as_bytes()).unwrap();
        assert_eq!(marked.space().shape(), [slabs.len() as u64, space.rank() as u64, 2]);
        let (Some(values), Some(wanted)) = (content.get_mut(&*path), original.get(&*path)) else {
            continue;
        };
        for selection in slabs.iter().map(|slab| slab.selection()) {
            for at in selection.runs(space.shape()).flat_map(|(at, count)| at..at + count) {
                assert_ne!(values[at as usize], wanted[at as usize], "{path} has element {at}");
                values[at as usize] = wanted[at as usize].clone();
            }
        }
    }
    let differs =
        |(path, wanted): &(&String, _)| content.get(*path).is_some_and(|it| it != *wanted);
    assert_eq!(original.iter().find(differs).map(|(path, _)| path), None);
    let missing: Vec<_> =
        original.keys().filter(|path| !content.contains_key(*path)).cloned().collect();
    assert!(missing.is_empty() || !recovery.is_complete(), "{missing:?} went in silence");
    missing
}

#[test]
fn a_new_file_has_no_damage_and_is_saved_whole() {
    for bytes in FORMATS.map(build) {
        let report = open(&bytes).check();
        assert!(
            report.findings.iter().all(|it| it.message.contains("bytes are leaked")),
            "{report}"
        );
        assert_eq!((report.objects, report.chunks), (71, 12 + 300 + 150 + 5));
        let (recovery, saved) = recover(&bytes);
        assert!(recovery.is_complete() && recovery.found.is_empty());
        assert_eq!(content(&saved), content(&open(&bytes)));
    }
}

#[test]
fn each_kind_of_structure_is_named_and_costs_only_what_it_held() {
    let kinds = [
        "TREE SNOD HEAP GCOL",
        "OHDR BTHD BTIN BTLF FRHP FHDB FHIB FSHD FSSE FAHD FADB EAHD EAIB EASB EADB SMTB SMLI",
    ];
    let mut rng = Rng::with_seed(1);
    for (bytes, kinds) in FORMATS.map(build).into_iter().zip(kinds) {
        let original = content(&open(&bytes));
        for kind in kinds.split(' ') {
            let places = places(&bytes, kind.as_bytes());
            let mut named = 0;
            for place in rng.choose_multiple(places, 3) {
                let mut damaged = bytes.clone();
                damaged[place + 1] ^= 0x40;
                let report = check(&damaged);
                if report.is_sound() {
                    // A node that has moved leaves its signature in free space.
                    assert_eq!(content(&open(&damaged)), original, "{kind} at {place}");
                    continue;
                }
                named += 1;
                let is_named =
                    |it: &h5x_core::Finding| it.message.contains(&format!("address {place}"));
                assert!(report.of(Severity::Damage).any(is_named), "{kind} at {place}:\n{report}");
                let (recovery, saved) = recover(&damaged);
                let missing = missing(&original, &recovery, &saved);
                // Only a header, or a message that headers share, takes a dataset with it.
                if !["OHDR", "SMTB", "FRHP", "FHDB"].contains(&kind) {
                    assert_eq!(recovery.objects, 71, "{kind} at {place} lost {missing:?}");
                }
            }
            assert!(named > 0, "no {kind} was named");
        }
    }
}

#[test]
fn a_damaged_chunk_costs_its_elements() {
    for mut bytes in FORMATS.map(build) {
        let (file, original) = (open(&bytes), content(&open(&bytes)));
        let chunk = file.root().unwrap().dataset(b"data/fixed").unwrap().chunks().unwrap()[4].1;
        bytes[(chunk.address.0 + chunk.size / 2) as usize] ^= 0xff;
        let words = format!("the chunk at [10, 10] (address {})", chunk.address);
        assert_names(&check(&bytes), "/data/fixed", &words);
        let (recovery, saved) = recover(&bytes);
        assert_eq!(lost_elements(&recovery), ["/data/fixed[10:20, 10:20]"]);
        assert!(missing(&original, &recovery, &saved).is_empty());
    }
}

#[test]
fn a_damaged_attribute_costs_only_itself() {
    let mut bytes = build(FormatVersion::Earliest);
    let (original, name) = (content(&open(&bytes)), places(&bytes, b"attribute 17")[0]);
    bytes[name + 16] = 0xff;
    assert_names(&check(&bytes), "/data", "attribute \"attribute 17\"");
    let (recovery, saved) = recover(&bytes);
    assert_eq!(missing(&original, &recovery, &saved), ["/data@attribute 17"]);
}

#[test]
fn a_truncated_file_keeps_the_elements_that_it_has() {
    for mut bytes in FORMATS.map(build) {
        let original = content(&open(&bytes));
        // The header, which may follow the elements, stays; they move to the end and are cut.
        let (start, end) = (elements_of(&bytes, "last") as usize, bytes.len() as u64);
        move_elements(&mut bytes, "last", end);
        bytes.extend_from_within(start..start + 4 * 250 + 2);
        assert_names(&check(&bytes), "/last", "past the end of the file");
        let (recovery, saved) = recover(&bytes);
        assert_eq!(lost_elements(&recovery), ["/last[2:3, 50:100]", "/last[3:100, 0:100]"]);
        assert!(missing(&original, &recovery, &saved).is_empty());
    }
}

#[test]
fn a_destroyed_superblock_loses_nothing() {
    for mut bytes in FORMATS.map(build) {
        let original = content(&open(&bytes));
        bytes[..48].fill(0);
        assert_names(&check(&bytes), "", "superblock");
        let (recovery, saved) = recover(&bytes);
        assert!(recovery.is_complete(), "{recovery:?}");
        assert_eq!(content(&saved), original);
    }
}

#[test]
fn the_members_of_a_destroyed_root_are_found() {
    for mut bytes in FORMATS.map(build) {
        let original = content(&open(&bytes));
        let [root, data, last] = ["/", "data", "last"].map(|path| address_of(&bytes, path));
        bytes[root..][..16].fill(0);
        assert_names(&check(&bytes), "/", &format!("object header at address {root}"));
        let (recovery, saved) = recover(&bytes);
        let saved = content(&saved);
        assert!(!recovery.is_complete());
        if bytes[8] == 0 {
            assert_eq!(saved, original, "the superblock knows the root's links");
            continue;
        }
        assert_eq!(saved[&format!("/lost+found/{data}/text")], original["/data/text"]);
        assert_eq!(saved[&format!("/lost+found/{last}")], original["/last"]);
        assert_eq!(recovery.found.len(), 4, "many, data, last and type");
    }
}

#[test]
fn an_object_that_only_a_reference_still_leads_to_is_found() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let root = file.root().unwrap();
    let group = root.create_group(b"group", &Default::default()).unwrap();
    let address = add(&group, "scale", contiguous(&[3])).address().unwrap();
    let (stored, mut arena) = (Datatype::reference(ReferenceKind::Object), Arena::new());
    let (handle, space) = (arena.push_reference(Reference::object(address)), Dataspace::scalar());
    let conversion = Conversion::for_writing(&Arena::memory_type(&stored), &stored, Policy::Strict);
    let mut heap = &arena;
    let source = Source::bytes(&handle).with_heap(&mut heap);
    let spec = AttributeSpec::new(b"uses", &stored, &space);
    root.write_attribute(&spec, &conversion.unwrap(), source).unwrap();
    let mut bytes = file.to_bytes().unwrap();
    let place = address_of(&bytes, "group");
    bytes[place] = 0;

    let saved = recover(&bytes).1.root().unwrap();
    let found = saved.open(format!("lost+found/{address}").as_bytes()).unwrap().address().unwrap();
    assert_eq!(saved.attribute(b"uses").unwrap().stored_bytes(), found.0.to_le_bytes());
}

#[test]
fn a_stale_end_of_file_address_hides_nothing_from_recovery() {
    let mut bytes = build(FormatVersion::Earliest);
    let (original, last) = (content(&open(&bytes)), address_of(&bytes, "last") as u64);
    bytes[40..48].copy_from_slice(&last.to_le_bytes());
    let report = open(&bytes).check();
    assert!(report.of(Severity::Damage).any(|it| it.message.contains("past the end of the file")));
    let (recovery, saved) = recover(&bytes);
    assert!(recovery.is_complete() && recovery.remarks[0].message.contains("did not close"));
    assert_eq!(content(&saved), original);
}

#[test]
fn a_low_link_count_is_damage_and_a_high_one_is_waste() {
    let mut bytes = build(FormatVersion::Earliest);
    let [typed, last] = ["typed", "last"].map(|path| address_of(&bytes, path));
    bytes[last + 4] = 2;
    let report = check(&bytes);
    assert!(report.is_sound() && report.of(Severity::Waste).any(|it| it.path == b"/last"));
    bytes[typed + 4] = 1;
    assert_names(&check(&bytes), "/typed", "its link count is 1, and should be 2");
    assert!(recover(&bytes).0.is_complete());
}

#[test]
fn indexes_are_checked_beyond_their_checksums() {
    let old = build(FormatVersion::Earliest);
    let leaf = places(&old, b"TREE\x01\x00").into_iter().find(|&at| old[at + 16] != 0xff).unwrap();
    let changed = |place: usize| {
        let mut bytes = old.clone();
        bytes[place] ^= 0x20;
        check(&bytes)
    };
    assert_names(&changed(leaf + 16), "/data/growing", "a sibling pointer is wrong");
    assert_names(&changed(leaf + 24 + 16), "/data/growing", "out of order");
    assert_names(&changed(places(&old, b"member 33")[0]), "/many", "out of order");

    let new = build(FormatVersion::LATEST);
    let forged = |pattern: &[u8], offset: usize, value: u8| {
        let mut bytes = new.clone();
        forge(&mut bytes, places(&new, pattern)[0], |block| block[offset] ^= value);
        check(&bytes)
    };
    assert_names(&forged(b"BTLF\0\x05", 6, 1), "/many", "the hash of");
    assert_names(&forged(b"BTLF\0\x06", 6, 0x40), "/many", "creation order index");
    assert_names(&forged(b"BTHD\0\x0a", 26, 1), "/data/open", "it leads to 150 records");
    assert_names(&forged(b"SMLI", 9, 1), "", "counts 0 users, and has 1");
}

#[test]
fn a_block_that_is_also_listed_as_free_is_damage() {
    let bytes = build(FormatVersion::Earliest);
    let freed = elements_of(&bytes, "data/text");
    let file = File::edit_storage(Box::new(Memory::from(bytes))).unwrap();
    file.root().unwrap().unlink(b"data/text").unwrap();
    file.close().unwrap();
    let mut bytes = file.to_bytes().unwrap();
    assert!(check(&bytes).is_sound());
    move_elements(&mut bytes, "many/member 1", freed + 2000);
    assert_names(&check(&bytes), "/many/member 1", "the list of free space has");
}

#[test]
fn overlapping_blocks_name_both_owners() {
    let mut bytes = build(FormatVersion::Earliest);
    let taken = elements_of(&bytes, "last");
    move_elements(&mut bytes, "many/member 1", taken);
    assert_names(&check(&bytes), "/many/member 1", "of /last");
    assert_names(&check(&bytes), "/last", "of /many/member 1");
    let doubted: BTreeSet<_> = recover(&bytes).0.losses.into_iter().map(|it| it.path).collect();
    assert_eq!(doubted, [b"/last".to_vec(), b"/many/member 1".to_vec()].into());
}

#[test]
fn random_damage_leaves_a_sound_copy() {
    let mut rng = Rng::with_seed(2);
    for bytes in FORMATS.map(build) {
        for _ in 0..8 {
            let mut damaged = bytes.clone();
            for _ in 0..rng.usize(1..40) {
                let (start, length) = (rng.usize(100..bytes.len()), 1 << rng.u8(..7));
                damaged[start..].iter_mut().take(length).for_each(|byte| *byte = rng.u8(..));
            }
            damaged.truncate(bytes.len() - rng.usize(..bytes.len() / 2) * usize::from(rng.bool()));
            assert!(recover(&damaged).0.is_complete() || !check(&damaged).is_sound());
        }
    }
}
