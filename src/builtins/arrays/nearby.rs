//! Sets of floating-point numbers that count as equal within a tolerance.

use super::keys::{Keys, sorted_positions};
use crate::builtins::support::{epsilon_of, line, select_along, subscripts};
use crate::limits::{check_interrupt, try_filled};
use crate::ops;
use crate::runtime::prelude::*;

struct Tolerance {
    /// How far apart two points may be in each coordinate.
    max_distance: Vec<f64>,
    by_rows: bool,
    all_indices: bool,
}

impl Tolerance {
    fn parse(name: &str, sets: &[&Value], args: &[Value]) -> Result<Self> {
        if sets.iter().any(|set| !set.class().is_float() || set.is_complex()) {
            bail!("{name}: inputs must be real floating point arrays");
        }
        let (tolerance, args) = match args {
            [first, rest @ ..] if !first.is_char() => (first.to_f64()?, rest),
            _ => (
                if sets.iter().any(|set| epsilon_of(set) > f64::EPSILON) { 1e-6 } else { 1e-12 },
                args,
            ),
        };
        let properties =
            NameValues::parse(name, args, &["ByRows", "DataScale", "OutputAllIndices"])?;
        let by_rows = properties.flag("ByRows")?;
        let width = if by_rows { sets[0].cols() } else { 1 };
        if by_rows && sets.iter().any(|set| set.cols() != width || !set.shape().is_matrix()) {
            bail!("{name}: \"ByRows\" needs matrices with equal numbers of columns");
        }
        let mut scales = try_filled(0.0f64, width)?;
        for set in sets {
            for (scale, column) in
                scales.iter_mut().zip(set.to_real()?.chunks((set.numel() / width.max(1)).max(1)))
            {
                *scale = column
                    .iter()
                    .filter(|x| x.is_finite())
                    .fold(*scale, |most, x| most.max(x.abs()));
            }
        }
        match properties.get("DataScale").map(Value::to_real).transpose()? {
            Some(given) if given.len() != 1 && given.len() != width => {
                bail!("{name}: invalid DataScale")
            }
            Some(given) => scales
                .iter_mut()
                .zip(given.iter().cycle())
                .for_each(|(scale, given)| *scale = *given),
            None => {}
        }
        let max_distance = scales.into_iter().map(|scale| scale * tolerance).collect();
        Ok(Self { max_distance, by_rows, all_indices: properties.flag("OutputAllIndices")? })
    }

    /// A row for each point.
    fn points(&self, set: &Value) -> Result<Real> {
        if self.by_rows {
            set.to_real()
        } else {
            ops::reshape(set, line(set.numel(), false))?.to_real()
        }
    }

    /// The rows of `set`, which `order` sorts, that are within tolerance of row `i` of `points`.
    fn neighbours<'a>(
        &'a self,
        (points, i): (&'a Array<f64>, usize),
        set: &'a Array<f64>,
        order: &'a [usize],
    ) -> impl Iterator<Item = usize> + 'a {
        let is_near = move |k, j| {
            set.at(k, j) == points.at(i, j)
                || (set.at(k, j) - points.at(i, j)).abs() <= self.max_distance[j]
        };
        let has_first = !self.max_distance.is_empty();
        let start = order.partition_point(|&k| has_first && set[k] < points[i] && !is_near(k, 0));
        let window =
            order[start..].iter().copied().take_while(move |&k| !has_first || is_near(k, 0));
        window.filter(move |&k| (1..self.max_distance.len()).all(|j| is_near(k, j)))
    }
}

fn row_order(points: &Real) -> Result<Vec<usize>> {
    let columns: Vec<_> = (0..points.cols()).map(|j| (j, false)).collect();
    sorted_positions(&Keys::of_rows(&points.clone().into(), &columns)?.keys)
}

fn index_list(mut positions: Vec<usize>, is_row: bool) -> Result<Value> {
    positions.sort_unstable();
    subscripts(&positions, line(positions.len(), is_row))
}

builtins!(
    /// `[u, i, j] = uniquetol (x)`, `[u, i, j] = uniquetol (x, tol, property, value, ...)`
    ///
    /// As `unique`, but elements within `tol * max (abs (x(:)))` count as equal. The properties are
    /// `"ByRows"`, `"DataScale"` and `"OutputAllIndices"`.
    ///
    /// >> disp (uniquetol ([1, 1 + 1e-14, 2]))
    ///    1   2
    #[traits(KeepsSparse)]
    fn uniquetol(x: &Value, options: &[Value]) -> Result<(Value, Value, Value)> {
        let tolerance = Tolerance::parse("uniquetol", &[x], options)?;
        if x.is_empty() {
            let keeps_shape = tolerance.by_rows || x.shape() == Shape::EMPTY;
            let none =
                if keeps_shape { x.clone() } else { ops::reshape(x, line(0, x.rows() == 1))? };
            return Ok((none, index_list(Vec::new(), false)?, index_list(Vec::new(), false)?));
        }
        let points = tolerance.points(x)?;
        let order = row_order(&points)?;
        let mut numbers = vec![None; order.len()];
        let mut representatives = Vec::new();
        let mut groups = Vec::new();
        for &i in &order {
            check_interrupt()?;
            if numbers[i].is_none() {
                numbers[i] = Some(representatives.len());
                let near = tolerance.neighbours((&points, i), &points, &order);
                let group: Vec<usize> = near.filter(|&k| numbers[k].is_none()).chain([i]).collect();
                group.iter().for_each(|&k| numbers[k] = Some(representatives.len()));
                representatives.push(i);
                groups.push(group);
            }
        }
        let values = match tolerance.by_rows {
            true => select_along(x, 0, representatives.iter().copied())?,
            false => {
                ops::gather(x, &representatives, line(representatives.len(), x.shape().is_row()))?
            }
        };
        let sources = match tolerance.all_indices {
            true => Array::column(groups).try_map(|group| index_list(group.clone(), false))?.into(),
            false => subscripts(&representatives, line(representatives.len(), false))?,
        };
        Ok((
            values,
            sources,
            subscripts(
                &numbers.into_iter().flatten().collect::<Vec<_>>(),
                line(order.len(), false),
            )?,
        ))
    }

    /// `[tf, k] = ismembertol (a, s)`, `[tf, k] = ismembertol (a, s, tol, property, value, ...)`
    ///
    /// As `ismember`, but within `tol` times the largest magnitude. The properties are those of
    /// `uniquetol`.
    ///
    /// >> disp (ismembertol (0.1 + 0.2, [0.3 0.4]))
    /// 1
    fn ismembertol(a: &Value, s: &Value, options: &[Value]) -> Result<(Value, Value)> {
        let tolerance = Tolerance::parse("ismembertol", &[a, s], options)?;
        let points = tolerance.points(a)?;
        let set = tolerance.points(s)?;
        let order = row_order(&set)?;
        let rows = Array::generate(
            if tolerance.by_rows { line(a.rows(), false) } else { a.shape() },
            |i| i,
        )?;
        let near =
            |i: usize| check_interrupt().map(|()| tolerance.neighbours((&points, i), &set, &order));
        let first = rows.try_map(|&i| Ok(near(i)?.min().map_or(0.0, |k| k as f64 + 1.0)))?;
        let found = first.map(|&k| k > 0.0)?.into();
        if !tolerance.all_indices {
            return Ok((found, first.into()));
        }
        let all = |&i: &usize| {
            if first[i] == 0.0 { Ok(0.0.into()) } else { index_list(near(i)?.collect(), true) }
        };
        Ok((found, rows.try_map(all)?.into()))
    }

    /// `[tf, step] = isuniform (v)`
    ///
    /// Whether the elements of a vector are evenly spaced but for rounding, and by how much.
    ///
    /// >> disp (isuniform (0:0.1:1))
    /// 1
    fn isuniform(v: Numeric) -> Result<(bool, f64)> {
        if !(v.shape().is_vector() || v.is_empty()) || v.is_complex() {
            bail!("isuniform: V must be a real vector");
        }
        let x = v.to_real()?;
        let [first, .., last] = x[..] else { return Ok((false, f64::NAN)) };
        let step = (last - first) / (x.len() - 1) as f64;
        let slack = 4.0 * epsilon_of(&v) * first.abs().max(last.abs());
        let is_even = x.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= slack);
        Ok((is_even, if is_even { step } else { f64::NAN }))
    }
);
