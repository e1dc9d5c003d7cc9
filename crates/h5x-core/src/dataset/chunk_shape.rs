use h5x_format::{Dataspace, Dims};

/// Large enough to compress well and keep the index small, small enough for a processor's cache.
const LARGEST: u64 = 1 << 20;
/// Chunks reach past the present shape only up to this, since even an unused part takes room.
const LARGEST_AHEAD: u64 = 64 << 10;
/// Rows are kept this many times longer than other sides, since they are copied in one piece.
const ROW_PREFERENCE: u64 = 8;

/// A chunk shape that serves both whole reads and slices along any dimension reasonably.
pub fn automatic_chunk_shape(space: &Dataspace, element_size: usize) -> Dims {
    let mut chunk: Dims = space.shape().iter().map(|&dim| dim.max(1)).collect();
    let size = |chunk: &[u64]| {
        chunk.iter().fold(element_size as u64, |size, &dim| size.saturating_mul(dim))
    };
    let last = chunk.len().saturating_sub(1);
    while size(&chunk) > LARGEST {
        let weight =
            |axis: usize| chunk[axis].saturating_mul(if axis == last { 1 } else { ROW_PREFERENCE });
        let Some(axis) =
            (0..chunk.len()).rev().filter(|&axis| chunk[axis] > 1).max_by_key(|&axis| weight(axis))
        else {
            break;
        };
        chunk[axis] = chunk[axis].div_ceil(2);
    }
    while (1..=LARGEST_AHEAD / 2).contains(&size(&chunk)) {
        let growable = (0..chunk.len()).filter(|&axis| chunk[axis] < space.max_shape()[axis]);
        let Some(axis) = growable.min_by_key(|&axis| chunk[axis]) else { break };
        chunk[axis] = (chunk[axis] * 2).min(space.max_shape()[axis]);
    }
    chunk
}

#[cfg(test)]
mod tests {
    use h5x_format::UNLIMITED;

    use super::*;

    fn chunk(shape: &[u64], max_shape: &[u64]) -> Vec<u64> {
        automatic_chunk_shape(&Dataspace::new(shape, max_shape).unwrap(), 4).to_vec()
    }

    #[test]
    fn shapes_suit_the_dataset() {
        assert_eq!(chunk(&[10, 20], &[10, 20]), [10, 20]);
        assert_eq!(chunk(&[256, 512, 512], &[256, 512, 512]), [32, 32, 256]);
        assert_eq!(chunk(&[0, 16], &[UNLIMITED, 16]), [1024, 16]);
        assert_eq!(chunk(&[0], &[0]), [1]);
    }
}
