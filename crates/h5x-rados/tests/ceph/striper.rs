//! Exchange with libradosstriper, in layouts that the `rados` program cannot choose.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use h5x_storage::Access;

use crate::bytes::follow_model;
use crate::cluster::{self, content, download, noise, open};

/// Calls a function of the library, which must succeed.
macro_rules! call {
    ($library:ident.$name:ident($($argument:expr => $type:ty),*)) => {{
        let function = $library.get::<unsafe extern "C" fn($($type),*) -> c_int>(stringify!($name));
        assert_eq!(function.unwrap()($($argument),*), 0, stringify!($name));
    }};
}

fn put(name: &str, [unit, count, size]: [u32; 3], writes: &[(u64, &[u8])]) {
    type Handle = *mut c_void;
    let conf = CString::new(cluster::path("ceph.conf").to_str().unwrap()).unwrap();
    let name = CString::new(name).unwrap();
    let [mut rados, mut pool, mut striper]: [Handle; 3] = [null_mut(); 3];
    // SAFETY: the signatures are those of Ceph's headers, and nothing is ever released.
    unsafe {
        let ceph = Box::leak(Box::new(libloading::Library::new("libradosstriper.so.1").unwrap()));
        call!(ceph.rados_create(&raw mut rados => *mut Handle, null() => *const c_char));
        call!(ceph.rados_conf_read_file(rados => Handle, conf.as_ptr() => *const c_char));
        call!(ceph.rados_connect(rados => Handle));
        call!(ceph.rados_ioctx_create(
            rados => Handle, c"h5x".as_ptr() => *const c_char, &raw mut pool => *mut Handle
        ));
        call!(ceph.rados_striper_create(pool => Handle, &raw mut striper => *mut Handle));
        call!(ceph.rados_striper_set_object_layout_stripe_unit(striper => Handle, unit => u32));
        call!(ceph.rados_striper_set_object_layout_stripe_count(striper => Handle, count => u32));
        call!(ceph.rados_striper_set_object_layout_object_size(striper => Handle, size => u32));
        for (offset, bytes) in writes {
            call!(ceph.rados_striper_write(
                striper => Handle, name.as_ptr() => *const c_char, bytes.as_ptr() => *const u8,
                bytes.len() => usize, *offset => u64
            ));
        }
    }
}

#[test]
fn every_layout_is_read_and_edited() {
    const UNIT: u32 = 64 << 10;
    let _osd = cluster::steady();
    let layouts =
        [[UNIT, 1, UNIT], [UNIT, 3, 4 * UNIT], [3 * UNIT, 5, 3 * UNIT], [UNIT, 1, 16 << 20]];
    for (seed, layout) in (0..).zip(layouts) {
        let name = format!("layout {seed} 100%d");
        let (first, second) = (noise(seed, 1_000_001), noise(seed + 9, 777_777));
        put(&name, layout, &[(0, &first), (5_000_000, &second)]);
        let mut model = first;
        model.resize(5_000_000, 0);
        model.extend(second);
        assert!(content(&open(&name, Access::Read).unwrap()) == model);

        follow_model(open(&name, Access::Edit).unwrap(), &mut model, seed, 6 << 20);
        assert!(download(&name) == model);
        cluster::delete(&name);
    }
}
