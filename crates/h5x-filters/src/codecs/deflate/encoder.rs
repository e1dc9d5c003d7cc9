//! Codes each part of a chunk in the way that its [plan](super::plan) says, as one zlib stream.

use std::ops::Range;

use super::block::Stream;
use super::plan::{Planner, Segment, Strategy};
use super::runs;
use super::token::{BATCH, Distances};

/// The room that a stream for `len` bytes needs.
pub(crate) fn bound(len: usize) -> usize {
    Stream::stored_len(len) + Stream::SLACK
}

/// Returns the stream's length, unless `out` is too short.
pub(super) fn compress(
    planner: &mut Planner,
    data: &[u8],
    (level, planes): (u32, usize),
    out: &mut [u8],
) -> Option<usize> {
    if level > 0 && !data.is_empty() {
        let search_level = planner.plan(data, planes, level);
        planner.matcher.reset(data.len(), search_level);
        planner.words.reset();
        let mut stream = Stream::new(level, out);
        write(planner, data, &mut stream);
        if let Some(len) = stream.finish(data).filter(|&len| len < Stream::stored_len(data.len())) {
            return Some(len);
        }
    }
    let mut stream = Stream::new(level, out);
    stream.stored(data);
    stream.finish(data)
}

fn write(planner: &mut Planner, data: &[u8], stream: &mut Stream<'_>) {
    let Planner { segments, matcher, words, tokens, cuts, .. } = planner;
    for span in segments.chunk_by(|a, b| a.strategy == b.strategy) {
        let planes = span.chunk_by(|a, b| a.plane == b.plane).map(extent);
        let whole = extent(span);
        tokens.clear();
        cuts.clear();
        let distances = match span[0].strategy {
            Strategy::Stored => {
                stream.stored(&data[whole]);
                continue;
            }
            Strategy::Literals => {
                cuts.extend(planes.map(|plane| plane.end - whole.start));
                stream.literals(&data[whole], cuts);
                continue;
            }
            Strategy::Runs(period) => Distances::Always(period),
            Strategy::Words | Strategy::Matches => Distances::Given,
        };
        for mut rest in planes {
            while !rest.is_empty() {
                rest.start = match span[0].strategy {
                    Strategy::Runs(period) => runs::parse(data, rest.clone(), period, tokens),
                    Strategy::Words => words.parse(data, rest.clone(), tokens),
                    _ => matcher.parse(data, rest.clone(), tokens),
                };
                cuts.push(tokens.len());
                if tokens.len() >= BATCH || rest.start == whole.end {
                    stream.tokens(tokens, cuts, distances);
                    tokens.clear();
                    cuts.clear();
                }
            }
        }
    }
}

fn extent(segments: &[Segment]) -> Range<usize> {
    segments[0].range.start..segments[segments.len() - 1].range.end
}
