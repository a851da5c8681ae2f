//! Fill-reducing and bandwidth-reducing orderings.

use crate::builtins::support::{line, subscripts};
use crate::limits::try_collect;
use crate::numeric::sparse::{column_minimum_degree, minimum_degree, reverse_cuthill_mckee};
use crate::runtime::prelude::*;

fn as_row(order: &[usize]) -> Result<Value> {
    subscripts(order, line(order.len(), true))
}

builtins!(
    /// `p = colperm (S)`
    ///
    /// The columns in order of their number of entries.
    ///
    /// >> disp (colperm (sparse ([1 0 1; 1 0 0])))
    ///    2   3   1
    fn colperm(x: Numeric) -> Result<Value> {
        let a = x.to_sparse::<bool>()?;
        let mut order = try_collect(0..a.cols)?;
        order.sort_by_key(|&col| a.range(col).len());
        as_row(&order)
    }

    /// `p = colamd (S)`
    ///
    /// An order of columns for which `S(:, p)` tends to have sparser LU and QR factors.
    ///
    /// >> disp (sort (colamd (speye (3))))
    ///    1   2   3
    fn colamd(x: Numeric) -> Result<Value> {
        as_row(&column_minimum_degree(&x.to_sparse::<bool>()?.pattern)?)
    }

    /// `p = amd (S)`, `p = symamd (S)`, `p = symrcm (S)`
    ///
    /// An order for which `S(p, p)` tends to have a sparser Cholesky factor or, from `symrcm`, a
    /// narrower band.
    ///
    /// >> A = gallery ("poisson", 20); p = amd (A);
    /// >> disp (nnz (chol (A(p, p))) < nnz (chol (A)) / 2)
    /// 1
    #[names("amd", "symamd", "symrcm")]
    fn amd(cx: &mut Context, x: Numeric) -> Result<Value> {
        if !x.shape().is_square() {
            bail!("{}: S must be a square matrix", cx.name);
        }
        let a = x.to_sparse::<bool>()?;
        match cx.name {
            "symrcm" if a.nnz() == 0 => as_row(&try_collect(0..a.cols)?),
            "symrcm" => as_row(&reverse_cuthill_mckee(&a.aligned(&a.transposed()?, true)?.0)?),
            _ => as_row(&minimum_degree(&a)?),
        }
    }
);
