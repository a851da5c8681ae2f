//! Discrete cosine transforms, through the Fourier transform of a signal followed by its mirror
//! image.

use std::f64::consts::FRAC_PI_2;

use crate::builtins::support::{given, rounded_like};
use crate::limits::try_filled;
use crate::numeric::fourier;
use crate::ops::reduce::map_lanes;
use crate::runtime::prelude::*;

/// The orthonormal transform of type II or its inverse, after cutting or padding `lane` to the
/// length of `out`.
fn transform_lane(lane: &[C64], out: &mut [C64], inverse: bool) -> Result<()> {
    let len = out.len();
    let factor = |k: usize| {
        C64::from_polar(
            (if k == 0 { 4.0 } else { 2.0 } * len as f64).sqrt(),
            FRAC_PI_2 * k as f64 / len as f64,
        )
    };
    let mut doubled = try_filled(C64::ZERO, 2 * len)?;
    for (k, &x) in lane.iter().take(len).enumerate() {
        if inverse {
            doubled[(2 * len - k) % (2 * len)] = x * factor(k).conj();
            doubled[k] = x * factor(k);
        } else {
            doubled[k] = x;
            doubled[2 * len - 1 - k] = x;
        }
    }
    fourier::transform(&mut doubled, 2 * len, 1, inverse)?;
    out.iter_mut()
        .enumerate()
        .for_each(|(k, y)| *y = if inverse { doubled[k] } else { doubled[k] / factor(k) });
    Ok(())
}

fn transform(x: &Value, dim: usize, len: usize, inverse: bool) -> Result<Value> {
    let result =
        map_lanes(&*x.to_complex()?, dim, len, |lane, out| transform_lane(lane, out, inverse))?;
    // Adding zero clears the sign that the twiddle factor can give to a zero.
    Ok(if x.is_complex() { result.into() } else { result.map(|z| z.re + 0.0)?.into() })
}

builtins!(
    /// `y = dct (x)`, `y = dct (x, n, dim)`, `x = idct (y)`, `x = idct (y, n, dim)`
    ///
    /// The orthonormal discrete cosine transform of type II, and its inverse. The data is first
    /// cut, or padded with zeros, to `n` points.
    ///
    /// >> disp (dct ([1 1 1 1]))
    ///    2   0   0   0
    #[names("dct", "idct")]
    fn dct(cx: &mut Context, x: Numeric, n: Option<&Value>, dim: Option<Dim>) -> Result<Value> {
        let dim = Dim::or_default(dim, &x.shape());
        let len = match given(n).map(|n| n.as_f64()) {
            None => x.shape().dim(dim),
            Some(Some(len @ 0.0..)) if len.fract() == 0.0 => len as usize,
            Some(_) => bail!("{}: N must be a non-negative integer", cx.name),
        };
        rounded_like(transform(&x, dim, len, cx.name == "idct")?, &[&x])
    }

    /// `B = dct2 (A)`, `B = dct2 (A, m, n)`, `A = idct2 (B)`, `A = idct2 (B, m, n)`
    ///
    /// The cosine transform of the columns and then the rows, and its inverse, after cutting or
    /// padding to `m` by `n`.
    ///
    /// >> disp (round (dct2 (ones (2))))
    ///    2   0
    ///    0   0
    #[names("dct2", "idct2")]
    fn dct2(cx: &mut Context, a: Numeric, size: &[Value]) -> Result<Value> {
        let shape =
            if size.is_empty() { a.shape() } else { crate::runtime::parse_shape(cx.name, size)? };
        if !shape.is_matrix() {
            bail!("{}: A must be a matrix, and its new size two numbers", cx.name);
        }
        let inverse = cx.name == "idct2";
        rounded_like(transform(&transform(&a, 0, shape[0], inverse)?, 1, shape[1], inverse)?, &[&a])
    }
);
