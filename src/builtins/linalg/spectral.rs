//! Eigenvalues and singular values, and the subspaces that they reveal.

use nalgebra::DMatrix;

use super::systems::echelon_form;
use super::{diagonal_matrix, matrix_of, square_of};
use crate::builtins::support::{Number, all_rounded_like, epsilon_of, in_field, with_field};
use crate::limits::try_collect;
use crate::numeric::linalg::{self, Eigen, Form, Svd, multiply, product};
use crate::runtime::prelude::*;
use crate::value::Diagonal;

/// The eigenvectors of the adjoint problem, in the order of the conjugates of `values`.
fn adjoint_vectors<T: Number>(
    a: &DMatrix<T>,
    b: Option<&DMatrix<T>>,
    values: &[C64],
) -> Result<DMatrix<C64>> {
    let adjoint = match b {
        Some(b) => linalg::generalized_eigen(&a.adjoint(), &b.adjoint(), false)?,
        None => linalg::eigen(&a.adjoint(), true, true)?,
    };
    let mut unused: Vec<usize> = (0..values.len()).collect();
    let nearest = |value: &C64| {
        let gap = |k: usize| match adjoint.values[k].conj() {
            same if same == *value => 0.0,
            other => (other - value).norm(),
        };
        let at = (0..unused.len()).min_by(|&i, &j| gap(unused[i]).total_cmp(&gap(unused[j])));
        unused.remove(at.unwrap_or(0))
    };
    Ok(adjoint.vectors.select_columns(&values.iter().map(nearest).collect::<Vec<_>>()))
}

/// The left eigenvectors of the pair `(a, b)`: unit columns with `w' * a = d * w' * b`.
fn left_vectors<T: Number>(
    a: &DMatrix<T>,
    b: Option<&DMatrix<T>>,
    Eigen { values, vectors: right }: &Eigen,
) -> Result<DMatrix<C64>> {
    let is_real = !T::COMPLEX;
    let images =
        b.map_or_else(|| Ok(right.clone()), |b| multiply(&linalg::to_complex(b), right))?;
    // The left eigenvectors are the rows of `inv(b * right)`. That inverse is inaccurate for a
    // nearly defective matrix, so the adjoint problem is then solved instead.
    let mut left = if linalg::rcond(&images) > 1e-6 {
        linalg::pseudoinverse(&images, Some(0.0))?.adjoint()
    } else {
        adjoint_vectors(a, b, values)?
    };
    for (j, mut column) in left.column_iter_mut().enumerate() {
        column.unscale_mut(column.norm());
        // A real eigenvalue of a real matrix has real vectors on both sides.
        if is_real && right.column(j).iter().all(|z| z.im == 0.0) {
            column.apply(|z| z.im = 0.0);
        } else if let Some(peak) =
            column.iter().copied().max_by(|a, b| a.norm().total_cmp(&b.norm()))
        {
            column *= peak.conj().unscale(peak.norm());
        }
    }
    Ok(left)
}

fn eigen_outputs<T: Number>(
    a: &Value,
    b: Option<&Value>,
    flags: &Flags,
    nargout: usize,
) -> Result<Vec<Value>> {
    let a = square_of::<T>("eig", a)?;
    let b = b.map(|b| square_of::<T>("eig", b)).transpose()?;
    let as_matrix = flags.has("matrix") || (nargout > 1 && !flags.has("vector"));
    let arranged = |values: Value| {
        if as_matrix { Diagonal::value(a.rows(), a.rows(), values) } else { values }
    };
    if b.is_none() && linalg::is_hermitian(a.matrix()) && linalg::all_finite(a.matrix()) {
        let (values, vectors) = linalg::hermitian_eigen(a.matrix(), nargout > 1)?;
        let values = arranged(Array::column(values).into());
        let vectors = Value::from(vectors);
        return Ok(if nargout < 2 { vec![values] } else { vec![vectors.clone(), values, vectors] });
    }
    let pairs = match &b {
        Some(b) if b.shape() != a.shape() => bail!("eig: nonconformant matrices"),
        Some(b) => linalg::generalized_eigen(a.matrix(), b.matrix(), !flags.has("qz"))?,
        None => linalg::eigen(a.matrix(), nargout > 1, !flags.has("nobalance"))?,
    };
    let left =
        (nargout > 2).then(|| left_vectors(a.matrix(), b.as_ref().map(|b| b.matrix()), &pairs));
    let Eigen { values, vectors } = pairs;
    let values = arranged(Array::column(values).into());
    if nargout < 2 {
        return Ok(vec![values]);
    }
    Ok([vectors.into(), values].into_iter().chain(left.transpose()?.map(Value::from)).collect())
}

/// The numerical rank: the number of singular values above `tolerance`, which by default is the
/// size of the rounding errors.
fn numerical_rank(a: &Value, values: &[f64], tolerance: Option<f64>) -> usize {
    let noise = a.rows().max(a.cols()) as f64 * values.first().unwrap_or(&0.0) * epsilon_of(a);
    values.iter().filter(|&&value| value > tolerance.unwrap_or(noise)).count()
}

fn range_basis<T: Number>(name: &str, a: &Value, tolerance: Option<f64>) -> Result<DMatrix<T>> {
    let Svd { u, values, .. } = linalg::svd(matrix_of::<T>(name, a)?.matrix(), true)?;
    Ok(u.columns(0, numerical_rank(a, &values, tolerance)).into_owned())
}

fn largest_angle<T: Number>(a: &Value, b: &Value) -> Result<f64> {
    let mut wide = range_basis::<T>("subspace", a, None)?;
    let mut narrow = range_basis::<T>("subspace", b, None)?;
    if wide.ncols() < narrow.ncols() {
        std::mem::swap(&mut wide, &mut narrow);
    }
    let overlap = product(&wide, Form::Adjoint, &narrow, Form::Plain)?;
    let sine = linalg::induced_norm(&(narrow - multiply(&wide, &overlap)?), 2.0)?;
    Ok(sine.atan2(linalg::singular_values(&overlap)?.last().copied().unwrap_or(1.0)))
}

/// A null-space basis from the reduced row echelon form. Each basis vector sets one free variable
/// to 1 and the other free variables to 0.
fn rational_null(a: &Value) -> Result<Value> {
    let (reduced, pivots) = echelon_form(a, None)?;
    let reduced = reduced.to_complex()?;
    let rows = try_collect((0..reduced.cols()).map(|col| pivots.binary_search(&col).ok()))?;
    let free: Vec<usize> = (0..rows.len()).filter(|&col| rows[col].is_none()).collect();
    let element = |i: usize, j: usize| match rows[i] {
        Some(row) => C64::ZERO - reduced.at(row, free[j]),
        None => f64::from(i == free[j]).into(),
    };
    Value::from(Array::from_fn(rows.len(), free.len(), element)?).cast(a.class().float())
}

builtins!(
    /// `lambda = eig (A)`, `[V, D] = eig (A)`, `[V, D, W] = eig (A)`, `[V, D] = eig (A, B)`,
    /// `... = eig (..., option)`
    ///
    /// Eigenvalues and eigenvectors: `A * V = V * D`, or `A * V = B * V * D`; `W` holds the left
    /// ones. A symmetric matrix has rising values. `"vector"` and `"matrix"` choose the form of the
    /// values.
    ///
    /// >> disp (eig ([2 1; 1 2])')
    ///    1   3
    fn eig(cx: &mut Context, a: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        let (flags, others) = Flags::split(
            "eig",
            options,
            &["vector", "matrix", "balance", "nobalance", "chol", "qz"],
        )?;
        if others.len() > 1 {
            return Err(invalid_call());
        } else if a.shape() == Shape::EMPTY {
            return Ok(vec![Value::empty(); 3]);
        }
        let b = others.first().copied();
        let second = others.first().copied().unwrap_or(&a);
        all_rounded_like(
            with_field!([a, second], T => eigen_outputs::<T>(&a, b, &flags, cx.nargout))?,
            &[&a, second],
        )
    }

    /// `c = condeig (A)`, `[V, D, c] = condeig (A)`
    ///
    /// The condition number of each eigenvalue.
    ///
    /// >> disp (condeig ([2 0; 0 3])')
    ///    1   1
    fn condeig(cx: &mut Context, a: Numeric) -> Result<Vec<Value>> {
        let (left, Eigen { values, vectors }) = with_field!([a], T => {
            let matrix = square_of::<T>("condeig", &a)?;
            let pairs = linalg::eigen(matrix.matrix(), true, true)?;
            (left_vectors(matrix.matrix(), None, &pairs)?, pairs)
        });
        let conditions = Array::column(
            (0..values.len())
                .map(|j| 1.0 / left.column(j).dotc(&vectors.column(j)).norm())
                .collect(),
        );
        let pairs = [vectors.into(), diagonal_matrix(a.rows(), a.rows(), values)];
        all_rounded_like(
            pairs.into_iter().filter(|_| cx.nargout > 1).chain([conditions.into()]).collect(),
            &[&a],
        )
    }

    /// `s = svd (A)`, `[U, S, V] = svd (A)`, `[U, S, V] = svd (A, "econ")`,
    /// `[U, S, V] = svd (A, 0)`
    ///
    /// The singular values, largest first, or the factors of `A = U * S * V'`. `"econ"` makes `S`
    /// square, and so does `0` for a tall matrix. `"vector"` and `"matrix"` choose the form of `S`.
    ///
    /// >> disp (svd ([0 3; 4 0])')
    ///    4   3
    fn svd(cx: &mut Context, a: Numeric, options: &[Value]) -> Result<Vec<Value>> {
        let (flags, numbers) = Flags::split("svd", options, &["econ", "vector", "matrix"])?;
        if numbers.len() > 1 {
            return Err(invalid_call());
        }
        let economy = flags.has("econ") || (!numbers.is_empty() && a.rows() > a.cols());
        let outputs = with_field!([a], T => {
            let matrix = matrix_of::<T>("svd", &a)?;
            if cx.nargout < 2 {
                let values = linalg::singular_values(matrix.matrix())?;
                vec![match flags.has("matrix") {
                    true if economy => diagonal_matrix(values.len(), values.len(), values),
                    true => diagonal_matrix(a.rows(), a.cols(), values),
                    false => Array::column(values).into(),
                }]
            } else {
                let Svd { u, values, v } = linalg::svd(matrix.matrix(), economy)?;
                let middle = match flags.has("vector") {
                    true => Array::column(values).into(),
                    false => diagonal_matrix(u.ncols(), v.ncols(), values),
                };
                vec![u.into(), middle, v.into()]
            }
        });
        all_rounded_like(outputs, &[&a])
    }

    /// `k = rank (A)`, `k = rank (A, tol)`
    ///
    /// The number of singular values above `tol`, by default the size of rounding errors.
    ///
    /// >> disp (rank (magic (4)))
    /// 3
    fn rank(a: Numeric, tol: Option<f64>) -> Result<usize> {
        Ok(numerical_rank(
            &a,
            &with_field!([a], T => linalg::singular_values(matrix_of::<T>("rank", &a)?.matrix()))?,
            tol,
        ))
    }

    /// `Z = null (A)`, `Z = null (A, tol)`, `Z = null (A, "r")`
    ///
    /// Orthonormal columns that span the solutions of `A * x = 0`. With `"r"` they are read off
    /// `rref (A)`, as by hand.
    ///
    /// >> disp (null ([1 2 3], "r"))
    ///   -2  -3
    ///    1   0
    ///    0   1
    fn null(a: Numeric, option: Option<&Value>) -> Result<Value> {
        let tol = match option {
            Some(word) if word.is_char() => {
                return choose_word("null", "the option", word, &["rational"])
                    .and_then(|_| rational_null(&a));
            }
            Some(tol) if tol.is_scalar() => Some(tol.to_f64()?),
            Some(_) => bail!("null: the second argument must be a tolerance or \"r\""),
            None => None,
        };
        in_field!([a], T => {
            let matrix = matrix_of::<T>("null", &a)?;
            let Svd { values, v, .. } = linalg::svd(matrix.matrix(), a.rows() > a.cols())?;
            let basis = v.columns_range(numerical_rank(&a, &values, tol)..);
            let is_noise = |x: T| x.to_c64().norm() < epsilon_of(&a);
            Ok(basis.map(|x| if is_noise(x) { T::default() } else { x }).into())
        })
    }

    /// `Q = orth (A)`, `Q = orth (A, tol)`
    ///
    /// Orthonormal columns that span the columns of `A`.
    ///
    /// >> disp (size (orth (magic (4))))
    ///    4   3
    fn orth(a: Numeric, tol: Option<f64>) -> Result<Value> {
        in_field!([a], T => Ok(range_basis::<T>("orth", &a, tol)?.map(|x| T::default() - x).into()))
    }

    /// `angle = subspace (A, B)`
    ///
    /// The largest principal angle between the spaces that the columns of `A` and of `B` span.
    ///
    /// >> disp (subspace ([1; 0], [1; 1]))
    /// 0.7854
    fn subspace(a: Numeric, b: Numeric) -> Result<Value> {
        if a.rows() != b.rows() {
            bail!("subspace: column dimensions of A and B must match");
        }
        in_field!([a, b], T => largest_angle::<T>(&a, &b).map(Value::from))
    }
);
