//! `h5x dump --xml`.

use h5x_core::format::{
    ByteOrder, Charset, Datatype, Fill, LinkTarget, Member, StringPadding, Variant,
};
use h5x_core::{Arena, DatasetSpec};
use tempfile::tempdir;

use crate::run;
use crate::sample::{BYTE, build, dataset, spec, subgroup, write_samples};

/// The text without the numbers that are addresses.
fn without_addresses(text: &str) -> String {
    let parts = text.split("xid_").map(|part| match part.find(|c: char| !c.is_ascii_digit()) {
        Some(digits @ ..10) => &part[digits..],
        _ => part,
    });
    parts.collect::<Vec<_>>().join("xid_")
}

/// `xml.txt` holds command lines, each with what h5dump 2.2.0 printed for it, but for addresses
/// and for the two values in `sample.h5` that it gets wrong: the fill value and an escape character.
#[test]
fn the_output_is_that_of_the_stock_tool() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let cases: Vec<_> = include_str!("xml.txt").split("$ h5").skip(1).collect();
    assert!(cases.len() > 3);
    for case in cases {
        let (line, expected) = case.split_once('\n').unwrap();
        let (code, out, _) = run(folder.path(), line);
        assert_eq!((code, &*without_addresses(&out)), (0, expected), "{line}");
    }
}

#[test]
fn names_and_strings_stay_text() {
    let (folder, markup) = (tempdir().unwrap(), &b"<b c=\"&\">]]>\x01\xff"[..]);
    build(&folder.path().join("a.h5"), |root| {
        let text = Datatype::string(markup.len(), StringPadding::NullPadded, Charset::Ascii);
        dataset(&subgroup(root, "<b>\n"), "s", &spec(text.clone(), &[]), markup, &Arena::new());
        let named =
            Datatype::enumeration(BYTE, vec![Variant { name: markup.into(), value: vec![0] }]);
        let members = [
            Member { name: markup.into(), offset: 0, datatype: named },
            Member { name: b"text".into(), offset: 1, datatype: text },
        ];
        let record = spec(Datatype::compound(1 + markup.len(), members), &[]);
        dataset(root, "record", &record, &[&[0], markup].concat(), &Arena::new());
        let target = LinkTarget::External { file: markup.into(), path: markup.into() };
        root.create_link(markup, target).unwrap();
        root.create_link(b"soft", LinkTarget::Soft(markup.into())).unwrap();
    });
    let (code, out, _) = run(folder.path(), "dump -x a.h5");
    let is_control = |character: char| character.is_control() && character != '\n';
    assert!(code == 0 && !out.contains(is_control), "{out}");
    assert!(["<b", "&\"", "&\\", "]]>"].iter().all(|raw| !out.contains(raw)), "{out}");
    for escaped in [
        r#" Name="&lt;b&gt;&#10;" "#,
        r#" TargetFilename="&lt;b c=&quot;&amp;&quot;&gt;]]&gt;\001\377" "#,
        r#" "&lt;b c=\"&amp;\"&gt;]]&gt;\001\377""#,
        r#" "&lt;b c="&amp;">]]&gt;\001\37777777777""#,
    ] {
        assert!(out.contains(escaped), "{escaped}\n{out}");
    }
}

#[test]
fn fill_values_of_any_width_are_right() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        for (name, datatype, value) in [
            (b"a", BYTE, &[200][..]),
            (b"b", Datatype::integer(8, true, ByteOrder::Big), &(-1i64 << 40).to_be_bytes()),
            (b"c", Datatype::f64(ByteOrder::Little), &1.5f64.to_le_bytes()),
        ] {
            let spec = DatasetSpec { fill: Fill::Value(value.into()), ..spec(datatype, &[1]) };
            root.create_dataset(name, &spec).unwrap();
        }
    });
    let out = run(folder.path(), "dump -x a.h5").1;
    let values: Vec<_> = out.lines().filter_map(|line| line.trim().strip_prefix('"')).collect();
    assert_eq!(values, ["200\"", "-1099511627776\"", "1.500000\""]);
}

#[test]
fn a_document_goes_whole_to_a_file_and_may_be_deep() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let deepest = (0..1500).fold(root.clone(), |group, _| subgroup(&group, "g"));
        dataset(&deepest, "d", &spec(BYTE, &[]), &[77], &Arena::new());
    });
    assert_eq!(run(folder.path(), "dump -x --ddl=out a.h5"), (0, String::new(), String::new()));
    let out = std::fs::read_to_string(folder.path().join("out")).unwrap();
    assert!(out.matches("</hdf5:Group>").count() == 1500 && out.contains(" 77\n"));
}

#[test]
fn mistakes_are_named() {
    for (flags, complaint) in [
        ("-x -d /a", "a part of a file does not go with XML"),
        ("-u -B", "--superblock does not go with XML"),
        ("-x -D a.xsd", "--xml-dtd needs"),
        ("-u -X a:", "--xml-ns does not go"),
        ("-x -X a><b:", "takes a name"),
    ] {
        let (code, _, error) = run(".".as_ref(), &format!("dump {flags} a.h5"));
        assert!(code == 1 && error.contains(complaint), "{flags}: {error}");
    }
}
