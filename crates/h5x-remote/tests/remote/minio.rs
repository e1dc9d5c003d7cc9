//! Against the server of `scripts/with-minio`.

use std::io::{self, ErrorKind};

use h5x_storage::suite::{self, noise};
use h5x_storage::{Access, S3Keys, S3Settings, Storage};

use crate::SECRET;

fn endpoint() -> String {
    let endpoint = std::env::var("AWS_ENDPOINT_URL").unwrap_or_default();
    assert!(endpoint.starts_with("http://127.0.0.1:"), "run this under scripts/with-minio");
    endpoint
}

fn open(name: &str, access: Access) -> io::Result<Box<dyn Storage>> {
    endpoint();
    h5x_remote::open(&format!("s3://{name}"), access, None)
}

fn put(name: &str, content: &[u8]) {
    let storage = open(name, Access::Create { replace: true }).unwrap();
    storage.write_at(0, content).and_then(|()| storage.publish()).unwrap();
}

#[test]
fn s3_passes_the_suite() {
    suite::check_creating(&|name, access| open(&format!("private/a b+é%41/{name}"), access));
}

#[test]
fn a_public_object_passes_the_suite_over_http() {
    let content = noise(1, 9 << 20);
    put("public/a", &content);
    let storage = h5x_remote::open(&format!("{}/public/a", endpoint()), Access::Read, None);
    suite::check_reading(&*storage.unwrap(), &content);
}

#[test]
fn a_changed_object_fails_the_read() {
    put("private/changed", &noise(1, 1 << 20));
    let storage = open("private/changed", Access::Read).unwrap();
    put("private/changed", &noise(2, 1 << 20));
    assert!(storage.read_at(500_000, &mut [0]).unwrap_err().to_string().contains("has changed"));
}

#[test]
fn wrong_keys_and_buckets_are_named_at_once() {
    let new = Access::Create { replace: true };
    assert!(open("absent/a", new).unwrap_err().to_string().contains("NoSuchBucket"));
    let keys = Some(S3Keys { id: SECRET.into(), secret: SECRET.into(), token: None });
    let settings = S3Settings { endpoint: Some(endpoint()), region: None, keys };
    let error = h5x_remote::open("s3://private/a", new, Some(&settings)).unwrap_err();
    assert!(error.kind() == ErrorKind::PermissionDenied && !error.to_string().contains(SECRET));
}
