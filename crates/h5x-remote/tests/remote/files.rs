//! HDF5 files by URL.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use h5x::{ErrorKind, File, FileBuilder, FormatVersion};
use h5x_core::format::Selection;
use h5x_core::{Arena, Conversion, Order, Policy, Target};
use h5x_storage::suite::noise;
use h5x_storage::{Access, ReadRange, Storage, Traits};

use crate::SECRET;
use crate::mock::Server;

impl Server {
    fn files(&self) -> FileBuilder {
        File::with_options().s3(self.settings())
    }

    fn put_file(&self, name: &str, format: FormatVersion, fill: impl FnOnce(&File)) -> usize {
        let file = self.files().format(format).create(format!("s3://bucket/{name}")).unwrap();
        fill(&file);
        file.close().unwrap();
        self.state().bytes_sent = 0;
        self.state().objects[&format!("/bucket/{name}")].0.len()
    }

    fn put_numbers(&self, name: &str) {
        self.put_file(name, FormatVersion::V18, |file| {
            file.new_dataset_builder().with_data(&[1, 2, 3]).create("x").unwrap();
        });
    }

    /// A file, and the count of the times that it starts requests.
    fn open_counting(&self, name: &str) -> (h5x_core::File, Arc<AtomicUsize>) {
        let (inner, count) = (self.s3(name, Access::Read).unwrap(), Arc::<AtomicUsize>::default());
        (
            h5x_core::File::from_storage(Box::new(RoundTrips { inner, count: count.clone() }))
                .unwrap(),
            count,
        )
    }
}

#[derive(Debug)]
struct RoundTrips {
    inner: Box<dyn Storage>,
    count: Arc<AtomicUsize>,
}

impl RoundTrips {
    fn note(&self, mut ranges: impl Iterator<Item = Range<u64>>) {
        let is_new = ranges.any(|range| !self.has_requested(range));
        self.count.fetch_add(is_new.into(), Ordering::Relaxed);
    }
}

impl Storage for RoundTrips {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.note(ranges.iter().map(|it| it.offset..it.offset + it.buffer.len() as u64));
        self.inner.read_ranges(ranges)
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        self.note(ranges.iter().cloned());
        self.inner.prefetch(ranges);
    }

    fn has_requested(&self, range: Range<u64>) -> bool {
        self.inner.has_requested(range)
    }

    fn size(&self) -> io::Result<u64> {
        self.inner.size()
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.inner.write_at(offset, bytes)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.inner.set_size(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.inner.sync()
    }

    fn traits(&self) -> Traits {
        self.inner.traits()
    }
}

/// The number of attributes that were read below `group`.
fn list(group: &h5x_core::Group) -> usize {
    let mut count = 0;
    for link in group.links(Order::Name).unwrap() {
        let object = group.follow(&link).unwrap();
        for attribute in object.attributes(Order::Name).unwrap() {
            let memory = Arena::memory_type(attribute.datatype());
            let conversion = Conversion::new(attribute.datatype(), &memory, Policy::default());
            let (mut element, mut arena) = (vec![0; memory.size], Arena::default());
            let target = Target::bytes(&mut element).with_heap(&mut arena);
            attribute.read(&conversion.unwrap(), target).unwrap();
            count += usize::from(arena.bytes(&element) == Some(b"metres"));
        }
        count += object.into_group().map_or(0, |group| list(&group));
    }
    count
}

#[test]
fn a_listing_takes_few_round_trips_and_bytes() {
    for format in [FormatVersion::Earliest, FormatVersion::V110] {
        let (server, data) = (Server::start(), noise(1, 200_000));
        let size = server.put_file("a.h5", format, |file| {
            for number in 0..120 {
                let name = format!("{}/{number}", number % 10);
                let dataset = file.new_dataset_builder().with_data(&data[..]).create(name).unwrap();
                dataset.new_attr_builder().with_data(&["metres"]).create("units").unwrap();
                // This spreads the headers among the elements.
                file.flush().unwrap();
            }
        });
        let (file, round_trips) = server.open_counting("a.h5");
        assert_eq!(list(&file.root().unwrap()), 120);
        let (round_trips, sent) = (round_trips.load(Ordering::Relaxed), server.state().bytes_sent);
        assert!(round_trips <= 16 && sent < size / 10, "{format}: {round_trips}, {sent} of {size}");
    }
}

#[test]
fn a_dataset_is_asked_for_at_once_and_moved_once() {
    let (server, data) = (Server::start(), noise(1, 6 << 20));
    let size = server.put_file("a.h5", FormatVersion::V18, |file| {
        let builder = || file.new_dataset_builder().with_data(&data[..]);
        builder().chunk([20_000]).deflate(1).create("chunked").unwrap();
        builder().create("contiguous").unwrap();
    });
    for name in ["chunked", "contiguous"] {
        let (file, round_trips) = server.open_counting("a.h5");
        let dataset = file.root().unwrap().dataset(name.as_bytes()).unwrap();
        let conversion = Conversion::new(dataset.datatype(), dataset.datatype(), Policy::default());
        let mut read = vec![0; data.len()];
        dataset.read(&Selection::All, &conversion.unwrap(), Target::bytes(&mut read)).unwrap();
        assert!(read == data);
        let (round_trips, sent) =
            (round_trips.load(Ordering::Relaxed), std::mem::take(&mut server.state().bytes_sent));
        assert!(
            round_trips <= 6 && sent < size / 2 * 11 / 10,
            "{name}: {round_trips}, {sent} of {size}"
        );
    }
}

#[test]
fn a_file_appears_only_when_it_is_closed() {
    let server = Server::start();
    let file = server.files().append("s3://bucket/a.h5").unwrap();
    file.create_group("g").and_then(|_| file.flush()).unwrap();
    assert_eq!(file.sync().unwrap_err().kind(), ErrorKind::Unsupported);
    file.abandon().unwrap();
    assert!(server.state().objects.is_empty() && server.state().uploads.is_empty());

    server.put_numbers("a.h5");
    assert!(server.files().open("s3://bucket/a.h5").unwrap().check().findings.is_empty());
    let error = server.files().append("s3://bucket/a.h5").unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unsupported && error.to_string().contains("cannot be edited")
    );
}

#[test]
fn links_and_sources_resolve_against_the_url_and_take_no_keys_elsewhere() {
    let (server, other, folder) = (Server::start(), Server::start(), tempfile::tempdir().unwrap());
    let local = folder.path().join("local.h5");
    server.put_numbers("raw/b.h5");
    other.put_numbers("c.h5");
    server.put_file("run/a.h5", FormatVersion::V110, |file| {
        file.link_external("../raw/b.h5", "x", "near").unwrap();
        file.link_external(format!("{}/bucket/c.h5", other.origin), "x", "far").unwrap();
        file.link_external(&local, "/", "local").unwrap();
        let builder = file.new_dataset::<i32>().shape([3]);
        builder.virtual_map("../raw/b.h5", "x", [3], .., ..).create("virtual").unwrap();
    });
    other.state().log.clear();
    let by_web = format!("{}/bucket/run/a.h5", server.origin);
    let file = File::create(&local).unwrap();
    file.link_external(format!("{}/bucket/c.h5", other.origin), "x", "far").unwrap();
    file.close().unwrap();
    for file in [File::open(&local), File::open(&by_web)] {
        assert_eq!(file.unwrap().dataset("far").unwrap_err().kind(), ErrorKind::Forbidden);
    }
    assert!(other.state().log.is_empty());

    for file in [
        server.files().allow_folder(&other.origin).open("s3://bucket/run/a.h5"),
        server.files().allow_folder(&other.origin).open(&by_web),
        File::with_options().allow_folder(&other.origin).open(&by_web),
    ] {
        let file = file.unwrap();
        for name in ["near", "far", "virtual"] {
            assert_eq!(file.dataset(name).unwrap().read_raw::<i32>().unwrap(), [1, 2, 3]);
        }
        assert_eq!(file.group("local").unwrap_err().kind(), ErrorKind::NotFound);
    }
    assert!(!format!("{:?}", other.state().log).contains(SECRET));

    let confined = server.files().confine_links().open(&by_web).unwrap();
    for name in ["near", "far"] {
        assert_eq!(confined.dataset(name).unwrap_err().kind(), ErrorKind::Forbidden);
    }
}

#[test]
fn errors_name_the_url_without_its_secrets() {
    let server = Server::start();
    server.put_numbers("a.h5");
    let url = |name| format!("{}/bucket/{name}", server.origin);
    let file = File::open(format!("{}?signature={SECRET}", url("a.h5"))).unwrap();
    let missing = File::open(format!("{}?signature={SECRET}", url("b.h5"))).unwrap_err();
    for (error, name) in [(file.dataset("y").unwrap_err(), "a.h5"), (missing, "b.h5")] {
        let text = format!("{error} {error:?} {file:?} {:?}", server.files());
        assert!(text.contains(&url(name)) && !text.contains(SECRET), "{text}");
    }
}

#[test]
fn external_raw_data_lies_below_the_url() {
    let (server, data) = (Server::start(), noise(1, 300_000));
    server.put("/bucket/secret", b"hush");
    server.put_file("run/a.h5", FormatVersion::V18, |file| {
        let builder = file.new_dataset_builder().with_data(&data[..]);
        builder.external("one", 7, 1000).external("raw/two", 0, 299_000).create("x").unwrap();
        file.new_dataset::<u8>().shape([4]).external("../secret", 0, 4).create("up").unwrap();
    });
    assert!(server.state().objects["/bucket/run/one"].0[7..] == data[..1000]);
    for start in ["s3:/", &server.origin] {
        let file = server.files().open(format!("{start}/bucket/run/a.h5")).unwrap();
        assert!(file.dataset("x").unwrap().read_raw::<u8>().unwrap() == data);
        let error = file.dataset("up").unwrap().read_raw::<u8>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Forbidden);
    }
}

#[test]
fn reads_in_steps_find_their_bytes_under_way_and_stop_at_the_dataset() {
    const STEP: usize = 100_000;
    let (server, data) = (Server::start(), noise(1, 60 * STEP));
    server.put_file("a.h5", FormatVersion::V18, |file| {
        let builder = || file.new_dataset_builder().with_data(&data[..]);
        builder().create("contiguous").unwrap();
        builder().chunk([30_000]).deflate(1).create("chunked").unwrap();
        builder().create("after").unwrap();
    });
    for name in ["chunked", "contiguous"] {
        let (file, round_trips) = server.open_counting("a.h5");
        let dataset = file.root().unwrap().dataset(name.as_bytes()).unwrap();
        let copy = Conversion::new(dataset.datatype(), dataset.datatype(), Policy::default());
        let (copy, mut read) = (copy.unwrap(), vec![0; STEP]);
        for (start, expected) in (0..).step_by(STEP).zip(data.chunks(STEP)) {
            let step = Selection::slab(&[start], &[STEP as u64]);
            dataset.read(&step, &copy, Target::bytes(&mut read)).unwrap();
            assert!(read == expected);
        }
        let (round_trips, sent) =
            (round_trips.load(Ordering::Relaxed), std::mem::take(&mut server.state().bytes_sent));
        assert!(round_trips <= 16 && sent < 66 * STEP, "{name}: {round_trips}, {sent}");
    }
}
