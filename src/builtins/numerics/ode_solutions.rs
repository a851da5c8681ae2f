//! Evaluating the struct that an ODE solver returns.

use std::any::Any;
use std::rc::Weak;

use crate::builtins::support::{given, select_along};
use crate::numeric::ode::Dense;
use crate::ops::Index;
use crate::runtime::prelude::*;

/// The arrays `x` and `y` of a solution.
type Identity = [Weak<dyn Any>; 2];

/// The interpolants of the solutions that are alive. They are kept aside because Octave's struct
/// has no field for them, and are found by the identity of its arrays, which any change to those
/// ends.
#[derive(Default)]
pub struct Solutions(Vec<(Identity, Rc<Dense>)>);

fn identity(solution: &Struct) -> Option<Identity> {
    let of = |field: &str| match solution.get(field)? {
        Value::Double(array) => Some(Rc::downgrade(array) as Weak<dyn Any>),
        Value::Complex(array) => Some(Rc::downgrade(array) as Weak<dyn Any>),
        _ => None,
    };
    Some([of("x")?, of("y")?])
}

impl Solutions {
    pub fn keep(&mut self, solution: &Value, dense: Dense) {
        self.0.retain(|(arrays, _)| arrays.iter().all(|array| array.strong_count() > 0));
        self.0
            .extend(solution.as_struct().and_then(identity).map(|arrays| (arrays, Rc::new(dense))));
    }

    fn find(&self, solution: &Struct) -> Option<Rc<Dense>> {
        let [x, y] = identity(solution)?;
        self.0
            .iter()
            .find(|(arrays, _)| arrays[0].ptr_eq(&x) && arrays[1].ptr_eq(&y))
            .map(|entry| entry.1.clone())
    }
}

/// The states and the slopes. A complex state has its real parts first.
fn evaluate(dense: &Dense, len: usize, times: &[f64]) -> Result<[Value; 2]> {
    let states = Array::filled(Shape::matrix(len, times.len()), C64::ZERO)?;
    let mut tables = [states.try_clone()?, states];
    for (k, &t) in times.iter().enumerate() {
        for (table, parts) in tables.iter_mut().zip(dense.at(t).into_iter().flatten()) {
            for (i, z) in table[k * len..][..len].iter_mut().enumerate() {
                *z = C64::new(parts[i], parts.get(len + i).copied().unwrap_or(0.0));
            }
        }
    }
    Ok(tables.map(Value::from))
}

builtins!(
    /// `y = deval (solution, t)`, `[y, yp] = deval (solution, t, components)`,
    /// `... = deval (t, solution)`
    ///
    /// The `solution` of `ode45` or its kin, and its slope, with a column for each time in `t`.
    ///
    /// >> solution = ode45 (@(t, y) -y, [0 2], 1); printf ("%.4f\n", deval (solution, 1))
    /// 0.3679
    fn deval(
        cx: &mut Context,
        first: &Value,
        second: &Value,
        components: Option<&Value>,
    ) -> Result<Vec<Value>> {
        let (solution, t) =
            if first.as_struct().is_some() { (first, second) } else { (second, first) };
        let parts = solution
            .as_struct()
            .and_then(|solution| Some((solution, solution.get("x")?, solution.get("y")?)));
        let Some((solution, x, y)) = parts else {
            bail!("deval: SOLUTION must be the struct that a solver returns")
        };
        let steps = x.to_real()?;
        let times = t.to_real()?;
        let (low, high) =
            steps.iter().fold((f64::NAN, f64::NAN), |(low, high), &t| (low.min(t), high.max(t)));
        if let Some(t) = times.iter().find(|t| !(low..=high).contains(t)) {
            bail!("deval: the time {t} is outside the solution's interval [{low}, {high}]");
        }
        let tables = match cx.session().state::<Solutions>().find(solution) {
            Some(dense) => evaluate(&dense, y.rows(), &times)?,
            None => {
                let curve = cx.call_named("spline", &[x.clone(), y.clone()])?;
                let t = Array::row(times.to_vec());
                let slopes = cx.call_named("ppder", std::slice::from_ref(&curve))?;
                let t = Value::from(t);
                [
                    cx.call_named("ppval", &[curve, t.clone()])?,
                    cx.call_named("ppval", &[slopes, t])?,
                ]
            }
        };
        let Some(components) = given(components) else { return Ok(tables.into()) };
        let rows =
            Index::list_within(&Shape::matrix(y.rows(), 1), std::slice::from_ref(components))?[0]
                .to_vec();
        tables.iter().map(|table| select_along(table, 0, rows.iter().copied())).collect()
    }
);
