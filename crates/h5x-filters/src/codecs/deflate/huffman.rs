//! Canonical Huffman codes of limited length (RFC 1951, section 3.2.2).

const MAX_LEN: usize = 15;

/// A code for `N` symbols. An unused one has length 0.
pub(super) struct Code<const N: usize> {
    /// In stored order: the first bit is the lowest.
    pub(super) words: [u16; N],
    pub(super) lens: [u8; N],
}

impl<const N: usize> Code<N> {
    /// A complete code, as zlib demands, for symbols with these counts.
    pub(super) fn new(counts: &[u32; N], max_len: usize) -> Self {
        // Each is a count above a symbol, so that the rarest sorts first.
        let mut leaves = [0u64; N];
        let mut used = 0;
        for (symbol, &count) in (0..).zip(counts) {
            leaves[used] = u64::from(count) << 16 | symbol;
            used += usize::from(count > 0);
        }
        let unused = (0..).zip(counts).filter(|&(_, &count)| count == 0);
        for (symbol, _) in unused.take(2usize.saturating_sub(used)) {
            leaves[used] = symbol;
            used += 1;
        }
        let leaves = &mut leaves[..used];
        leaves.sort_unstable();

        let per_len = count_lengths::<N>(leaves, max_len);
        let longest_first = (1..=max_len).rev();
        let sorted_lens = longest_first.flat_map(|len| std::iter::repeat_n(len, per_len[len]));
        let mut lens = [0; N];
        for (&leaf, len) in leaves.iter().zip(sorted_lens) {
            lens[usize::from(leaf as u16)] = len as u8;
        }

        Self::canonical(lens, &per_len)
    }

    /// The code with these lengths, of which there are `per_len` of each.
    fn canonical(lens: [u8; N], per_len: &[usize; MAX_LEN + 1]) -> Self {
        let mut next = [0u32; MAX_LEN + 1];
        for len in 2..=MAX_LEN {
            next[len] = (next[len - 1] + per_len[len - 1] as u32) << 1;
        }
        let mut words = [0; N];
        for (word, len) in words.iter_mut().zip(lens).filter(|&(_, len)| len > 0) {
            *word = (next[usize::from(len)] as u16).reverse_bits() >> (16 - len);
            next[usize::from(len)] += 1;
        }
        Self { words, lens }
    }

    /// The code in which the symbols up to each limit have one length. It may have more than `N`.
    pub(super) fn from_ranges(limits_and_lens: &[(usize, u8)]) -> Self {
        let (mut lens, mut per_len, mut start) = ([0; N], [0; MAX_LEN + 1], 0);
        for &(limit, len) in limits_and_lens {
            lens[start..limit.min(N)].fill(len);
            per_len[usize::from(len)] += limit - start;
            start = limit;
        }
        Self::canonical(lens, &per_len)
    }

    /// The bits that symbols with these counts take.
    pub(super) fn cost(&self, counts: &[u32; N]) -> usize {
        counts.iter().zip(self.lens).map(|(&count, len)| count as usize * usize::from(len)).sum()
    }
}

/// How many of the sorted leaves get each length.
fn count_lengths<const N: usize>(leaves: &[u64], max_len: usize) -> [usize; MAX_LEN + 1] {
    // Nodes are made in order of weight, so the lightest is at the front of one of two queues.
    let nodes = leaves.len() - 1;
    let (mut weights, mut parents) = ([u64::MAX; N], [0; N]);
    let (mut leaf, mut orphan) = (0, 0);
    for node in 0..nodes {
        let mut sum = 0;
        for _ in 0..2 {
            let leaf_weight = leaves.get(leaf).map_or(u64::MAX, |leaf| leaf >> 16);
            let takes_leaf = leaf_weight <= weights[orphan];
            sum += leaf_weight.min(weights[orphan]);
            parents[orphan] = node;
            leaf += usize::from(takes_leaf);
            orphan += usize::from(!takes_leaf);
        }
        weights[node] = sum;
    }

    // From the root down, each node turns a leaf into two that are one deeper. A node that is too
    // deep takes the deepest leaf that still can.
    let mut per_len = [0; MAX_LEN + 1];
    per_len[1] = 2;
    let mut depths = [0; N];
    for node in (0..nodes - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
        let mut len = depths[node].min(max_len - 1);
        while per_len[len] == 0 {
            len -= 1;
        }
        per_len[len] -= 1;
        per_len[len + 1] += 2;
    }
    per_len
}
