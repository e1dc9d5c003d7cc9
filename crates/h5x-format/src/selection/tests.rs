//! Selections against a model that lists every element.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{FormatVersion, Reader, UNLIMITED, Widths, Writer};

/// A selection, and the offsets of its elements in order.
type Case = (Selection, Vec<u64>);

fn offsets_where(shape: &[u64], inside: impl Fn(usize, u64) -> bool) -> Vec<u64> {
    shape.iter().enumerate().fold(vec![0], |offsets, (dim, &size)| {
        let along: Vec<u64> = (0..size).filter(|&at| inside(dim, at)).collect();
        offsets.iter().flat_map(|offset| along.iter().map(move |at| offset * size + at)).collect()
    })
}

fn block_offsets(shape: &[u64], (start, size): &(Dims, Dims)) -> Vec<u64> {
    offsets_where(shape, |dim, at| (start[dim]..start[dim] + size[dim]).contains(&at))
}

fn span(size: u64) -> impl Strategy<Value = Span> {
    (0..size, 1..=size, 0..3u64, 1..=size).prop_map(move |(start, block, gap, count)| {
        let start = if count % 2 == 0 { start / 4 } else { start };
        let block = if gap == 0 { block } else { 1 + block % 2 }.min(size - start);
        let stride = block + gap;
        Span { start, stride, count: count.min((size - start - block) / stride + 1), block }
    })
}

fn case(shape: &[u64]) -> BoxedStrategy<Case> {
    let spans = || shape.iter().map(|&size| span(size)).collect::<Vec<_>>();
    let point = shape.iter().map(|&size| 0..size).collect::<Vec<_>>();
    let shape = || Just(shape.to_vec());
    let hyperslab = (spans(), shape()).prop_map(|(spans, shape)| {
        let offsets = offsets_where(&shape, |dim, at| {
            let Span { start, stride, count, block } = spans[dim];
            (0..count).any(|n| (start + n * stride..start + n * stride + block).contains(&at))
        });
        (Selection::Hyperslab(spans.into()), offsets)
    });
    let blocks = (prop::collection::vec(spans(), 0..30), shape()).prop_map(|(list, shape)| {
        let corners = |spans: &Vec<Span>| spans.iter().map(|s| (s.start, s.block)).unzip();
        let blocks: Vec<(Dims, Dims)> = list.iter().map(corners).collect();
        let set: BTreeSet<_> = blocks.iter().flat_map(|b| block_offsets(&shape, b)).collect();
        (Selection::from_blocks(blocks).unwrap(), set.into_iter().collect())
    });
    let points = (prop::collection::vec(point, 0..60), shape()).prop_map(|(list, shape)| {
        let offsets = list.iter().flat_map(|p| offsets_where(&shape, |dim, at| p[dim] == at));
        (Selection::Points(Points::new(shape.len(), list.concat()).unwrap()), offsets.collect())
    });
    let all = shape().prop_map(|shape| (Selection::All, offsets_where(&shape, |_, _| true)));
    prop_oneof![8 => hyperslab, 3 => blocks, 2 => points, 1 => all].boxed()
}

fn cases() -> impl Strategy<Value = (Vec<u64>, Case, Case)> {
    prop::collection::vec(1..12u64, 1..4)
        .prop_flat_map(|shape| (Just(shape.clone()), case(&shape), case(&shape)))
}

fn expand(runs: Runs<'_>) -> Vec<u64> {
    let runs: Vec<_> = runs.collect();
    assert!(runs.windows(2).all(|pair| pair[0].0 + pair[0].1 != pair[1].0), "runs are merged");
    runs.into_iter().flat_map(|(offset, length)| offset..offset + length).collect()
}

fn encoded(selection: &Selection, format: FormatVersion) -> Vec<u8> {
    let mut bytes = Vec::new();
    selection.encode(&mut Writer::new(&mut bytes, Widths::default(), format));
    bytes
}

fn decoded(bytes: &[u8]) -> crate::Result<Selection> {
    Selection::decode(&mut Reader::new(bytes, Widths::default(), "selection"))
}

fn assert_matches(selection: &Selection, shape: &[u64], offsets: &[u64]) {
    selection.check(shape).unwrap();
    assert_eq!(selection.count(shape), offsets.len() as u64);
    assert_eq!(expand(selection.runs(shape)), offsets);
    let blocks: Vec<_> = selection.blocks(shape).collect();
    assert_eq!(selection.block_count(shape), blocks.len() as u64);
    let mut covered: Vec<_> = blocks.iter().flat_map(|b| block_offsets(shape, b)).collect();
    if !matches!(selection, Selection::Points(_)) {
        covered.sort_unstable();
    }
    assert_eq!(covered, offsets);
    let bounds = (0..shape.len()).map(|dim| {
        let along = || blocks.iter().map(|(start, size)| (start[dim], start[dim] + size[dim]));
        Some((along().min()?.0, along().map(|(_, end)| end).max()?))
    });
    assert_eq!(selection.bounds(shape), bounds.collect());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn projections_match_the_model((shape, (source, offsets), (part, inside)) in cases()) {
        let target_shape = [offsets.len() as u64 + 1, 2, 3];
        let rows = offsets.len().div_ceil(6) as u64;
        let padding = Selection::slab(&[rows, 0, 0], &[1, 2, 3]);
        let first_elements = (0..offsets.len() as u64).map(|n| ([n / 6, n / 3 % 2, n % 3], [1; 3]));
        let target = Selection::from_blocks(first_elements).unwrap();
        assert_eq!(target.combine_unbounded(&padding, Operation::Intersection), Ok(Selection::None));
        let positions = (0..).zip(&offsets).filter(|(_, offset)| inside.contains(offset));
        let expected: Vec<u64> = positions.map(|(position, _)| position).collect();
        let projected = source.project(&part, &shape, &target, &target_shape).unwrap();
        assert_matches(&projected, &target_shape, &expected);
    }

    #[test]
    fn touching_matches_the_model((shape, (selection, offsets), (other, _)) in cases()) {
        for block in other.blocks(&shape).take(4) {
            let last: Dims = block.0.iter().zip(&block.1).map(|(at, size)| at + size - 1).collect();
            let expected = block_offsets(&shape, &block).iter().any(|at| offsets.contains(at));
            assert_eq!(selection.touches(&shape, &block.0, &last), expected);
        }
    }

    #[test]
    fn moving_keeps_the_shape((shape, (selection, offsets), (other, other_offsets)) in cases()) {
        let taller: Vec<u64> = [shape[0] + 2].into_iter().chain(shape[1..].to_vec()).collect();
        if selection.rank().is_some() {
            let moved = selection.shifted(&[2, 0, 0][..shape.len()]).unwrap();
            let distance = 2 * shape[1..].iter().product::<u64>();
            let expected: Vec<u64> = offsets.iter().map(|offset| offset + distance).collect();
            assert_matches(&moved, &taller, &expected);
            assert!(moved.has_shape_of(&taller, &selection, &shape));
            assert!(offsets.is_empty() || selection.shifted(&[-12; 3][..shape.len()]).is_none());
        }
        if selection.has_shape_of(&shape, &other, &shape) {
            let steps = |list: &[u64]| -> Vec<u64> {
                list.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect()
            };
            assert_eq!(steps(&offsets), steps(&other_offsets));
        }
    }

    #[test]
    fn any_stretch_matches_the_model(
        (shape, (selection, offsets), _) in cases(), first in 0..40usize, count in 0..90usize,
    ) {
        assert_matches(&selection, &shape, &offsets);
        let wanted: Vec<_> = offsets.iter().copied().skip(first).take(count).collect();
        let mut found = Vec::new();
        RunMap::new(&selection, &shape)
            .runs_at(first as u64, count as u64, |at, length| found.extend(at..at + length));
        prop_assert_eq!(found, wanted);
        let map = RunMap::new(&selection, &shape);
        for limit in (0..=Selection::All.count(&shape)).rev().step_by(1 + first) {
            let below = offsets.iter().filter(|&&offset| offset < limit).count();
            prop_assert_eq!(map.count_below(limit), below as u64);
        }
    }

    #[test]
    fn set_operations_match_the_model((shape, (a, in_a), (b, in_b)) in cases()) {
        let (in_a, in_b) = (BTreeSet::from_iter(in_a), BTreeSet::from_iter(in_b));
        for (result, wanted) in [
            (a.union(&b, &shape), &in_a | &in_b),
            (a.intersection(&b, &shape), &in_a & &in_b),
            (a.difference(&b, &shape), &in_a - &in_b),
            (a.symmetric_difference(&b, &shape), &in_a ^ &in_b),
        ] {
            assert_matches(&result.unwrap(), &shape, &Vec::from_iter(wanted));
        }
    }

    #[test]
    fn including_gives_the_union((shape, (a, _), (b, _)) in cases(), piecemeal: bool) {
        let pieces = b.blocks(&shape).map(|(start, size)| Selection::slab(&start, &size));
        let parts = if piecemeal || b == Selection::All { pieces.collect() } else { vec![b.clone()] };
        for first in [Selection::None, a.union(&Selection::None, &shape).unwrap()] {
            let (mut grown, mut wanted) = (first.clone(), first.clone());
            let before = expand(first.runs(&shape));
            for part in &parts {
                grown.include(part).unwrap();
                wanted = wanted.union(part, &shape).unwrap();
                assert_matches(&grown, &shape, &expand(wanted.runs(&shape)));
            }
            assert_eq!(grown.blocks(&shape).count(), wanted.blocks(&shape).count());
            assert_matches(&first, &shape, &before);
        }
    }

    #[test]
    fn spans_that_avoid_each_other_are_disjoint(a in span(12), b in span(12)) {
        let coordinates = |s: Span| BTreeSet::from_iter((0..s.len()).map(|n| s.coordinate(n)));
        prop_assert!(!a.avoids(b) || coordinates(a).is_disjoint(&coordinates(b)));
    }

    #[test]
    fn every_version_round_trips((shape, (selection, offsets), _) in cases()) {
        for format in [FormatVersion::V18, FormatVersion::V110, FormatVersion::V112] {
            let back = decoded(&encoded(&selection, format)).unwrap();
            prop_assert_eq!(&expand(back.runs(&shape)), &offsets);
            prop_assert!(back.blocks(&shape).eq(selection.blocks(&shape)));
        }
    }

    #[test]
    fn damage_never_panics(
        (shape, (selection, _), _) in cases(), newest: bool, at: prop::sample::Index, byte: u8,
    ) {
        let format = if newest { FormatVersion::V112 } else { FormatVersion::V110 };
        let mut bytes = encoded(&selection, format);
        *at.get_mut(&mut bytes) = byte;
        if let Ok(damaged) = decoded(&bytes) {
            prop_assert!(decoded(&encoded(&damaged, FormatVersion::V112)).is_ok());
            if damaged.check(&shape).is_ok() {
                prop_assert_eq!(expand(damaged.runs(&shape)).len() as u64, damaged.count(&shape));
            }
        }
    }
}

#[test]
fn huge_regular_operands_stay_regular() {
    let every_third = |start, count| {
        Selection::Hyperslab([Span { start, stride: 3, count, block: 1 }][..].into())
    };
    let (shape, n) = ([1 << 60], 1 << 50);
    let (low, high) = (every_third(0, n), every_third(3 * n, n));
    assert_eq!(low.union(&high, &shape), Ok(every_third(0, 2 * n)));
    assert_eq!(low.difference(&high, &shape), Ok(low.clone()));
    assert_eq!(
        low.intersection(&Selection::slab(&[4], &[3 * n]), &shape),
        Ok(every_third(6, n - 2))
    );
    assert_eq!(
        Selection::slab(&[0], &[3]).difference(&low, &shape),
        Ok(Selection::slab(&[1], &[2]))
    );
}

#[test]
fn a_long_chain_of_unions_equals_one_list() {
    let (shape, n) = ([20_000, 9], 20_000);
    let blocks = || (0..n).map(|i| ([i * 7919 % n, i % 7], [1, 1 + i % 2]));
    let chained = blocks().fold(Selection::None, |union, (start, size)| {
        union.union(&Selection::slab(&start, &size), &shape).unwrap()
    });
    assert_eq!(chained.count(&shape), n / 2 * 3);
    assert_eq!(chained, Selection::from_blocks(blocks()).unwrap());
    assert_eq!(decoded(&encoded(&chained, FormatVersion::V18)), Ok(chained));
}

#[test]
fn including_blocks_in_any_order_equals_one_list() {
    let n = 5000;
    for (step, across) in [(1, false), (1, true), (7919, false), (n - 1, true)] {
        let blocks = (0..n).map(|i| i * step % n).map(|i| match across {
            true => ([2, 3 * i + i % 2], [5, 1 + i % 3]),
            false => ([i + i / 3, i / 4 % 7], [1, 1 + i / 8 % 2]),
        });
        let mut grown = Selection::None;
        for (start, size) in blocks.clone() {
            grown.include(&Selection::slab(&start, &size)).unwrap();
        }
        let listed = Selection::from_blocks(blocks).unwrap();
        assert_eq!(grown.bounds(&[]), listed.bounds(&[]));
        assert!(grown.include(&Selection::slab(&[0], &[1])).is_err());
        assert_eq!(grown, listed);
    }
}

#[test]
fn large_and_unlimited_selections_raise_the_version() {
    let endless = Span { start: 2, stride: 65_535, count: UNLIMITED, block: 65_535 };
    for (selection, needed) in [
        (Selection::slab(&[u32::MAX.into()], &[1]), FormatVersion::Earliest),
        (Selection::slab(&[1 << 32], &[1]), FormatVersion::V110),
        (Selection::slab(&[5], &[UNLIMITED]), FormatVersion::V110),
        (Selection::Hyperslab([endless][..].into()), FormatVersion::V110),
        (Selection::Points(Points::new(1, vec![1 << 32]).unwrap()), FormatVersion::V112),
        (Selection::from_blocks([([0], [2]), ([1 << 32], [1])]).unwrap(), FormatVersion::V112),
    ] {
        assert_eq!(selection.format_needed(), needed);
        for format in FormatVersion::ALL {
            assert_eq!(decoded(&encoded(&selection, format)).as_ref(), Ok(&selection));
        }
    }
}

#[test]
fn check_names_what_is_wrong() {
    let complaint = |selection: Selection| selection.check(&[4, 4]).unwrap_err();
    assert!(complaint(Selection::slab(&[0], &[1])).contains("rank 1"));
    assert!(complaint(Selection::slab(&[0, 2], &[1, 3])).contains("index 4 in dimension 1"));
    assert!(complaint(Selection::slab(&[u64::MAX, 0], &[2, 1])).contains("no end"));
    let overlapping = Span { start: 0, stride: 1, count: 2, block: 2 };
    assert!(complaint(Selection::Hyperslab([overlapping; 2][..].into())).contains("stride"));
    assert!(complaint(Selection::Points(Points::new(2, vec![1, 4]).unwrap())).contains("[1, 4]"));
}
