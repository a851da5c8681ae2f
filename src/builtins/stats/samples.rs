//! An array viewed as a set of samples. Each lane (a row, a column or the like) is one sample.

use crate::builtins::support::{Lanes, given};
use crate::ops::reduce::{map_lanes, reduce};
use crate::runtime::prelude::*;

/// The option keywords that most statistics accept.
pub const WORDS: &[&str] = &["all", "omitnan", "includenan", "omitmissing", "includemissing"];

pub struct Samples {
    pub lanes: Lanes,
    pub flags: Flags,
    pub omits_nan: bool,
    name: &'static str,
}

impl Samples {
    /// Reads a dimension or several, and the `known` words, from a call's trailing arguments.
    pub fn parse(name: &'static str, x: &Value, args: &[Value], known: &[&str]) -> Result<Self> {
        let (mut lanes, flags) = Lanes::parse(name, x, args, known)?;
        if args.iter().all(|arg| arg.is_char() || arg.is_empty()) {
            lanes = lanes.with_empty_as_column()?;
        }
        let omits_nan = flags.has("omitnan") || flags.has("omitmissing");
        Ok(Self { lanes, flags, omits_nan, name })
    }

    pub fn without_nan(self) -> Self {
        Self { omits_nan: true, ..self }
    }

    pub fn reals(&self) -> Result<Real> {
        real_data(self.name, &self.lanes.value)
    }

    /// Applies `statistic` to each sample. It receives a copy, which it may overwrite.
    pub fn measure(&self, statistic: &dyn Fn(&mut Vec<f64>) -> f64) -> Result<Array<f64>> {
        let mut sample = Vec::new();
        reduce(&*self.reals()?, self.lanes.dim, |lane| {
            load(&mut sample, lane, self.omits_nan);
            statistic(&mut sample)
        })
    }

    /// Applies [`Self::measure`] and then [`Self::finish`].
    pub fn each(&self, statistic: &dyn Fn(&mut Vec<f64>) -> f64) -> Result<Value> {
        self.finish(self.measure(statistic)?.into())
    }

    /// Applies a statistic that produces `count` numbers for each sample.
    pub fn several(
        &self,
        count: usize,
        statistics: &dyn Fn(&mut Vec<f64>, &mut [f64]),
    ) -> Result<Value> {
        let mut sample = Vec::new();
        let results = map_lanes(&*self.reals()?, self.lanes.dim, count, |lane, out| {
            load(&mut sample, lane, self.omits_nan);
            statistics(&mut sample, out);
            Ok(())
        })?;
        self.finish(results.into())
    }

    /// Gives a result its final shape, and the floating-point class that suits the data.
    pub fn finish(&self, result: Value) -> Result<Value> {
        self.lanes.restore(result.cast(self.lanes.value.class().float())?)
    }
}

/// Copies a lane into the buffer `sample`, reusing its allocation.
pub fn load(sample: &mut Vec<f64>, lane: &[f64], omits_nan: bool) {
    sample.clear();
    sample.extend_from_slice(lane);
    if omits_nan {
        sample.retain(|x| !x.is_nan());
    }
}

pub fn real_data(name: &str, x: &Value) -> Result<Real> {
    if x.is_complex() {
        bail!("{name}: X must be real");
    }
    x.to_real()
}

/// Splits off the first of `args`, unless it is a string.
pub fn leading_number(args: &[Value]) -> (Option<&Value>, &[Value]) {
    match args {
        [first, rest @ ..] if !first.is_char() => (given(Some(first)), rest),
        _ => (None, args),
    }
}

/// An option that is 0, 1 or absent.
pub fn zero_or_one(option: Option<&Value>, complaint: &str) -> Result<Option<bool>> {
    let read = |option: &Value| match option.to_f64()? {
        flag @ (0.0 | 1.0) if option.is_scalar() => Ok(flag == 1.0),
        _ => Err(Error::new(complaint)),
    };
    given(option).map(read).transpose()
}

/// Calls the library's own function of that name, whatever the script has defined.
pub fn call_builtin(
    cx: &mut Context,
    name: &str,
    args: &[Value],
    nargout: usize,
) -> Result<Values> {
    cx.call_builtin(name, args, nargout)
}
