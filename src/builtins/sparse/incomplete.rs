//! Incomplete factorisations, for preconditioners.

use super::column_permutation;
use crate::builtins::support::{Number, with_field};
use crate::limits::try_collect;
use crate::numeric::sparse::{self, Csc, Elimination, Fill, Lu};
use crate::runtime::prelude::*;
use crate::runtime::{pairs_of, reworded};

struct Options<'a> {
    function: &'static str,
    given: NameValues<'a>,
}

impl<'a> Options<'a> {
    fn new(function: &'static str, a: &Value, pairs: &'a [Value]) -> Result<Self> {
        if !a.is_sparse() || !a.shape().is_square() {
            bail!("{function}: A must be a sparse square matrix");
        }
        // Scripts often pass one struct to both functions.
        let known = ["type", "droptol", "michol", "diagcomp", "shape", "milu", "thresh", "udiag"];
        Ok(Self { function, given: NameValues::parse(function, pairs, &known)? })
    }

    /// Reads an option that must be one of `words`. The first word is the default.
    fn word(&self, name: &str, words: &[&'static str]) -> Result<&'static str> {
        let Some(given) = self.given.exact(name) else { return Ok(words[0]) };
        let mut quoted = Vec::from_iter(words.iter().map(|word| format!("\"{word}\"")));
        // Octave's message names "on" before "off".
        quoted.sort_by_key(|word| word != "\"on\"");
        let message =
            format!("{}: {} must be {}", self.function, name.to_uppercase(), quoted.join(" or "));
        choose_word(self.function, name, given, words).map_err(reworded(message))
    }

    fn number(&self, name: &str, default: f64) -> Result<f64> {
        match self.given.exact(name) {
            None => Ok(default),
            Some(x) if x.is_scalar() && !x.is_complex() && !x.is_char() && x.to_f64()? >= 0.0 => {
                x.to_f64()
            }
            _ => bail!(
                "{}: {} must be a non-negative real scalar",
                self.function,
                name.to_uppercase()
            ),
        }
    }

    fn fill(&self, kind: &str) -> Result<Fill> {
        self.number("droptol", 0.0)
            .map(|tolerance| if kind == "nofill" { Fill::None } else { Fill::Above(tolerance) })
    }
}

fn incomplete_cholesky<T: Number>(a: &Value, options: &Options) -> Result<Value> {
    let fill = options.fill(options.word("type", &["nofill", "ict"])?)?;
    let is_upper = options.word("shape", &["lower", "upper"])? == "upper";
    let boost = options.number("diagcomp", 0.0)?;
    let a = a.to_sparse::<T>()?;
    let lower = if is_upper { a.adjoint()? } else { a }
        .rewritten(|i, j, x| if i == j { x.scale(1.0 + boost) } else { x })?;
    match sparse::cholesky(&lower, fill, options.word("michol", &["off", "on"])? == "on")? {
        (l, None) => Ok(if is_upper { l.adjoint()? } else { l }.into()),
        (_, Some((_, pivot))) if pivot.is_zero() => bail!("ichol: encountered a pivot equal to 0"),
        (_, Some((_, pivot))) if pivot.real() > 0.0 => bail!("ichol: non-real pivot encountered"),
        _ => Err(err!("ichol: negative pivot encountered")
            .with_hint("try the option diagcomp, such as 0.1")),
    }
}

fn incomplete_lu<T: Number>(nargout: usize, a: &Value, options: &Options) -> Result<Values> {
    let kind = options.word("type", &["nofill", "crout", "ilutp"])?;
    let sums = options.word("milu", &["off", "row", "col"])?;
    let how = Elimination {
        fill: options.fill(kind)?,
        threshold: if kind == "ilutp" { options.number("thresh", 1.0)?.min(1.0) } else { 0.0 },
        keeps_sums: sums != "off",
        replaces_zeros: kind == "ilutp" && options.number("udiag", 0.0)? != 0.0,
    };
    let n = a.rows();
    let a = a.to_sparse::<T>()?;
    let by_rows = sums == "row";
    if kind == "nofill" && (0..n).any(|k| a.find(k, k).is_none()) {
        bail!("ilu: A has a zero on the diagonal");
    }
    let Lu { mut l, mut u, rows } =
        sparse::lu(&if by_rows { a.transposed()? } else { a }, &try_collect(0..n)?, how)?;
    let pivots = try_collect((0..n).map(|k| u.at(k, k)))?;
    if pivots.iter().any(|pivot| pivot.is_zero()) {
        bail!("ilu: encountered a pivot equal to 0");
    }
    if nargout < 3 && kind == "ilutp" {
        l = l.moved(n, n, &|i, j| Some((rows[i], j)))?;
    }
    let mut order = column_permutation(&rows)?;
    if by_rows {
        // The transpose was factored, so the factors swap roles and the pivots move to the new `U`.
        let unit = u.rewritten(|i, j, x| if i == j { T::one() } else { x.over(pivots[i]) })?;
        (l, u) = (unit.transposed()?, l.rewritten(|_, j, x| x * pivots[j])?.transposed()?);
    } else {
        order = order.transposed()?;
    }
    if nargout < 2 {
        let triplets = l.triplets().chain((0..n).map(|k| (k, k, -T::one()))).chain(u.triplets());
        return Ok(smallvec::smallvec![Csc::from_triplets(n, n, triplets, |x, y| x + y)?.into()]);
    }
    Ok(smallvec::smallvec![l.into(), u.into(), order.into()])
}

builtins!(
    /// `L = ichol (A)`, `L = ichol (A, options)`
    ///
    /// An incomplete Cholesky factor, from the lower triangle of `A`: `L * L'` is near `A`, and
    /// preconditions `pcg`. The options are `type` (`"nofill"`, or `"ict"` with `droptol`),
    /// `michol` (`"on"` keeps the sums of rows), `diagcomp` (enlarges the diagonal by that share)
    /// and `shape` (`"lower"` or `"upper"`).
    ///
    /// >> A = gallery ("poisson", 5);
    /// >> disp (nnz (ichol (A)) == nnz (tril (A)))
    /// 1
    fn ichol(a: &Value, options: Option<&Struct>) -> Result<Value> {
        let pairs = pairs_of(options);
        let options = Options::new("ichol", a, &pairs)?;
        with_field!([a], T => incomplete_cholesky::<T>(a, &options))
    }

    /// `[L, U] = ilu (A)`, `[L, U, P] = ilu (A, options)`
    ///
    /// Incomplete LU factors: `L * U` is near `P * A`, and preconditions `gmres` or `bicgstab`. The
    /// options are `type` (`"nofill"`, `"crout"`, or `"ilutp"`, which pivots), `droptol`, `milu`
    /// (`"row"` or `"col"` keeps those sums), `thresh` and `udiag`. With `"row"` it is columns that
    /// are exchanged, and `L * U` is near `A * P`.
    ///
    /// >> [L, U] = ilu (sparse ([2 1; 4 5]));
    /// >> disp (full (U))
    ///    2   1
    ///    0   3
    fn ilu(cx: &mut Context, a: &Value, options: Option<&Struct>) -> Result<Values> {
        let pairs = pairs_of(options);
        let options = Options::new("ilu", a, &pairs)?;
        with_field!([a], T => incomplete_lu::<T>(cx.nargout, a, &options))
    }
);
