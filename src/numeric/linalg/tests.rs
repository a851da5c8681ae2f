//! Residuals and orthogonality of each factorisation, on random, rank-deficient and badly scaled
//! matrices.

use nalgebra::DMatrix;
use num_complex::Complex64;
use rand_mt::Mt;

use super::*;

const SHAPES: [(usize, usize); 10] =
    [(1, 1), (2, 2), (3, 3), (7, 7), (1, 4), (5, 4), (4, 5), (12, 3), (36, 36), (104, 104)];

fn random<T: Field>(rows: usize, columns: usize, source: &mut Mt) -> DMatrix<T> {
    let mut draw = || f64::from(source.next_u32()) / f64::from(u32::MAX) - 0.5;
    DMatrix::from_fn(rows, columns, |_, _| T::from_complex(Complex64::new(draw(), draw())))
}

fn samples<T: Field>() -> Vec<DMatrix<T>> {
    let mut source = Mt::new(7);
    let mut all = Vec::new();
    for (rows, columns) in SHAPES {
        let plain = random::<T>(rows, columns, &mut source);
        let rank = rows.min(columns) / 2;
        all.push(times(&random(rows, rank, &mut source), &random(rank, columns, &mut source)));
        if rows < 100 {
            all.push(plain.map_with_location(|i, j, x| {
                x.scale(10f64.powi((i % 7) as i32 * 2 - (j % 5) as i32 * 3))
            }));
            all.extend([
                plain.scale(1e150),
                plain.scale(1e-150),
                plain.map(|x| T::from_real((3.0 * x.real()).round())),
            ]);
        }
        all.push(plain);
    }
    all
}

fn squares<T: Field>() -> impl Iterator<Item = DMatrix<T>> {
    samples().into_iter().filter(DMatrix::is_square)
}

fn times<T: Field>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    multiply(a, b).unwrap()
}

fn diagonal<T: Field>(values: impl IntoIterator<Item = T>) -> DMatrix<T> {
    DMatrix::from_diagonal(&values.into_iter().collect::<Vec<_>>().into())
}

#[track_caller]
fn assert_close<T: Field>(got: &DMatrix<T>, wanted: &DMatrix<T>, scale: f64) {
    let error = one_norm(&(got - wanted));
    let allowed = 50.0 * f64::EPSILON * got.nrows().max(got.ncols()) as f64 * scale;
    assert!(error <= allowed, "error {error:e} over {allowed:e} at {:?}", got.shape());
}

#[track_caller]
fn assert_orthonormal<T: Field>(q: &DMatrix<T>) {
    assert_close(&times(&q.adjoint(), q), &identity(q.ncols(), q.ncols()).unwrap(), 1.0);
}

#[track_caller]
fn assert_similar<T: Field>(parts: &Similar<T>, a: &DMatrix<T>) {
    assert_orthonormal(&parts.basis);
    assert_close(&times(&times(&parts.basis, &parts.form), &parts.basis.adjoint()), a, one_norm(a));
}

/// Declares a test that runs for both element types.
macro_rules! for_both_fields {
    ($(fn $name:ident<$field:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn check<$field: Field>() $body
            check::<f64>();
            check::<Complex64>();
        }
    )*};
}

for_both_fields! {
    fn gram_products_are_hermitian<T>() {
        for a in samples::<T>() {
            let gram = product(&a, Form::Adjoint, &a, Form::Plain).unwrap();
            assert!(is_hermitian(&gram));
            assert_close(&gram, &times(&a.adjoint(), &a), one_norm(&gram));
        }
    }

    fn lu_reproduces_the_matrix<T>() {
        for a in samples::<T>() {
            let lu = Lu::new(&a);
            assert_close(&times(&lu.lower(), &lu.upper()), &a.select_rows(&lu.rows), one_norm(&a));
        }
    }

    fn cholesky_reproduces_the_matrix<T>() {
        for (rows, _) in SHAPES {
            let a = random::<T>(rows + 2, rows, &mut Mt::new(1));
            let gram = times(&a.adjoint(), &a);
            let r = cholesky(&gram).unwrap();
            assert_close(&times(&r.adjoint(), &r), &gram, one_norm(&gram));
            assert!(cholesky(&-gram).is_err());
        }
    }

    fn qr_is_orthogonal_and_reproduces_the_matrix<T>() {
        for (k, a) in samples::<T>().into_iter().enumerate() {
            let (pivoted, order) = pivoted_qr(&a, k % 2 == 0).unwrap();
            let plain = qr(&a, k % 2 == 1).unwrap();
            for (Qr { q, r }, a) in [(plain, &a), (pivoted, &a.select_columns(&order))] {
                assert_orthonormal(&q);
                assert_eq!(r, r.upper_triangle());
                assert_close(&times(&q, &r), a, one_norm(a));
            }
        }
    }

    fn svd_is_orthogonal_and_reproduces_the_matrix<T>() {
        for a in samples::<T>() {
            let Svd { u, values, v } = svd(&a, true).unwrap();
            assert!(values.is_sorted_by(|a, b| a >= b));
            assert_orthonormal(&u);
            assert_orthonormal(&v);
            let middle = diagonal(values.into_iter().map(T::from_real));
            assert_close(&times(&times(&u, &middle), &v.adjoint()), &a, one_norm(&a));
        }
    }

    fn hermitian_eigenvectors_are_orthogonal<T>() {
        for a in squares::<T>().map(|a| &a + a.adjoint()) {
            let (values, basis) = hermitian_eigen(&a, true).unwrap();
            assert!(values.is_sorted());
            let form = diagonal(values.into_iter().map(T::from_real));
            assert_similar(&Similar { basis, form }, &a);
        }
    }

    fn eigenvectors_have_small_residuals<T>() {
        for a in squares::<T>() {
            let Eigen { values, vectors } = eigen(&a, true, false).unwrap();
            let right = times(&vectors, &diagonal(values));
            assert_close(&times(&to_complex(&a), &vectors), &right, one_norm(&a));
        }
    }

    fn generalized_eigenvectors_have_small_residuals<T>() {
        for order in [1, 2, 3, 6, 20] {
            let mut source = Mt::new(3);
            let a = random::<T>(order, order, &mut source);
            let mut b = random::<T>(order, order, &mut source);
            b.column_mut(0).scale_mut(1e-4);
            let Eigen { values, vectors } = generalized_eigen(&a, &b, true).unwrap();
            let right = times(&times(&to_complex(&b), &vectors), &diagonal(values));
            assert_close(&times(&to_complex(&a), &vectors), &right, 1e5);
        }
    }

    fn schur_forms_are_triangular_and_similar<T>() {
        for a in squares::<T>().filter(|a| a.nrows() < 100).map(|a| to_complex(&a)) {
            let parts = complex_schur(&a).unwrap();
            assert_eq!(parts.form, parts.form.upper_triangle());
            assert_similar(&parts, &a);
        }
    }

    fn consistent_systems_have_small_residuals<T>() {
        for a in samples::<T>() {
            let b = times(&a, &random(a.ncols(), 2, &mut Mt::new(2)));
            let x = solve(&a, &b).unwrap().x;
            assert_close(&times(&a, &x), &b, one_norm(&a) * one_norm(&x).max(1.0));
        }
    }

    fn matrix_functions_undo_each_other<T>() {
        for order in [1, 2, 5, 9] {
            let a = to_complex(&random::<T>(order, order, &mut Mt::new(4)));
            let root = sqrtm(&a).unwrap();
            let cube_root = matrix_power(&a, (1.0 / 3.0).into()).unwrap();
            assert_close(&times(&root, &root), &a, 10.0);
            assert_close(&times(&times(&cube_root, &cube_root), &cube_root), &a, 10.0);
            assert_close(&expm(&logm(&a).unwrap()).unwrap(), &a, 10.0);
        }
    }
}

#[test]
fn reordering_keeps_a_schur_form_similar() {
    let a = random::<f64>(9, 9, &mut Mt::new(5));
    let mut parts = real_schur(&a).unwrap();
    let stable: Vec<bool> = parts.eigenvalues().iter().map(|value| value.re < 0.0).collect();
    reorder_schur(&mut parts, &stable).unwrap();
    assert_similar(&parts, &a);
    assert!(parts.eigenvalues().is_sorted_by_key(|value| value.re >= 0.0));
}

#[test]
fn empty_and_non_finite_matrices_return() {
    for order in [0, 3, 110] {
        for bad in [f64::NAN, f64::INFINITY] {
            let mut a = random::<f64>(order, order, &mut Mt::new(6));
            a.iter_mut().skip(1).take(1).for_each(|x| *x = bad);
            assert_eq!(svd(&a, false).is_ok(), order == 0);
            assert_eq!(eigen(&a, true, true).is_ok(), order == 0);
            assert_eq!(inverse(&a).unwrap().ill_conditioned.is_none(), order == 0);
            assert_eq!(solve(&a, &a).unwrap().x.shape(), a.shape());
            assert_eq!(qr(&a, false).unwrap().q.shape(), a.shape());
        }
    }
}
