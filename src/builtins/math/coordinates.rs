//! Polar, cylindrical and spherical coordinates, and pairs of complex conjugates.

use crate::builtins::support::{epsilon_of, given, select_along, zip_reals};
use crate::ops::reduce::map_lanes;
use crate::runtime::prelude::*;

/// The coordinates, given one by one or as the columns of a matrix.
fn coordinates(args: &[Value]) -> Result<Vec<Value>> {
    match args {
        [matrix] if matrix.shape().is_matrix() && matrix.cols() <= 3 => {
            (0..matrix.cols()).map(|j| select_along(matrix, 1, j..j + 1)).collect()
        }
        _ => Ok(args.to_vec()),
    }
}

fn pair_up(lane: &[C64], tolerance: f64, out: &mut [C64]) -> Result<()> {
    let is_near = |gap: f64, z: C64| gap <= tolerance * z.norm();
    let mut sorted = lane.to_vec();
    sorted.sort_by(|a, b| a.re.total_cmp(&b.re));
    let (reals, mut rest): (Vec<C64>, Vec<C64>) =
        sorted.into_iter().partition(|&z| z.im == 0.0 || is_near(z.im.abs(), z));
    let mut paired = Vec::new();
    while !rest.is_empty() {
        let z = rest.remove(0);
        let Some(partner) = rest.iter().position(|w| is_near((w.conj() - z).norm(), z)) else {
            bail!("cplxpair: could not pair all complex numbers");
        };
        let partner = rest.remove(partner);
        paired.extend(if z.im < 0.0 { [z, partner] } else { [partner, z] });
    }
    paired.extend(reals.iter().map(|z| C64::from(z.re)));
    out.copy_from_slice(&paired);
    Ok(())
}

builtins!(
    /// `[theta, r] = cart2pol (x, y)`, `[theta, r, z] = cart2pol (x, y, z)`,
    /// `[x, y] = pol2cart (theta, r)`, `[x, y, z] = pol2cart (theta, r, z)`
    ///
    /// Converts between Cartesian and polar or cylindrical coordinates. One matrix gives them by
    /// columns.
    ///
    /// >> [theta, r] = cart2pol (3, 4); disp (r)
    /// 5
    #[names("cart2pol", "pol2cart")]
    fn cart2pol(cx: &mut Context, args: &[Value]) -> Result<Vec<Value>> {
        let convert = |a: f64, b: f64| {
            if cx.name == "cart2pol" {
                [b.atan2(a), a.hypot(b)]
            } else {
                [b * a.cos(), b * a.sin()]
            }
        };
        match &coordinates(args)?[..] {
            [a, b] => zip_reals(cx.name, [a, b], &|[a, b]| Ok(convert(a, b))).map(Vec::from),
            [a, b, z] => zip_reals(cx.name, [a, b, z], &|[a, b, z]| {
                Ok([convert(a, b)[0], convert(a, b)[1], z])
            })
            .map(Vec::from),
            _ => Err(invalid_call()),
        }
    }

    /// `[azimuth, elevation, r] = cart2sph (x, y, z)`,
    /// `[x, y, z] = sph2cart (azimuth, elevation, r)`
    ///
    /// Converts between Cartesian and spherical coordinates. One matrix gives them by columns.
    ///
    /// >> [azimuth, elevation, r] = cart2sph (1, 2, 2); disp (r)
    /// 3
    #[names("cart2sph", "sph2cart")]
    fn cart2sph(cx: &mut Context, args: &[Value]) -> Result<Vec<Value>> {
        let [a, b, c] = &coordinates(args)?[..] else { return Err(invalid_call()) };
        let convert = |[a, b, c]: [f64; 3]| match cx.name {
            "cart2sph" => Ok([b.atan2(a), c.atan2(a.hypot(b)), (a * a + b * b + c * c).sqrt()]),
            _ => Ok([c * b.cos() * a.cos(), c * b.cos() * a.sin(), c * b.sin()]),
        };
        zip_reals(cx.name, [a, b, c], &convert).map(Vec::from)
    }

    /// `w = cplxpair (z)`, `w = cplxpair (z, tol, dim)`
    ///
    /// Sorts numbers into conjugate pairs by rising real part, with the real numbers last.
    ///
    /// >> disp (imag (cplxpair ([3, 1+2i, 1-2i])))
    ///   -2   2   0
    fn cplxpair(z: Numeric, tol: Option<&Value>, dim: Option<Dim>) -> Result<Value> {
        let tolerance = given(tol).map_or(Ok(100.0 * epsilon_of(&z)), Value::to_f64)?;
        let dim = Dim::or_default(dim, &z.shape());
        let paired = map_lanes(&*z.to_complex()?, dim, z.shape().dim(dim), |lane, out| {
            pair_up(lane, tolerance, out)
        })?;
        Value::from(paired).cast(z.class())
    }

    /// `R = rotx (degrees)`, `R = roty (degrees)`, `R = rotz (degrees)`
    ///
    /// The matrix that turns a column vector anticlockwise about the x, y or z axis.
    ///
    /// >> printf ("%.0f %.0f %.0f\n", rotz (90) * [1; 0; 0])
    /// 0 1 0
    #[names("rotx", "roty", "rotz")]
    fn rotx(cx: &mut Context, degrees: f64) -> Result<Value> {
        let axis = usize::from(cx.name.as_bytes()[3] - b'x');
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let about_x = [[1.0, 0.0, 0.0], [0.0, cosine, -sine], [0.0, sine, cosine]];
        Ok(Array::from_fn(3, 3, |i, j| about_x[(i + 3 - axis) % 3][(j + 3 - axis) % 3])?.into())
    }
);
