//! The options of the solvers for differential equations.

use crate::builtins::callback::vector_of;
use crate::builtins::optim::options::{Options, blank, collect, expand};
use crate::builtins::support::given;
use crate::numeric::Vector;
use crate::numeric::ode::ErrorControl;
use crate::ops::Index;
use crate::runtime::prelude::*;

const NAMES: &str = "AbsTol BDF Events InitialSlope InitialStep JConstant JPattern Jacobian \
                     MStateDependence Mass MassSingular MaxOrder MaxStep MvPattern NonNegative \
                     NormControl OutputFcn OutputSel Refine RelTol Stats Vectorized";

fn canonical(name: &str) -> Option<&'static str> {
    expand(name, NAMES.split_whitespace())
}

/// Expands a scalar or vector `AbsTol` to one tolerance for each of `len` components.
pub fn absolute_tolerances(name: &str, tolerances: &Value, len: usize) -> Result<Vector> {
    let given = vector_of(name, tolerances)?;
    if given.is_empty()
        || !len.is_multiple_of(given.len())
        || given.iter().any(|&tolerance| tolerance < 0.0)
    {
        bail!("{name}: AbsTol must be a positive scalar, or have an element for each equation");
    }
    Ok(Vector::from_fn(len, |i, _| given[i % given.len()].max(f64::MIN_POSITIVE)))
}

/// The components that an option lists, counted from 0.
pub fn components(options: &Options, name: &str, len: usize) -> Result<Option<Vec<usize>>> {
    let list = |list: &Value| {
        Ok(Index::list_within(&Shape::matrix(len, 1), std::slice::from_ref(list))?[0].to_vec())
    };
    options.get(name).map(list).transpose()
}

pub fn control(name: &str, options: &Options, start: &Vector, span: f64) -> Result<ErrorControl> {
    let len = start.len();
    let absolute = 1e-6;
    Ok(ErrorControl {
        default_absolute: options.get("AbsTol").is_none().then_some(absolute),
        is_too_strict: false.into(),
        relative: options.number("RelTol", 1e-3)?.max(10.0 * f64::EPSILON),
        absolute: absolute_tolerances(
            name,
            options.get("AbsTol").unwrap_or(&absolute.into()),
            len,
        )?,
        by_norm: options.is_on("NormControl"),
        first_step: Some(options.number("InitialStep", 0.0)?).filter(|&step| step > 0.0),
        max_step: options.number("MaxStep", 0.1 * span.abs())?,
        nonnegative: components(options, "NonNegative", len)?.unwrap_or_default(),
    }
    .for_start(start))
}

/// The points that `odeplot` has received so far.
#[derive(Default)]
struct Trace {
    times: Vec<f64>,
    states: Vec<f64>,
}

builtins!(
    /// `options = odeset (name, value, ...)`, `options = odeset (old, name, value, ...)`,
    /// `options = odeset (old, new)`
    ///
    /// A struct of options for `ode45` and its kin, such as `RelTol`, `AbsTol`, `MaxStep`,
    /// `InitialStep`, `Events`, `Mass`, `Jacobian`, `Refine`, `OutputFcn` and `Stats`.
    ///
    /// >> options = odeset ("RelTol", 1e-6); disp (options.RelTol)
    /// 1.0000e-06
    fn odeset(cx: &mut Context, args: &[Value]) -> Result<Struct> {
        collect(cx, blank(NAMES), args, canonical)
    }

    /// `value = odeget (options, name)`, `value = odeget (options, name, default)`
    ///
    /// One option from a struct that `odeset` made, or `default` if it is not set.
    ///
    /// >> disp (odeget (odeset (), "MaxStep", 5))
    /// 5
    fn odeget(options: &Struct, name: String, default: Option<&Value>) -> Result<Value> {
        Ok(given(options.get(canonical(&name).unwrap_or(&name)))
            .or(default)
            .cloned()
            .unwrap_or_default())
    }

    /// `stop = odeplot (t, y, flag)`
    ///
    /// An `OutputFcn` that plots the solution against time.
    ///
    /// >> [t, y] = ode45 (@(t, y) -y, [0 1], 1, odeset ("OutputFcn", @odeplot));
    fn odeplot(cx: &mut Context, t: Real, y: Real, flag: Option<&Value>) -> Result<bool> {
        let trace = cx.session().state::<Trace>();
        match flag.and_then(Value::as_bytes) {
            Some(b"init") => {
                *trace = Trace { times: t.iter().copied().take(1).collect(), states: y.to_vec() }
            }
            Some(b"done") => {
                let Trace { times, states } = std::mem::take(trace);
                let width = states.len() / times.len().max(1);
                let states = Array::from_fn(times.len(), width, |i, j| states[i * width + j])?;
                cx.call(
                    &"plot".into(),
                    &[Array::column(times).into(), states.into(), "-o".into()],
                    0,
                )?;
            }
            _ => {
                trace.times.extend_from_slice(&t);
                trace.states.extend_from_slice(&y);
            }
        }
        Ok(false)
    }
);
