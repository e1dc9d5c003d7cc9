use bytemuck::Pod;
use h5x_format::ByteOrder::{Big, Little, Vax};
use h5x_format::StringPadding::{NullPadded, NullTerminated, SpacePadded};
use h5x_format::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Policy::{Lenient, Strict};
use super::number::NumberFormat;
use super::*;
use crate::file_heap::FileHeap;
use crate::heap::global::GlobalHeap;
use crate::store::Store;
use crate::{Arena, Result, Value};

const I8: Datatype = Datatype::integer(1, true, Little);
const U8: Datatype = Datatype::integer(1, false, Little);
const I32: Datatype = Datatype::integer(4, true, Little);
const F32: Datatype = Datatype::f32(Little);
const F64: Datatype = Datatype::f64(Little);

fn convert<T: Pod>(
    from: &Datatype,
    to: &Datatype,
    policy: Policy,
    source: &[T],
) -> Result<Vec<u8>> {
    let source = bytemuck::cast_slice(source);
    let mut target = vec![0xaa; source.len() / from.size * to.size];
    let conversion = Conversion::new(from, to, policy)?;
    conversion.run(source, &mut target, &mut &Arena::new(), &mut Arena::new())?;
    Ok(target)
}

fn named(variants: &[(&str, u8)]) -> Datatype {
    let variant = |&(name, value): &(&str, u8)| Variant { name: name.into(), value: vec![value] };
    Datatype::enumeration(U8, variants.iter().map(variant).collect())
}

fn machine_types() -> Vec<Datatype> {
    let of_order = |order| {
        let integers = [1, 2, 4, 8].map(|n| [true, false].map(|s| Datatype::integer(n, s, order)));
        let floats = [Datatype::f16, Datatype::bf16, Datatype::f32, Datatype::f64, Datatype::f80];
        let packed = [(1, 2, 1, true), (2, 0, 12, false), (4, 3, 20, true), (8, 24, 40, false)];
        let packed = packed.map(|(size, offset, precision, signed)| {
            let bits = Bits { offset, precision, ..Bits::whole(size, order) };
            Datatype { size, class: Class::Integer(Integer { bits, signed }) }
        });
        let short =
            [(1, 4, 3), (3, 7, 16), (4, 6, 25)].map(|(n, e, m)| Datatype::float(n, e, m, order));
        integers
            .into_iter()
            .flatten()
            .chain(floats.map(|float| float(order)))
            .chain(packed)
            .chain(short)
    };
    of_order(Little).chain(of_order(Big)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn kernels_agree_with_the_exact_path(
        bytes in prop::array::uniform16(prop_oneof![Just(0u8), Just(0xff), Just(0x43), Just(0x3f), any::<u8>()])
    ) {
        let types = machine_types();
        for (from, to) in types.iter().flat_map(|from| types.iter().map(move |to| (from, to))) {
            let (a, b) = (NumberFormat::of(from).unwrap(), NumberFormat::of(to).unwrap());
            let source = &bytes[..from.size];
            for policy in [Strict, Lenient] {
                let mut exact = vec![0; to.size];
                let exact = a.convert(source, &b, &mut exact, policy).ok().map(|()| exact);
                let shown = |bytes: Option<Vec<u8>>| bytes.map(|bytes| b.show(&bytes));
                prop_assert_eq!(shown(convert(from, to, policy, source).ok()), shown(exact));
            }
        }
    }

    #[test]
    fn long_doubles_round_once(mantissa: u64, tie in 0..64, negative: bool) {
        let exact = NumberFormat::of(&Datatype::f80(Little)).unwrap();
        let mantissas = [mantissa, mantissa | 1 << 63, (mantissa | 1 << 63) >> tie << tie, u64::MAX];
        for exponent in [-1080, -1023, -1022, -150, -127, -126, 0, 126, 127, 1022, 1023, 1024] {
            let top = u128::from(negative) << 79 | ((16383 + exponent) as u128) << 64;
            for (mantissa, to) in mantissas.iter().flat_map(|&m| [(m, F32), (m, F64)]) {
                let (source, mut wanted) = ((top | u128::from(mantissa)).to_le_bytes(), vec![0; to.size]);
                exact.convert(&source, &NumberFormat::of(&to).unwrap(), &mut wanted, Lenient).unwrap();
                prop_assert_eq!(convert(&Datatype::f80(Little), &to, Lenient, &source).unwrap(), wanted);
            }
        }
    }

    #[test]
    fn wider_layouts_hold_every_value(float: f64, integer: i64) {
        let x87 = Datatype::f80(Little);
        for wide in [x87, Datatype::float(16, 15, 112, Vax), Datatype::float(32, 19, 236, Big)] {
            let stored = convert(&F64, &wide, Strict, &[float]).unwrap();
            prop_assert_eq!(convert(&wide, &F64, Strict, &stored).unwrap(), float.to_le_bytes());
        }
        let bits = Bits { offset: 3, precision: 200, high_padding: true, ..Bits::whole(40, Big) };
        let wide = Datatype { size: 40, class: Class::Integer(Integer { bits, signed: true }) };
        let i64 = Datatype::integer(8, true, Little);
        let stored = convert(&i64, &wide, Strict, &[integer]).unwrap();
        prop_assert_eq!(convert(&wide, &i64, Strict, &stored).unwrap(), integer.to_le_bytes());
    }
}

#[test]
fn short_floats_round_as_the_exact_path_does() {
    let exactly = |from: &Datatype, to: &Datatype, source: &[u8]| {
        let [from, to] = [from, to].map(|datatype| NumberFormat::of(datatype).unwrap());
        let mut target = vec![0; source.len() / from.size * to.size];
        for (source, target) in source.chunks(from.size).zip(target.chunks_mut(to.size)) {
            from.convert(source, &to, target, Lenient).unwrap();
        }
        target
    };
    let reversed = Float {
        sign_position: 2,
        exponent_position: 3,
        mantissa_position: 7,
        exponent_bias: 1,
        bits: Bits { offset: 2, precision: 10, ..Bits::whole(2, Big) },
        ..Float::ieee(4, 5, Big)
    };
    let reversed = Datatype { size: 2, class: Class::Float(reversed) };
    for short in [Datatype::float(1, 5, 2, Little), Datatype::float(2, 6, 9, Big), reversed] {
        let every: Vec<u8> = (0..=u16::MAX)
            .flat_map(u16::to_le_bytes)
            .take(short.size << (8 * short.size))
            .collect();
        let wide = convert(&short, &F64, Strict, &every).unwrap();
        assert!(wide == exactly(&short, &F64, &every));

        let mut values: Vec<f64> = bytemuck::pod_collect_to_vec(&wide);
        values.retain(|value| value.is_finite());
        values.sort_by(f64::total_cmp);
        values.dedup();
        let [.., before, largest] = values[..] else { unreachable!() };
        values.push(2.0 * largest - before);
        let ties = values.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let near = ties.flat_map(|tie| [tie.next_down(), tie, tie.next_up()]);
        let near: Vec<f64> = near.chain([f64::NAN, -f64::INFINITY, f64::MAX, 5e-324]).collect();
        let narrowed = convert(&F64, &short, Lenient, &near).unwrap();
        assert!(narrowed == exactly(&F64, &short, bytemuck::cast_slice(&near)));
        assert!(convert(&F64, &short, Strict, &[largest]).is_ok());
        assert!(convert(&F64, &short, Strict, &[2.0 * largest]).is_err());
    }
}

#[test]
fn small_floats_follow_ieee_rules() {
    let e4m3 = Datatype::float(1, 4, 3, Little);
    let widened = convert(&e4m3, &F32, Strict, &[0x01u8, 0x77, 0xf8]).unwrap();
    assert_eq!(widened, bytemuck::cast_slice::<f32, u8>(&[1.0 / 512.0, 240.0, f32::NEG_INFINITY]));
    assert_eq!(convert(&F32, &e4m3, Strict, &[17f32, 19.0]).unwrap(), [0x58, 0x5a]);
}

#[test]
fn strict_errors_name_element_member_and_value() {
    let (from, to) = (Datatype::packed([("a", F64), ("b", F64)]), Datatype::packed([("b", I8)]));
    let mut rows = vec![[0.5, 1.0]; 5000];
    rows[4321][1] = 300.0;
    let error = convert(&from, &to, Strict, &rows).unwrap_err();
    assert_eq!(error.to_string(), "element 4321: member \"b\": 300.0 is out of the range of i8");
    assert_eq!(convert(&from, &to, Lenient, &rows).unwrap()[4320..4323], [1, 127, 1]);
    let error = convert(&F64, &I8, Strict, &[1.0, 2.5]).unwrap_err();
    assert_eq!(error.to_string(), "element 1: 2.5 is not a whole number, as i8 requires");
}

#[test]
fn only_the_stored_side_may_have_more_members() {
    let (whole, part) = (Datatype::packed([("a", U8), ("b", U8)]), Datatype::packed([("b", U8)]));
    assert!(Conversion::new(&part, &whole, Strict).is_err());
    assert!(Conversion::for_writing(&whole, &part, Strict).is_err());
    assert!(Conversion::for_writing(&part, &whole, Strict).unwrap().keeps_background());
    assert_eq!(convert(&part, &whole, Lenient, &[7u8]).unwrap(), [0xaa, 7]);
}

#[test]
fn reordered_members_are_copied_and_gaps_cleared() {
    let from = Datatype::packed([("a", U8), ("b", U8)]);
    let reversed: Vec<Member> = from.members().iter().rev().cloned().collect();
    let same = Datatype::compound(2, reversed.clone());
    assert!(Conversion::new(&from, &same, Strict).unwrap().is_identity());
    assert_eq!(
        convert(&from, &Datatype::compound(3, reversed), Strict, &[1u8, 2]).unwrap(),
        [1, 2, 0]
    );
}

#[test]
fn enumerations_go_by_name() {
    let (from, to) = (named(&[("A", 0), ("B", 1)]), named(&[("B", 5), ("A", 9), ("C", 0)]));
    assert_eq!(convert(&from, &to, Lenient, &[1u8, 0, 3]).unwrap(), [5, 9, 0xff]);
    assert_eq!(convert(&from, &to, Strict, &[1u8, 3]).unwrap_err().element(), Some(1));
    assert_eq!(convert(&to, &from, Strict, &[9u8, 0]).unwrap_err().element(), Some(1));
    assert_eq!(convert(&I32, &from, Strict, &[1, 2]).unwrap_err().element(), Some(1));
}

#[test]
fn enumerations_of_every_size_keep_their_names() {
    let value = |number: u64, size: usize| number.to_le_bytes()[..size].to_vec();
    let numbered = |size: usize, count: u64, factor: u64| {
        let variant =
            |n: u64| Variant { name: n.to_string().into(), value: value(n * factor, size) };
        let base = Datatype::integer(size, false, h5x_format::ByteOrder::Little);
        Datatype::enumeration(base, (0..count).map(variant).collect())
    };
    for (from, to, count) in
        [(1, 8, 256), (2, 4, 900), (4, 2, 900), (8, 1, 80), (3, 4, 9), (4, 3, 9)]
    {
        let all = |size, factor| (0..count).flat_map(move |n| value(n * factor, size));
        let source: Vec<u8> = all(from, 1).collect();
        let converted =
            convert(&numbered(from, count, 1), &numbered(to, count, 3), Strict, &source);
        assert_eq!(converted.unwrap(), Vec::from_iter(all(to, 3)));
    }
}

#[test]
fn strings_are_padded_and_cut_only_on_request() {
    let string = |size, padding| Datatype::string(size, padding, Charset::Ascii);
    let (spaces, terminated) = (string(5, SpacePadded), string(3, NullTerminated));
    assert_eq!(convert(&spaces, &terminated, Strict, b"abc  ").unwrap(), b"abc");
    assert_eq!(convert(&spaces, &terminated, Lenient, b"abc  ").unwrap(), b"ab\0");
    assert!(convert(&spaces, &string(3, NullPadded), Strict, b"abcd ").is_err());
    assert_eq!(convert(&terminated, &spaces, Strict, b"a\0x").unwrap(), b"a    ");
}

#[test]
fn complex_numbers_meet_compounds_and_reals() {
    let (complex, pair) = (Datatype::complex(F32), Datatype::packed([("i", F32), ("r", F32)]));
    let bytes = |values: &[f32]| bytemuck::cast_slice::<f32, u8>(values).to_vec();
    assert_eq!(convert(&pair, &complex, Strict, &[1f32, 2.0]).unwrap(), bytes(&[2.0, 1.0]));
    assert_eq!(convert(&I32, &complex, Strict, &[3]).unwrap(), bytes(&[3.0, 0.0]));
    assert_eq!(convert(&complex, &F32, Lenient, &[1f32, 2.0]).unwrap(), bytes(&[1.0]));
    assert!(convert(&complex, &F32, Strict, &[1f32, 2.0]).is_err());
}

#[test]
fn nested_values_pass_through_a_file_and_are_released() {
    let region = ReferenceTarget::from(Selection::slab(&[1], &[2]));
    assert!(frees_all_after_passing(ReferenceTarget::Object));
    assert!(!frees_all_after_passing(region), "copies of a reference may share its heap object");
}

fn frees_all_after_passing(target: ReferenceTarget) -> bool {
    let reference = Reference { address: Address(96), file: None, target };
    let words = Value::List(vec!["é".into(), Value::Null, "".into()]);
    let value = Value::Compound(vec![
        ("words".into(), Value::List(vec![words, Value::List(Vec::new())])),
        ("reference".into(), reference.into()),
        ("number".into(), 7.into()),
    ]);
    let store = Store::for_tests(Widths::new(4, 4).unwrap(), FormatVersion::V112);
    let (memory, stored) =
        (Arena::memory_type(&value.datatype()), value.datatype().for_file(store.widths()));
    let (heap, mut arena) = (GlobalHeap::default(), Arena::new());
    let (mut element, mut in_file) = (vec![0; memory.size], vec![0; stored.size]);
    value.to_element(&memory, &mut element, &mut arena, Strict).unwrap();
    let write = Conversion::for_writing(&memory, &stored, Strict).unwrap();
    write.run(&element, &mut in_file, &mut &arena, &mut FileHeap::writer(&store, &heap)).unwrap();
    heap.flush(&store).unwrap();

    let mut read = || {
        let (read, mut arena) = (Conversion::new(&stored, &memory, Strict)?, Arena::new());
        read.run(&in_file, &mut element, &mut FileHeap::reader(&store), &mut arena)?;
        Value::from_element(&memory, &element, &arena)
    };
    assert_eq!(read().unwrap(), value);
    FileHeap::release(&store, &heap, &stored, &in_file, None).unwrap();
    heap.settle(&store).unwrap();
    let ranges = store.free_space().unwrap().ranges;
    matches!(ranges[..], [free] if free.address.0 + free.size == store.size())
}

#[test]
fn rules_put_steps_into_members_and_gaps_can_stay() {
    struct Doubling;
    impl Rules for Doubling {
        fn choose(&self, from: &Datatype, _: &Datatype) -> Result<Choice> {
            Ok(if *from == I8 { Choice::Custom(std::sync::Arc::new(Self)) } else { Choice::Usual })
        }
    }
    impl Step for Doubling {
        fn keeps_background(&self) -> bool {
            false
        }

        fn run(&self, source: &[u8], target: &mut [u8]) -> Result<()> {
            target.iter_mut().zip(source).for_each(|(target, source)| *target = 2 * source);
            Ok(())
        }
    }
    let from = Datatype::packed([("a", U8), ("b", I8)]);
    let to = Datatype { size: 3, ..Datatype::packed([("b", U8), ("a", U8)]) };
    for (keeps_gaps, gap) in [(false, 0), (true, 9)] {
        let rules = Some(std::sync::Arc::new(Doubling) as _);
        let options = ConversionOptions { keeps_gaps, rules, ..Default::default() };
        let (conversion, mut target) = (Conversion::with_options(&from, &to, options), [9; 6]);
        let heaps = (&mut &Arena::new(), &mut Arena::new());
        conversion.unwrap().run(&[1, 2, 3, 4], &mut target, heaps.0, heaps.1).unwrap();
        assert_eq!(target, [4, 1, gap, 8, 3, gap]);
    }
}

#[test]
fn each_loss_is_named() {
    let into_i8 = |value: f64| Loss::of(&value.to_le_bytes(), &F64, &I8);
    let losses = [-128.0, 128.0, -129.0, 0.5, f64::NAN].map(into_i8);
    let wanted = [Loss::Above, Loss::Below, Loss::Fraction, Loss::NotANumber].map(Some);
    assert_eq!((losses[0], &losses[1..]), (None, &wanted[..]));
    let into_f32 = |value: i32| Loss::of(&value.to_le_bytes(), &I32, &F32);
    assert_eq!([(1 << 24) - 1, (1 << 24) + 1].map(into_f32), [None, Some(Loss::Precision)]);
}

#[test]
fn a_number_that_is_mostly_padding_is_refused() {
    let padded = |size| Datatype { size, ..I32 };
    let stored = convert(&I32, &padded(16 << 10), Strict, &[-7]).unwrap();
    assert_eq!(convert(&padded(16 << 10), &F64, Strict, &stored).unwrap(), (-7f64).to_le_bytes());
    for (from, to) in [(padded(1 << 30), F64), (F64, padded(1 << 30))] {
        let refusal = Conversion::new(&from, &to, Lenient).unwrap_err();
        assert_eq!(refusal.kind(), crate::ErrorKind::Conversion);
    }
}
