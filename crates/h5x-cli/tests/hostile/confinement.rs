//! By default a file reaches no raw bytes outside its folder, and no server.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use h5x::{ErrorKind, S3Keys, S3Settings};
use h5x_core::format::{
    Address, Datatype, FormatVersion, LinkTarget, Reference, ReferenceKind, Selection,
};
use h5x_core::{ExternalFile, Group, LayoutSpec};
use h5x_hostile::build::{self, BYTE, dataset, mapping, spec};
use tempfile::TempDir;

use crate::{capped, every_tool, output_of};

/// The content of a file that must stay out of reach.
const SECRET: [u8; 8] = [213; 8];

/// A folder for the file, a secret beside that folder, and a server that counts its callers.
struct Scene {
    outside: TempDir,
    folder: PathBuf,
    server: String,
    calls: Arc<AtomicUsize>,
}

impl Scene {
    fn new() -> Self {
        let outside = tempfile::tempdir().unwrap();
        let folder = outside.path().join("in");
        fs::create_dir(&folder).unwrap();
        fs::write(outside.path().join("in.secret"), SECRET).unwrap();
        symlink("../in.secret", folder.join("link")).unwrap();
        symlink("../new", folder.join("dangling")).unwrap();
        symlink("..", folder.join("up")).unwrap();

        let (listener, calls) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
        let (server, counter) = (listener.local_addr().unwrap().to_string(), calls.clone());
        // A caller waits for an answer, so it is counted before it goes on.
        std::thread::spawn(move || {
            for _connection in listener.incoming() {
                counter.fetch_add(1, Ordering::SeqCst);
            }
        });
        Self { outside, folder, server, calls }
    }

    fn put(&self, fill: impl FnOnce(&Group)) -> PathBuf {
        let path = self.folder.join("a.h5");
        fs::write(&path, build::file(FormatVersion::LATEST, fill)).unwrap();
        path
    }

    /// Names that lead out of the folder.
    fn escapes(&self) -> Vec<String> {
        let absolute = self.outside.path().join("in.secret").to_str().unwrap().to_owned();
        let relative = ["../in.secret", "link", "up/in.secret", "../new", "dangling"];
        relative.map(String::from).into_iter().chain([absolute]).collect()
    }

    fn urls(&self) -> [String; 3] {
        let server = &self.server;
        [format!("http://{server}/f"), format!("https://{server}/f"), "s3://bucket/f".into()]
    }

    /// The usual options, but for S3 being this scene's server.
    fn options(&self) -> h5x::FileBuilder {
        let keys = Some(S3Keys { id: "id".into(), secret: "key".into(), token: None });
        let endpoint = Some(format!("http://{}", self.server));
        h5x::File::with_options().s3(S3Settings { endpoint, region: Some("here".into()), keys })
    }

    fn run(&self, line: &str) -> String {
        let mut command = capped(&self.folder, line);
        command.env("AWS_ENDPOINT_URL", format!("http://{}", self.server));
        command.env("AWS_ACCESS_KEY_ID", "id").env("AWS_SECRET_ACCESS_KEY", "key");
        command.env("H5X_REMOTE_TIMEOUT", "1");
        output_of(command)
    }

    /// Whether the tools print the secret, or copy it to a file.
    fn tools_leak(&self) -> bool {
        let holds_secret = |path: &Path| {
            fs::read(path).is_ok_and(|bytes| bytes.windows(SECRET.len()).any(|it| it == SECRET))
        };
        let outputs = ["out.h5", "saved.h5", "copy.h5"].map(|name| self.folder.join(name));
        outputs.iter().for_each(|output| drop(fs::remove_file(output)));
        every_tool().any(|line| {
            let printed = self.run(line);
            let numbers = printed.split(|character: char| !character.is_ascii_alphanumeric());
            numbers.filter(|&number| number == "213").count() >= SECRET.len()
                || outputs.iter().any(|output| holds_secret(output))
        })
    }

    #[track_caller]
    fn assert_untouched(&self, name: &str) {
        assert_eq!(fs::read(self.outside.path().join("in.secret")).unwrap(), SECRET, "{name}");
        assert_eq!(fs::read_dir(&self.outside).unwrap().count(), 2, "{name}");
        assert_eq!(self.calls.load(Ordering::SeqCst), 0, "{name}");
    }
}

fn add_external(root: &Group, path: &str, name: &str) {
    let layout = LayoutSpec::External(vec![ExternalFile { name: name.into(), offset: 0, size: 8 }]);
    root.create_dataset(path.as_bytes(), &spec(BYTE, &[8], layout)).unwrap();
}

fn add_virtual(root: &Group, path: &str, file: &str, source: &str) {
    let layout = LayoutSpec::Virtual(vec![mapping(file, source, Selection::All)]);
    root.create_dataset(path.as_bytes(), &spec(BYTE, &[8], layout)).unwrap();
}

#[test]
fn the_witnesses_see_what_a_user_asks_for() {
    let scene = Scene::new();
    fs::write(scene.folder.join("raw"), SECRET).unwrap();
    scene.put(|root| add_external(root, "d", "raw"));
    assert!(scene.tools_leak());
    for url in scene.urls() {
        scene.run(&format!("ls {url}"));
        assert!(scene.calls.swap(0, Ordering::SeqCst) > 0, "{url}");
    }
}

#[test]
fn raw_data_outside_the_folder_is_neither_read_nor_written() {
    let scene = Scene::new();
    for name in scene.escapes().into_iter().chain(scene.urls()) {
        let path = scene.put(|root| {
            add_external(root, "d", &name);
            add_virtual(root, "through", ".", "d");
        });
        let file = scene.options().open_rw(&path).unwrap();
        for dataset in ["d", "through"].map(|path| file.dataset(path).unwrap()) {
            assert!(dataset.read_raw::<u8>().is_err(), "{name}");
            assert!(dataset.write_raw([1u8; 8]).is_err(), "{name}");
        }
        file.close().unwrap();
        assert!(!scene.tools_leak(), "{name}");
        scene.assert_untouched(&name);
    }
}

#[test]
fn a_name_of_another_hdf5_file_reaches_no_server_and_no_raw_bytes() {
    let scene = Scene::new();
    for name in scene.escapes().into_iter().chain(scene.urls()) {
        let path = scene.put(|root| {
            add_virtual(root, "d", &name, "d");
            let link = LinkTarget::External { file: name.clone().into(), path: b"d".into() };
            root.create_link(b"link", link).unwrap();
            let far =
                Reference { file: Some(name.clone().into()), ..Reference::object(Address(0)) };
            let references =
                spec(Datatype::reference(ReferenceKind::Revised), &[], LayoutSpec::Compact);
            dataset(root, "reference", &references, |_| far.clone().into());
        });
        let file = scene.options().open_rw(&path).unwrap();
        let (source, link) = (file.dataset("d").unwrap(), file.dataset("link").unwrap_err());
        assert!(source.read_raw::<u8>().is_err() && source.write_raw([1u8; 8]).is_err(), "{name}");
        assert_eq!(link.kind() == ErrorKind::Forbidden, name.contains("://"), "{name}: {link}");
        file.close().unwrap();
        assert!(!scene.tools_leak(), "{name}");
        scene.assert_untouched(&name);
    }
}

#[test]
fn a_member_of_a_set_is_not_found_outside_the_folder() {
    let scene = Scene::new();
    let set = h5x::File::with_options().split().create(scene.folder.join("a.h5")).unwrap();
    set.new_dataset_builder().with_data(&[1u8; 8]).create("d").unwrap();
    set.close().unwrap();
    let raw = scene.folder.join("a.h5-r.h5");
    fs::remove_file(&raw).unwrap();
    symlink("../in.secret", raw).unwrap();
    let error = h5x::File::open_rw(scene.folder.join("a.h5")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Forbidden);
    assert!(!scene.tools_leak());
    scene.assert_untouched("a member");
}
