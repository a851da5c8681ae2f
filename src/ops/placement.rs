//! Where an assignment by subscripts puts its values, for full and sparse arrays alike.

use smallvec::SmallVec;

use super::broadcast::nonconformant;
use super::index::{Index, Indices, bound};
use crate::error::{Error, Result, err};
use crate::value::{Shape, Value};

/// Where the values go, and the shape that the target must first grow to.
pub(super) struct Placement {
    pub shape: Shape,
    pub indices: Indices,
}

impl Placement {
    /// Returns `None` if the sizes differ but the selection is empty, which is a no-op in Octave.
    pub fn new(shape: &Shape, args: &[Value], value: &Shape) -> Result<Option<Self>> {
        let mut indices = Index::list(shape, args)?;
        if let [index] = &indices[..] {
            if value.numel() != 1 && value.numel() != index.len() {
                return Err(nonconformant("=", &Shape::matrix(index.len(), 1), value));
            }
            let shape = match shape[..] {
                _ if index.extent() <= shape.numel() => shape.clone(),
                [0 | 1, _] => Shape::matrix(1, index.extent()),
                [_, 1] => Shape::matrix(index.extent(), 1),
                _ => return Err(invalid_resize()),
            };
            return Ok(Some(Self { shape, indices }));
        }
        let is_unsized = shape.iter().all(|&len| len == 0);
        if is_unsized {
            size_colons(&mut indices, value);
        }
        let lens: SmallVec<[usize; 4]> = indices.iter().map(Index::len).collect();
        if value.numel() != 1 && !non_singleton_dims(&lens).eq(non_singleton_dims(value)) {
            let is_flat = args.len() == 2 && value.is_matrix();
            let reported_shape = if is_flat {
                value.clone()
            } else {
                Shape::new(&non_singleton_dims(value).collect::<Vec<_>>())
            };
            let is_no_op =
                lens.contains(&0) && (value.numel() == 0 || (args.len() > 2 && shape.numel() > 0));
            return if is_no_op {
                Ok(None)
            } else {
                Err(nonconformant("=", &Shape::new(&lens), &reported_shape))
            };
        }
        let bounds = (0..args.len()).map(|dim| bound(shape, dim, args.len()));
        let needed = |(len, index): (usize, &Index)| {
            if is_unsized { index.extent() } else { len.max(index.extent()) }
        };
        let needed: SmallVec<[usize; 4]> = bounds.clone().zip(&indices).map(needed).collect();
        if bounds.eq(needed.iter().copied()) {
            return Ok(Some(Self { shape: shape.clone(), indices }));
        }
        if args.len() < shape.len() {
            return Err(invalid_resize());
        }
        Ok(Some(Self { shape: Shape::new(&needed), indices }))
    }
}

/// When all dimensions of the target are 0, each `:` takes its length from the value.
fn size_colons(indices: &mut [Index], value: &Shape) {
    let is_open = |index: &Index| index.is_colon() || index.len() != 1;
    let open = indices.iter().filter(|index| is_open(index)).count();
    let as_written = open == value.len() || indices.iter().all(Index::is_colon);
    let mut lens = value.iter().copied().filter(|&len| as_written || len != 1);
    for index in indices.iter_mut().filter(|index| is_open(index)) {
        let len = lens.next().unwrap_or(1);
        if index.is_colon() {
            *index = Index::colon(len);
        }
    }
}

fn non_singleton_dims(dims: &[usize]) -> impl Iterator<Item = usize> {
    dims.iter().copied().filter(|&len| len != 1)
}

#[cold]
fn invalid_resize() -> Error {
    err!("Invalid resizing operation or ambiguous assignment to an out-of-bounds array element")
        .with_id("Octave:invalid-resize")
}
