//! Datatypes and selections. An input is two of them, and for datatypes some elements.

use h5x_core::format::{Datatype, Dims, FormatVersion, MessageBody, Selection, Span, UNLIMITED};
use h5x_core::{Arena, Conversion, Policy, Result, Value, describe};

use super::{encoded, reader};
use crate::samples::{SHORT, selections, typed_values};

const FORMATS: [FormatVersion; 2] = [FormatVersion::Earliest, FormatVersion::LATEST];

pub(super) fn datatype_seeds() -> Vec<Vec<u8>> {
    let seed = |format, pair: [&Datatype; 2]| {
        encoded(format, |w| {
            pair.iter().for_each(|datatype| datatype.encode(w));
            (0..64).for_each(|byte| w.u8(byte));
        })
    };
    let seeds = |(it, _)| [seed(FORMATS[0], [&it, &it]), seed(FORMATS[1], [&SHORT, &it])];
    typed_values().into_iter().flat_map(seeds).collect()
}

pub(super) fn run_datatypes(input: &[u8]) -> Result<()> {
    let mut r = reader(input);
    let mut decode = || <Datatype as MessageBody>::decode(&mut r);
    let stored = [decode()?, decode()?];
    for datatype in &stored {
        let _ = (describe(datatype), datatype.for_c(), datatype.is_equivalent(&stored[0]));
        let again = encoded(FormatVersion::LATEST, |w| datatype.encode(w));
        assert_eq!(Datatype::decode(&mut reader(&again)).unwrap().size, datatype.size);
    }
    let [a, b] = stored.each_ref().map(Arena::memory_type);
    let mut heap = Arena::new();
    heap.push_bytes(input);
    for (from, to, policy) in [(&a, &b, Policy::Strict), (&b, &a, Policy::Lenient)] {
        let Ok(conversion) = Conversion::new(from, to, policy) else { continue };
        let count = (r.rest().len() / from.size).min(4096 / to.size);
        let (source, mut target) = (&r.rest()[..count * from.size], vec![0; count * to.size]);
        if count > 0 && !from.is_indirect() {
            let _ = conversion.run(source, &mut target, &mut &heap, &mut Arena::new());
            let _ = Value::from_element(from, source, &heap);
        }
    }
    Ok(())
}

pub(super) fn selection_seeds() -> Vec<Vec<u8>> {
    let endless = Span { start: 1, stride: 4, count: UNLIMITED, block: 2 };
    let mut all = selections().to_vec();
    all.extend([Selection::All, Selection::Hyperslab([endless, Span::range(0, 2)][..].into())]);
    let seed = |format, first: &Selection| {
        encoded(format, |w| [first, &all[1]].iter().for_each(|selection| selection.encode(w)))
    };
    all.iter().flat_map(|first| FORMATS.map(|format| seed(format, first))).collect()
}

pub(super) fn run_selections(input: &[u8]) -> Result<()> {
    let mut r = reader(input);
    let pair = [Selection::decode(&mut r)?, Selection::decode(&mut r)?];
    let mut shape = Dims::from_elem(1, pair[0].rank().or(pair[1].rank()).unwrap_or(1));
    for (_, ends) in pair.iter().filter_map(|selection| selection.bounds(&[])) {
        shape.iter_mut().zip(ends).for_each(|(dim, end)| *dim = end.max(*dim));
    }
    let is_short = |selection: &Selection| selection.block_count(&shape) <= 1000;
    for selection in pair.iter().filter(|selection| selection.check(&shape).is_ok()) {
        let count = selection.count(&shape);
        let in_runs: u64 = selection.runs(&shape).take(1000).map(|(_, length)| length).sum();
        assert!(in_runs == count || (count > 1000 && in_runs < count));
        for format in FORMATS.into_iter().filter(|_| is_short(selection)) {
            let again = encoded(format, |w| selection.encode(w));
            let decoded = Selection::decode(&mut reader(&again));
            assert!(decoded.is_err() || decoded.is_ok_and(|it| it.count(&shape) == count));
        }
    }
    if pair.iter().all(is_short) {
        let _ = (pair[0].union(&pair[1], &shape), pair[0].difference(&pair[1], &shape));
    }
    Ok(())
}
