//! Files, groups, links, attributes, storage and scales.

use h5x::filters::Codec;
use h5x::*;

#[test]
fn a_walk_meets_each_object_once() -> Result<()> {
    let file = File::with_options().track_order().create_in_memory()?;
    file.new_dataset::<u8>().create("z/y/data")?;
    file.link_hard("/", "z/loop")?;
    file.link_soft("nowhere", "dangling")?;
    file.commit_datatype("a", &bool::datatype())?;
    let mut names = Vec::new();
    file.visit(|object| {
        names.push(object.name());
        Ok(())
    })?;
    assert_eq!(names, ["/a", "/z", "/z/y", "/z/y/data"]);
    assert_eq!(file.member_names_by(Order::Creation)?, ["z", "dangling", "a"]);
    assert_eq!(file.groups()?.len(), 1);
    Ok(())
}

#[test]
fn attribute_handles_see_later_writes() -> Result<()> {
    let file = File::create_in_memory()?;
    let first = file.new_attr::<String>().shape(2).create("names")?;
    assert_eq!(first.read_raw::<String>()?, ["", ""]);
    file.attr("names")?.write(["a", "b"])?;
    assert_eq!(first.read_raw::<String>()?, ["a", "b"]);
    assert_eq!(file.new_attr::<u8>().create("names").unwrap_err().kind(), ErrorKind::AlreadyExists);
    let empty = file.new_attr::<f32>().shape(Extents::NULL).create("empty")?;
    assert!(empty.is_null() && empty.read_1d::<f32>()?.is_empty());
    Ok(())
}

#[test]
fn filters_take_their_places_and_chunks_copy_undecoded() -> Result<()> {
    let file = File::create_in_memory()?;
    let builder = file.new_dataset::<u32>().shape(4).fletcher32().deflate(4).shuffle();
    let (first, copy) =
        (builder.clone().with_data([1, 2, 3, 4]).create("a")?, builder.create("b")?);
    assert_eq!(first.filters(), [Codec::Shuffle, Codec::Deflate { level: 4 }, Codec::Fletcher32]);
    for ChunkInfo { start, .. } in first.chunks()? {
        let chunk = first.read_chunk(&start)?.unwrap();
        copy.write_chunk(&start, &chunk.bytes, chunk.filter_mask)?;
    }
    assert_eq!(copy.read_raw::<u32>()?, [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn external_and_virtual_data_are_found_again() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("file.h5");
    let file = File::create(&path)?;
    file.new_dataset_builder().with_data([1u8, 2, 3]).external("raw", 1, 3).create("source")?;
    let view = file.new_dataset::<u8>().shape(3).fill_value(9);
    view.virtual_map(".", "source", 3, s![1..], s![..2]).create("view")?;
    file.close()?;
    assert_eq!(std::fs::read(folder.path().join("raw"))?, [0, 1, 2, 3]);
    assert_eq!(File::open(&path)?.dataset("view")?.read_raw::<u8>()?, [2, 3, 9]);
    Ok(())
}

#[test]
fn edits_last_only_once_committed() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("file.h5");
    let file = File::append(&path)?;
    file.create_group("old")?.set_attr("a", &1)?;
    file.close()?;
    let file = File::append(&path)?;
    file.relink("old", "new")?;
    file.group("new")?.rename_attr("a", "b")?;
    file.flush()?;
    file.unlink("new")?;
    file.abandon()?;
    assert_eq!(File::open(&path)?.group("new")?.attr_names()?, ["b"]);
    Ok(())
}

#[test]
fn scales_attach_and_detach() -> Result<()> {
    let file = File::create_in_memory()?;
    let data = file.new_dataset::<f32>().shape((2, 3)).create("data")?;
    let x = file.new_dataset_builder().with_data([1, 2, 3]).create("x")?;
    x.make_scale("distance")?;
    data.attach_scale(1, &x)?;
    data.attach_scale(1, &x)?;
    data.set_dim_label(1, "x")?;
    let [scale] = &data.scales(1)?[..] else { panic!("one scale is attached") };
    assert_eq!(scale.scale_name()?.as_deref(), Some("distance"));
    assert_eq!((data.dim_label(0)?, data.dim_label(1)?), (String::new(), "x".into()));
    assert!(data.scales(2).is_err() && x.attach_scale(0, &data).is_err());
    data.detach_scale(1, &x)?;
    assert_eq!(x.attr_names()?, ["CLASS", "NAME"]);
    assert_eq!(data.attr_names()?, ["DIMENSION_LABELS"]);
    Ok(())
}

#[test]
fn names_stay_taken_as_a_new_group_changes_its_storage() -> Result<()> {
    for format in [FormatVersion::Earliest, FormatVersion::V18] {
        let file = File::with_options().format(format).create_in_memory()?;
        let group = file.create_group("g")?;
        let mut held = 0..0;
        for next in [0..40, 0..80, 78..80, 78..83, 78..120] {
            (held.start..next.start).try_for_each(|n| group.unlink(format!("n{n}")))?;
            (held.end..next.end).try_for_each(|n| group.link_soft("/", format!("n{n}")))?;
            file.flush()?;
            held = next;
            for n in 0..130 {
                assert_eq!(group.link_exists(format!("n{n}")), held.contains(&n), "{n}");
            }
        }
    }
    Ok(())
}
