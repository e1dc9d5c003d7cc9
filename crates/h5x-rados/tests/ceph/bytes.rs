//! Files as arrays of bytes.

use std::io::ErrorKind;

use h5x_rados::RadosFile;
use h5x_storage::{Access, ReadRange, Storage, suite};

use crate::cluster::{self, CREATE, MIB, content, download, noise, objects, open};

/// Makes the same random changes to `file` and `model`, compares them, and closes the file.
pub(crate) fn follow_model(file: RadosFile, model: &mut Vec<u8>, seed: u64, limit: usize) {
    let (mut random, source) = (fastrand::Rng::with_seed(seed), noise(seed, limit as u64));
    for _ in 0..120 {
        let offset = random.usize(..limit);
        let size = random.usize(..limit - offset) >> (4 * random.u32(..5));
        let (end, bytes) = (offset + size, &source[random.usize(..=offset)..][..size]);
        match random.u32(..10) {
            0 => file.sync().unwrap(),
            1 | 2 => {
                file.set_size(offset as u64).unwrap();
                model.resize(offset, 0);
            }
            3 | 4 if end <= model.len() => {
                let (mut first, mut second) = (vec![1; size], vec![1; size / 2]);
                let mut ranges = [(offset, &mut first), (offset / 2, &mut second)]
                    .map(|(offset, buffer)| ReadRange { offset: offset as u64, buffer });
                file.read_ranges(&mut ranges).unwrap();
                assert!(first == model[offset..end] && second == model[offset / 2..][..size / 2]);
            }
            kind if size > 0 => {
                if kind == 5 {
                    file.write_in_order(&[(offset as u64, &vec![7; size]), (offset as u64, bytes)])
                } else {
                    file.write_at(offset as u64, bytes)
                }
                .unwrap();
                model.resize(model.len().max(end), 0);
                model[offset..end].copy_from_slice(bytes);
            }
            _ => {}
        }
        assert_eq!(file.size().unwrap(), model.len() as u64);
    }
    assert!(content(&file) == *model);
    file.unlock().unwrap();
}

#[test]
fn the_suite_of_all_back_ends_passes() {
    let _osd = cluster::steady();
    let open: suite::Open<'_> = &|name, access| Ok(Box::new(open(name, access)?));
    suite::check_creating(open);
    suite::check_editing(open);
    ["empty", "small", "large", "edited"].into_iter().for_each(cluster::delete);
}

#[test]
fn random_changes_agree_with_a_model_and_with_rados_get() {
    let _osd = cluster::steady();
    let mut model = Vec::new();
    for (seed, access) in (0..).zip([CREATE, Access::Edit, Access::Edit]) {
        follow_model(open("model", access).unwrap(), &mut model, seed, 19 << 20);
        assert!(download("model") == model);
        assert!(objects("model").len() <= model.len().div_ceil(4 << 20).max(1));
    }
    cluster::delete("model");
}

#[test]
fn replacing_a_file_leaves_none_of_its_bytes() {
    let _osd = cluster::steady();
    open("replaced", CREATE).unwrap().write_at(0, &noise(0, 9 * MIB)).unwrap();
    let refusal = open("replaced", Access::Create { replace: false }).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::AlreadyExists);
    let file = open("replaced", CREATE).unwrap();
    assert_eq!(file.read_at(0, &mut [0]).unwrap_err().kind(), ErrorKind::UnexpectedEof);
    file.set_size(10 * MIB).unwrap();
    assert!(content(&file) == vec![0; 10 << 20]);
    drop(file);
    assert_eq!(objects("replaced").len(), 1);
    cluster::delete("replaced");
}

#[test]
fn patches_leave_the_stored_size_alone() {
    let _osd = cluster::steady();
    open("patched", CREATE).unwrap().set_size(13 * MIB).unwrap();
    let file = open("patched", Access::Edit).unwrap();
    file.write_in_order(&[(4 * MIB, b"a"), (8 * MIB, b"b"), (12 * MIB, b"c")]).unwrap();
    let size = cluster::rados(&["getxattr", "patched.0000000000000000", "striper.size"]);
    assert_eq!(size, (13 * MIB).to_string().as_bytes());
    assert_eq!(file.set_size(u64::MAX).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert_eq!(file.write_at(u64::MAX, b"xy").unwrap_err().kind(), ErrorKind::FileTooLarge);
    drop(file);
    cluster::delete("patched");
}
