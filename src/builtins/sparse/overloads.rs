//! What the functions of other families do with a sparse argument.
//!
//! Every call of a builtin with one comes here first. A function that is not named below reads it
//! as a full matrix and gives a full result, as it does in Octave.

use super::{factorizations, full, norms, rearrange, reductions};
use crate::ops;
use crate::runtime::Builtin;
use crate::runtime::prelude::*;

/// One call of a builtin, whose ordinary body is there to fall back on.
pub struct Call<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    builtin: &'a Builtin,
    pub args: &'a [Value],
}

impl Call<'_, '_> {
    /// The ordinary body, on these arguments made full.
    pub fn ordinary(&mut self, args: &[Value]) -> Result<Values> {
        let args = args
            .iter()
            .map(|x| if x.is_sparse() { full(x) } else { Ok(x.clone()) })
            .collect::<Result<Values>>()?;
        let name = self.cx.name;
        let nargout = self.cx.nargout;
        self.builtin.call(&mut **self.cx, name, &args, nargout)
    }

    pub fn ordinary_one(&mut self, args: &[Value]) -> Result<Value> {
        self.ordinary(args)?.into_iter().next().ok_or_else(invalid_call)
    }

    /// The ordinary body, with its first result made sparse.
    pub fn through_full(&mut self) -> Result<Values> {
        let mut results = self.ordinary(self.args)?;
        if let Some(first) = results.first_mut() {
            *first = std::mem::take(first).sparsified()?;
        }
        Ok(results)
    }
}

pub fn one(result: Value) -> Option<Values> {
    Some(smallvec::smallvec![result])
}

/// The results of a call with a sparse argument, or `None` to leave it to the builtin's own body.
pub fn overload(cx: &mut Context, builtin: &Builtin, args: &[Value]) -> Result<Option<Values>> {
    let name = cx.name;
    let mut call = Call { cx, builtin, args };
    let fits =
        |x: &Value| matches!(x.class(), Class::Double | Class::Logical) && x.shape().is_matrix();
    let is_full = |x: &Value| !x.is_sparse() && !x.is_scalar();
    // Each group gives `None` for a calling form that gains nothing from the sparsity.
    let results = match (name, args) {
        ("kron" | "blkdiag", _) if args.iter().all(fits) => rearrange::blocks(name, args)?,
        ("max" | "min", [a, b]) if is_full(a) || is_full(b) => return Ok(None),
        (
            "max" | "min" | "atan2" | "atan2d" | "hypot" | "mod" | "rem" | "xor" | "lcm"
            | "realpow",
            [a, b],
        ) if fits(a)
            && fits(b)
            && ops::broadcast::common_shape(&a.shape(), &b.shape()).is_some() =>
        {
            one(ops::sparse::combine(a, b, false, &mut |a, b| call.ordinary_one(&[a, b]))?)
        }
        (_, [first, ..]) if !first.is_sparse() => return Ok(None),
        (_, [x]) if is_elementwise(name) && call.cx.nargout <= 1 => {
            one(ops::sparse::map(x, &mut |values| call.ordinary_one(&[values]))?)
        }
        ("sum" | "sumsq" | "prod" | "mean" | "meansq" | "any" | "all" | "max" | "min", _) => {
            reductions::reduce(&call)?
        }
        ("find" | "nonzeros", _) => return reductions::find(&mut call),
        (
            "diag" | "tril" | "triu" | "trace" | "reshape" | "vec" | "resize" | "squeeze"
            | "permute" | "repmat" | "fliplr" | "flipud" | "flip" | "circshift" | "rot90" | "diff",
            _,
        ) => rearrange::rearrange(&call)?,
        ("norm" | "normest" | "normest1" | "condest" | "issymmetric" | "ishermitian", _) => {
            return norms::measure(&mut call);
        }
        ("chol" | "lu" | "qr" | "inv" | "inverse" | "det" | "linsolve", _) => {
            return factorizations::factor(&mut call);
        }
        (
            "cumsum" | "cumprod" | "sort" | "sortrows" | "mode" | "std" | "var" | "range" | "cov"
            | "zscore" | "rref" | "trapz" | "cumtrapz" | "vecnorm" | "cross" | "fftshift"
            | "ifftshift" | "flipdim" | "rotdim" | "shiftdim" | "postpad" | "prepad" | "repelem"
            | "toeplitz" | "hankel" | "vech" | "cholinv" | "complex" | "unwrap" | "uniquetol"
            | "expint",
            _,
        ) => None,
        _ => return Ok(None),
    };
    results.map_or_else(|| call.through_full(), Ok).map(Some)
}

fn is_elementwise(name: &str) -> bool {
    const NAMES: &str = "abs acos acosd acosh angle arg asin asind asinh atan atand atanh cbrt \
                         ceil complex conj cos cosh dawson deg2rad double erf erfc erfcinv erfcx \
                         erfi erfinv exp expm1 fix floor gamma gammaln imag isfinite isinf isna \
                         isnan lgamma log log10 log1p log2 logical pow2 rad2deg real reallog \
                         realsqrt round roundb sign signbit sin sinh sqrt tan tand tanh";
    static SET: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| NAMES.split(' ').collect());
    SET.contains(name)
}
