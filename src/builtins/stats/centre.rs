//! Measures of the centre of data.

use crate::builtins::math::sums::double_sum;
use crate::builtins::support::Lanes;
use crate::ops;
use crate::runtime::prelude::*;
use crate::syntax::ast::BinaryOp;

builtins!(
    /// `m = mean (x)`, `m = mean (x, dim)`, `m = mean (x, "all")`, `m = mean (..., option)`
    ///
    /// The average along `dim`, by default the first dimension longer than 1. `"omitnan"` skips NaN,
    /// `"native"` keeps an integer class, and `"double"` widens a single.
    ///
    /// >> disp (mean ([1 2; 3 6]))
    ///    2   4
    fn mean(x: Numeric, options: &[Value]) -> Result<Value> {
        let known = ["all", "omitnan", "includenan", "default", "double", "native"];
        let (lanes, flags) = Lanes::parse("mean", &x, options, &known)?;
        let lanes = if options.iter().all(Value::is_char) { lanes.with_empty_as_column()? } else { lanes };
        let (terms, counts) = if flags.has("omitnan") {
            let numbers = lanes.value.to_complex()?;
            let terms = numbers.map(|&z| if z.is_nan() { C64::ZERO } else { z })?;
            (terms.into(), double_sum(&numbers.map(|z| !z.is_nan())?.into(), lanes.dim)?)
        } else {
            (lanes.value.clone(), lanes.lane_len().into())
        };
        let class = match x.class() {
            _ if flags.has("double") => Class::Double,
            class if flags.has("native") && class.is_integer() => class,
            class => class.float(),
        };
        lanes.restore(ops::binary(BinaryOp::Div, double_sum(&terms, lanes.dim)?, counts)?.cast(class)?)
    }
);
