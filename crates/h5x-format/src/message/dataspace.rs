use super::{MessageBody, MessageKind};
use crate::{Dims, FormatVersion, MAX_RANK, Reader, Result, UNLIMITED, Writer, checked_product};

/// The shape of a dataset or attribute: no element, one, or an array whose size fits 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dataspace {
    shape: Dims,
    max_shape: Dims,
    element_count: u64,
}

impl Dataspace {
    /// No dimensions and no element.
    pub fn null() -> Self {
        Self { element_count: 0, ..Self::scalar() }
    }

    /// No dimensions and one element.
    #[inline]
    pub fn scalar() -> Self {
        Self { shape: Dims::new(), max_shape: Dims::new(), element_count: 1 }
    }

    /// An array that cannot grow; a scalar if `shape` is empty. The error says what is wrong.
    pub fn fixed(shape: &[u64]) -> Result<Self, &'static str> {
        Self::new(shape, shape)
    }

    /// An array that can grow to `max_shape`, whose dimensions may be [`UNLIMITED`].
    #[inline]
    pub fn new(shape: &[u64], max_shape: &[u64]) -> Result<Self, &'static str> {
        let element_count = Self::count(shape, max_shape)?;
        Ok(Self {
            shape: Dims::from_slice(shape),
            max_shape: Dims::from_slice(max_shape),
            element_count,
        })
    }

    /// Checks the dimensions, and counts the elements.
    fn count(shape: &[u64], max_shape: &[u64]) -> Result<u64, &'static str> {
        if shape.len() > MAX_RANK {
            return Err("the shape has more than 32 dimensions");
        }
        if shape.len() != max_shape.len() {
            return Err("the shape and the maximum shape differ in rank");
        }
        if shape.iter().zip(max_shape).any(|(&dim, &max)| dim > max || dim == UNLIMITED) {
            return Err("a dimension is larger than its maximum");
        }
        checked_product(shape).ok_or("the element count overflows 64 bits")
    }

    fn decode_array(r: &mut Reader<'_>, rank: u8, has_maximum: bool) -> Result<Self> {
        let (mut shape, mut max_shape) = (Dims::new(), Dims::new());
        for _ in 0..rank {
            shape.push(r.length()?);
        }
        for &dim in &shape {
            let width = r.widths().length();
            max_shape.push(if has_maximum {
                r.optional_uint(width)?.unwrap_or(UNLIMITED)
            } else {
                dim
            });
        }
        let element_count =
            Self::count(&shape, &max_shape).map_err(|complaint| r.corrupt(complaint))?;
        Ok(Self { shape, max_shape, element_count })
    }

    /// The current dimensions; none for a scalar or null space.
    #[inline]
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// The largest that each dimension may become.
    #[inline]
    pub fn max_shape(&self) -> &[u64] {
        &self.max_shape
    }

    /// The number of dimensions.
    #[inline]
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The number of elements.
    #[inline]
    pub fn element_count(&self) -> u64 {
        self.element_count
    }

    /// Whether this is the space without dimensions or elements.
    pub fn is_null(&self) -> bool {
        self.shape.is_empty() && self.element_count == 0
    }

    /// Whether this is the space of one element without dimensions.
    pub fn is_scalar(&self) -> bool {
        self.shape.is_empty() && self.element_count == 1
    }

    /// Whether any dimension can grow.
    pub fn is_growable(&self) -> bool {
        self.shape != self.max_shape
    }
}

impl MessageBody for Dataspace {
    const KIND: MessageKind = MessageKind::DATASPACE;

    #[inline]
    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let version = r.version(1..=2)?;
        let [rank, flags, kind] = r.array()?;
        if version == 1 {
            r.skip(4)?;
        } else if kind != 1 {
            r.require(rank == 0 && kind <= 2, "its type and rank disagree")?;
            return Ok(if kind == 0 { Self::scalar() } else { Self::null() });
        }
        if rank == 0 { Ok(Self::scalar()) } else { Self::decode_array(r, rank, flags & 1 != 0) }
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let (rank, has_maximum) = (self.rank() as u8, self.rank() > 0);
        if w.format() >= FormatVersion::V18 || self.is_null() {
            let kind = if self.is_null() { 2 } else { rank.min(1) };
            w.bytes(&[2, rank, has_maximum.into(), kind]);
        } else {
            w.bytes(&[1, rank, has_maximum.into(), 0, 0, 0, 0, 0]);
        }
        self.shape.iter().for_each(|&dim| w.length(dim));
        for &max in &self.max_shape {
            w.optional_uint((max != UNLIMITED).then_some(max), w.widths().length());
        }
    }
}
