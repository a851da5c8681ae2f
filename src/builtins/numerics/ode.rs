//! Initial value problems, in MATLAB's calling form.

use std::cell::Cell;

use nalgebra::DMatrix;

use super::ode_options::{components, control};
use super::ode_solutions::attach_interpolant;
use crate::builtins::callback::{Caller, column, formatted, vector_of};
use crate::builtins::optim::options::Options;
use crate::numeric::ode::{
    self, BOGACKI_SHAMPINE, Bdf, DORMAND_PRINCE, ErrorControl, EventValues, Function,
    ImplicitSystem, MassMatrixSystem, Output, Rosenbrock, RungeKutta, Stepper, Trajectory,
};
use crate::numeric::{Vector, as_matrix, as_vector, linalg};
use crate::runtime::prelude::*;

/// The caller's equations and options. A complex state is solved as its real parts followed by its
/// imaginary ones.
struct Problem<'a, 'b> {
    caller: Caller<'a, 'b>,
    function: Value,
    options: Options,
    /// Extra arguments that are passed after the time and the state in each call.
    extra: &'a [Value],
    times: Real,
    len: usize,
    is_complex: bool,
    evaluations: Cell<usize>,
}

impl<'a, 'b> Problem<'a, 'b> {
    fn new(
        cx: &'a mut Context<'b>,
        f: &Value,
        times: Real,
        y0: &Value,
        rest: &'a [Value],
    ) -> Result<Self> {
        let caller = Caller::new(cx);
        let is_ordered = times.is_sorted_by(|a, b| a < b) || times.is_sorted_by(|a, b| a > b);
        if times.len() < 2 || !is_ordered || !times[0].is_finite() {
            bail!(
                "{}: TRANGE must hold at least two times, strictly rising or falling",
                caller.name
            );
        } else if y0.is_empty() {
            bail!("{}: INIT must not be empty", caller.name);
        }
        let has_options =
            rest.first().is_some_and(|first| first.is_empty() || first.as_struct().is_some());
        let options = Options::new(caller.name, rest.first().filter(|_| has_options))?;
        if times[times.len() - 1].is_infinite() && options.get("Events").is_none() {
            bail!("{}: an endless TRANGE needs Events that stop the solver", caller.name);
        }
        let function = caller.handle(f)?;
        let extra = &rest[usize::from(has_options)..];
        Ok(Self {
            caller,
            function,
            options,
            extra,
            times,
            len: y0.numel(),
            is_complex: y0.is_complex(),
            evaluations: 0.into(),
        })
    }

    fn span(&self) -> [f64; 2] {
        [self.times[0], self.times[self.times.len() - 1]]
    }

    fn control(&self, start: &Vector) -> Result<ErrorControl> {
        control(self.caller.name, &self.options, start, self.span()[1] - self.span()[0])
    }

    /// Component `j` of a state.
    fn component(&self, state: &[f64], j: usize) -> C64 {
        C64::new(state[j], if self.is_complex { state[self.len + j] } else { 0.0 })
    }

    fn state(&self, y: &Vector) -> Value {
        if self.is_complex {
            Array::column((0..self.len).map(|j| self.component(y.as_slice(), j)).collect()).into()
        } else {
            column(y.as_slice())
        }
    }

    fn parts(&self, y: &Value) -> Result<Vector> {
        if y.numel() != self.len {
            bail!(
                "{}: the function returned {} values for {} equations",
                self.caller.name,
                y.numel(),
                self.len
            );
        } else if !self.is_complex {
            return self.caller.vector(y);
        }
        let y = y.to_complex()?;
        Ok(Vector::from_iterator(
            2 * self.len,
            y.iter().map(|z| z.re).chain(y.iter().map(|z| z.im)),
        ))
    }

    fn arguments(&self, t: f64, states: &[&Vector]) -> Values {
        [t.into()]
            .into_iter()
            .chain(states.iter().map(|y| self.state(y)))
            .chain(self.extra.iter().cloned())
            .collect()
    }

    fn evaluate(&self, t: f64, states: &[&Vector]) -> Result<Vector> {
        self.evaluations.set(self.evaluations.get() + 1);
        self.parts(&self.caller.call(&self.function, &self.arguments(t, states))?)
    }

    /// Wraps the `Mass` or `Jacobian` option, which may be a matrix or a function, as a function of
    /// the time and the state. Returns `None` if the option is not set.
    fn matrix_option(
        &self,
        name: &'static str,
    ) -> Option<impl Fn(f64, &Vector) -> Result<DMatrix<f64>>> {
        let option = self.options.get(name)?;
        let of_time_alone = name == "Mass" && self.options.word("MStateDependence") == "none";
        Some(move |t: f64, y: &Vector| {
            let call = |states: &[&Vector]| self.caller.call(option, &self.arguments(t, states));
            let value = match option {
                _ if option.is_numeric() => option.clone(),
                _ if of_time_alone => call(&[]).or_else(|_| call(&[y]))?,
                _ => call(&[y])?,
            };
            if value.shape() != Shape::matrix(y.len(), y.len()) {
                bail!(
                    "{}: {name} must be a real square matrix with a row for each equation",
                    self.caller.name
                );
            }
            self.caller.matrix(&value)
        })
    }

    fn events(&self, function: &Value, t: f64, y: &Vector) -> Result<EventValues> {
        let [values, terminal, direction] =
            self.caller.call_for(function, &self.arguments(t, &[y]))?;
        let each = |list: &Value| {
            list.to_real()
                .map(|list| list.iter().copied().cycle().take(values.numel()).collect::<Vec<_>>())
        };
        Ok(EventValues {
            terminal: each(&terminal)?.iter().map(|&flag| flag != 0.0).collect(),
            direction: each(&direction)?,
            values: each(&values)?,
        })
    }

    fn output_function(&self) -> Option<Value> {
        let plotter = (self.caller.nargout == 0).then(|| "odeplot".into());
        self.options.get("OutputFcn").cloned().or(plotter)
    }

    fn run(
        &self,
        stepper: &mut dyn Stepper,
        start: &Vector,
        max_steps: usize,
    ) -> Result<Trajectory> {
        let caller = &self.caller;
        let options = &self.options;
        let output_function = self.output_function();
        let selected =
            components(options, "OutputSel", self.len)?.unwrap_or_else(|| (0..self.len).collect());
        let part = |y: &Vector| {
            Value::from(Array::column(
                selected.iter().map(|&j| self.component(y.as_slice(), j)).collect(),
            ))
        };
        let extra = if options.get("OutputFcn").is_some() { self.extra } else { &[] };
        let notify = |args: [Value; 3], nargout: usize| match &output_function {
            Some(output_function) => {
                caller.call_many(output_function, &[&args, extra].concat(), nargout)
            }
            None => Ok(Values::new()),
        };
        let watch = |t: f64, y: &Vector| {
            notify([t.into(), part(y), Value::empty()], 1)?
                .first()
                .map_or(Ok(false), Value::is_true)
        };
        let events = options
            .get("Events")
            .map(|function| move |t: f64, y: &Vector| self.events(function, t, y));
        let default_refine = if matches!(caller.name, "ode45" | "ode113") { 4.0 } else { 1.0 };
        let span = self.span();
        let is_struct = caller.nargout == 1;
        let output = Output {
            times: if is_struct { &span } else { &self.times },
            is_dense: is_struct,
            refine: if is_struct {
                1
            } else {
                options.number("Refine", default_refine)?.clamp(1.0, 1e6) as usize
            },
            max_steps,
            events: events.as_ref().map(|events| events as Function<EventValues>),
            output_function: output_function.as_ref().map(|_| &watch as Function<bool>),
        };
        notify([Array::column(self.span().into()).into(), part(start), "init".into()], 0)?;
        let path = ode::integrate(stepper, start, &output, false)?;
        notify([Value::empty(), Value::empty(), "done".into()], 0)?;
        Ok(path)
    }

    fn finish(&self, path: Trajectory) -> Result<Vec<Value>> {
        if let Some(t) = path.failed_at {
            let message = formatted(
                "Solving was not successful.  The step size became too small at t = %g, before \
                 the end at t = %g",
                &[t, self.span()[1]],
            )?;
            self.caller.warn("integrate_adaptive:unexpected_termination", &message)?;
        }
        let mut results = self.results(&path)?;
        if self.caller.nargout == 1 {
            attach_interpolant(&mut results[0], path.dense);
        }
        Ok(results)
    }

    fn results(&self, path: &Trajectory) -> Result<Vec<Value>> {
        let width = path.states.len() / path.times.len();
        let states = Array::from_fn(path.times.len(), self.len, |i, j| {
            self.component(&path.states[i * width..], j)
        })?;
        let events = &path.events;
        let when_any = |list: Value| if events.is_empty() { Value::empty() } else { list };
        let te = when_any(Array::column(events.iter().map(|event| event.t).collect()).into());
        let ye = Array::from_fn(events.len(), self.len, |i, j| {
            self.component(events[i].y.as_slice(), j)
        })?;
        let ie = when_any(
            Array::column(events.iter().map(|event| event.index as f64 + 1.0).collect()).into(),
        );
        let counts = [path.steps, path.rejections, self.evaluations.get()];
        if self.options.is_on("Stats") {
            for (label, count) in ["successful steps: ", "failed attempts:  ", "function calls:   "]
                .iter()
                .zip(counts)
            {
                self.caller.print(format!("Number of {label}{count}\n"))?;
            }
        }
        if self.caller.nargout != 1 {
            let all = [column(&path.times), states.into(), te, when_any(ye.into()), ie];
            return Ok(all.into_iter().take(self.caller.nargout).collect());
        }
        let mut fields = vec![
            ("x", Array::row(path.times.clone()).into()),
            ("y", states.transposed()?.into()),
            ("solver", self.caller.name.into()),
        ];
        if self.options.get("Events").is_some() {
            let transposed = |list: &Value| crate::ops::permute(list, &[1, 0]);
            fields.extend([
                ("xe", transposed(&te)?),
                ("ye", when_any(ye.transposed()?.into())),
                ("ie", transposed(&ie)?),
            ]);
        }
        if self.options.is_on("Stats") {
            fields.push((
                "stats",
                Value::record(
                    ["nsteps", "nfailed", "nfevals"].into_iter().zip(counts.map(Value::from)),
                ),
            ));
        }
        Ok(vec![Value::record(fields)])
    }

    fn solve(&self, start: Vector) -> Result<Vec<Value>> {
        let control = self.control(&start)?;
        let attempt = |control, max_steps| self.attempt(start.clone(), control, max_steps);
        // An output function must see only one solution, so the problem is then never solved again.
        self.finish(match self.output_function() {
            Some(_) => attempt(control, usize::MAX)?,
            None => ode::solve_with_scaled_tolerance(control, attempt)?,
        })
    }

    fn attempt(
        &self,
        start: Vector,
        control: ErrorControl,
        max_steps: usize,
    ) -> Result<Trajectory> {
        let name = self.caller.name;
        let span = self.span();
        let mass = self.matrix_option("Mass");
        let jacobian = self.matrix_option("Jacobian").filter(|_| !self.is_complex);
        let mass = mass.as_ref().map(|f| f as Function<_>);
        let jacobian = jacobian.as_ref().map(|f| f as Function<_>);
        let f = |t: f64, y: &Vector| self.evaluate(t, &[y]);
        let slope = |t: f64, y: &Vector| match mass {
            Some(mass) => Ok(as_vector(linalg::solve(&mass(t, y)?, &as_matrix(f(t, y)?))?.x)),
            None => f(t, y),
        };
        let is_explicit = matches!(name, "ode45" | "ode113" | "ode23");
        if is_explicit
            && mass
                .map(|mass| mass(span[0], &start))
                .transpose()?
                .is_some_and(|mass| linalg::is_singular(&mass))
        {
            bail!("{name}: the mass matrix is singular; use ode15s");
        }
        let start = match mass {
            Some(mass) if !is_explicit => {
                let mass = mass(span[0], &start)?;
                ode::consistent_start(&|y| f(span[0], y), &mass, start, &control)?
            }
            _ => start,
        };
        let y = start.clone();
        let system = MassMatrixSystem { f: &f, jacobian, mass };
        let mut stepper: Box<dyn Stepper> = match name {
            "ode45" | "ode113" => {
                Box::new(RungeKutta::new(&DORMAND_PRINCE, &slope, span, y, control)?)
            }
            "ode23" => Box::new(RungeKutta::new(&BOGACKI_SHAMPINE, &slope, span, y, control)?),
            "ode23s" if self.options.get("Mass").is_some_and(|mass| !mass.is_numeric()) => {
                Box::new(Rosenbrock::new(
                    &slope,
                    None,
                    linalg::identity(y.len(), y.len())?,
                    span,
                    y,
                    control,
                )?)
            }
            "ode23s" => {
                let mass = mass
                    .map_or_else(|| linalg::identity(y.len(), y.len()), |mass| mass(span[0], &y))?;
                Box::new(Rosenbrock::new(&f, jacobian, mass, span, y, control)?)
            }
            _ => Box::new(Bdf::new(
                &system,
                span,
                (y, slope(span[0], &start)?),
                self.max_order()?,
                control,
            )?),
        };
        self.run(&mut *stepper, &start, max_steps)
    }

    fn max_order(&self) -> Result<usize> {
        Ok(self.options.number("MaxOrder", 5.0)? as usize)
    }
}

impl ImplicitSystem for Problem<'_, '_> {
    fn residual(&self, t: f64, y: &Vector, slope: &Vector) -> Result<Vector> {
        self.evaluate(t, &[y, slope])
    }
}

builtins!(
    /// `[t, y] = ode45 (f, trange, y0)`,
    /// `[t, y, te, ye, ie] = ode45 (f, trange, y0, options, ...)`, `solution = ode45 (...)`,
    /// `... = ode23 (...)`, `... = ode113 (...)`
    ///
    /// Solves `y' = f (t, y)` by Runge-Kutta steps that adapt to the tolerance: of fifth order, or
    /// third for `ode23`. `y` has a row for each time. With more than two times in `trange`, the
    /// output is at those. `te`, `ye` and `ie` tell of events. See `odeset` for the options;
    /// arguments after them go to `f`.
    ///
    /// >> [t, y] = ode45 (@(t, y) -y, [0 1], 1); printf ("%.4f\n", y(end))
    /// 0.3679
    #[names("ode45", "ode23", "ode113")]
    fn ode45(
        cx: &mut Context,
        f: &Value,
        trange: Real,
        y0: Numeric,
        rest: &[Value],
    ) -> Result<Vec<Value>> {
        let mut problem = Problem::new(cx, f, trange, &y0, rest)?;
        // A real initial state can have a complex derivative, which makes the whole problem
        // complex.
        let first = problem.arguments(problem.times[0], &[&problem.parts(&y0)?]);
        problem.is_complex |= problem.caller.call(&problem.function, &first)?.is_complex();
        problem.solve(problem.parts(&y0)?)
    }

    /// `[t, y] = ode15s (f, trange, y0)`,
    /// `[t, y, te, ye, ie] = ode15s (f, trange, y0, options, ...)`, `... = ode23s (...)`,
    /// `... = ode23t (...)`, `... = ode23tb (...)`
    ///
    /// As `ode45`, for stiff problems. `ode23s` is a Rosenbrock method of second order; the others
    /// use backward differentiation formulas, and allow a singular `Mass`.
    ///
    /// >> [t, y] = ode15s (@(t, y) -1e6 * (y - cos (t)), [0 1], 0); printf ("%.3f\n", y(end))
    /// 0.540
    #[names("ode15s", "ode23s", "ode23t", "ode23tb")]
    fn ode15s(
        cx: &mut Context,
        f: &Value,
        trange: Real,
        y0: Numeric,
        rest: &[Value],
    ) -> Result<Vec<Value>> {
        ode45(cx, f, trange, y0, rest)
    }

    /// `[t, y] = ode15i (f, trange, y0, yp0)`, `[t, y] = ode15i (f, trange, y0, yp0, options)`
    ///
    /// Solves the implicit equations `f (t, y, y') = 0`, from a consistent state and slope. Events
    /// are not supported.
    ///
    /// >> [t, y] = ode15i (@(t, y, yp) yp + y, [0 1], 1, -1); printf ("%.2f\n", y(end))
    /// 0.37
    fn ode15i(
        cx: &mut Context,
        f: &Value,
        trange: Real,
        y0: Numeric,
        yp0: Numeric,
        rest: &[Value],
    ) -> Result<Vec<Value>> {
        let problem = Problem::new(cx, f, trange, &y0, rest)?;
        if problem.options.get("Events").is_some() || yp0.numel() != y0.numel() {
            bail!("ode15i: Y0 and YP0 must have the same length, and Events must not be set");
        }
        let start = vector_of("ode15i", &y0)?;
        let slope = vector_of("ode15i", &yp0)?;
        let control = problem.control(&start)?;
        problem.finish(problem.run(
            &mut Bdf::new(
                &problem,
                problem.span(),
                (start.clone(), slope),
                problem.max_order()?,
                control,
            )?,
            &start,
            usize::MAX,
        )?)
    }
);
