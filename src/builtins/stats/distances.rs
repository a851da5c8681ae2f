//! Distances between observations, which are the rows of a matrix, and the clusters and neighbours
//! that they define.

use super::samples::call_builtin;
use crate::builtins::support::{line, subscripts};
use crate::limits::{check_interrupt, try_collect, try_filled};
use crate::numeric::hierarchy::{items_making, pair};
use crate::numeric::statistics::correlation;
use crate::runtime::prelude::*;

pub type Metric = fn(&[f64], &[f64]) -> f64;

fn gaps(a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
    a.iter().zip(b).map(|(a, b)| (a - b).abs())
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    gaps(a, b).map(|gap| gap * gap).sum()
}

pub fn metric(function: &str, name: Option<&Value>) -> Result<Metric> {
    let names = [
        "euclidean",
        "squaredeuclidean",
        "sqeuclidean",
        "cityblock",
        "chebychev",
        "hamming",
        "cosine",
        "correlation",
    ];
    Ok(
        match name
            .map_or(Ok(names[0]), |name| choose_word(function, "the distance", name, &names))?
        {
            "euclidean" => |a, b| squared_distance(a, b).sqrt(),
            "squaredeuclidean" | "sqeuclidean" => squared_distance,
            "cityblock" => |a, b| gaps(a, b).sum(),
            "chebychev" => |a, b| {
                gaps(a, b)
                    .fold(0.0, |most, gap| if gap > most || gap.is_nan() { gap } else { most })
            },
            "hamming" => {
                |a, b| gaps(a, b).filter(|&gap| gap != 0.0).count() as f64 / a.len() as f64
            }
            "cosine" => |a, b| {
                let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
                1.0 - dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
            },
            _ => |a, b| 1.0 - correlation(a, b),
        },
    )
}

/// Checks the number of variables, and transposes `x` so that each observation is a contiguous
/// column.
fn observations(function: &str, x: &Array<f64>, variables: usize) -> Result<Array<f64>> {
    if !x.shape().is_matrix() || x.cols() != variables {
        bail!("{function}: the data must be matrices with the same number of columns");
    }
    x.transposed()
}

/// The distance from each column of `a` to each column of `b`.
pub fn distances(a: &Array<f64>, b: &Array<f64>, metric: Metric) -> Result<Array<f64>> {
    let mut table = Array::filled(Shape::matrix(a.cols(), b.cols()), 0.0)?;
    for (j, column) in table.chunks_mut(a.cols().max(1)).enumerate() {
        check_interrupt()?;
        column
            .iter_mut()
            .enumerate()
            .for_each(|(i, distance)| *distance = metric(a.col(i), b.col(j)));
    }
    Ok(table)
}

/// Finds the `count` nearest neighbours in `known` of each column of `wanted`. Returns their
/// indices and their distances.
fn nearest(
    known: &Array<f64>,
    wanted: &Array<f64>,
    count: usize,
    metric: Metric,
) -> Result<(Value, Value)> {
    let count = count.min(known.cols());
    let mut found = Array::filled(Shape::matrix(count, wanted.cols()), (0.0, 0))?;
    let order =
        |a: &(f64, usize), b: &(f64, usize)| a.0.abs().total_cmp(&b.0.abs()).then(a.1.cmp(&b.1));
    for (j, best) in found.chunks_mut(count.max(1)).enumerate() {
        check_interrupt()?;
        let mut all =
            try_collect((0..known.cols()).map(|i| (metric(known.col(i), wanted.col(j)), i)))?;
        all.select_nth_unstable_by(count - 1, order);
        best.copy_from_slice(&all[..count]);
        best.sort_by(order);
    }
    let found = found.transposed()?;
    Ok((found.map(|pair| (pair.1 + 1) as f64)?.into(), found.map(|pair| pair.0)?.into()))
}

struct Clusters {
    /// The centroids, one in each column.
    centroids: Array<f64>,
    labels: Vec<usize>,
    /// Each observation's squared distance from its centre.
    costs: Vec<f64>,
}

/// k-means++ seeding: each centroid is an observation drawn with probability proportional to its
/// squared distance from the nearest centroid so far.
fn kmeans_plus_plus(data: &Array<f64>, draws: &[f64]) -> Result<Array<f64>> {
    let mut weights = try_filled(1.0, data.cols())?;
    let mut chosen = Vec::new();
    for draw in draws {
        check_interrupt()?;
        let target = draw * weights.iter().sum::<f64>();
        let mut running = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let pick = running.position(|sum| sum > target).unwrap_or(0);
        for (i, weight) in weights.iter_mut().enumerate() {
            let distance = squared_distance(data.col(i), data.col(pick));
            *weight = if chosen.is_empty() { distance } else { weight.min(distance) };
        }
        chosen.push(pick);
    }
    Array::from_fn(data.rows(), chosen.len(), |i, k| *data.at(i, chosen[k]))
}

/// Runs Lloyd's algorithm. Also returns whether the assignments converged.
fn lloyd(
    data: &Array<f64>,
    centroids: Array<f64>,
    max_iterations: usize,
) -> Result<(Clusters, bool)> {
    let width = data.rows();
    let count = centroids.cols();
    let mut now = Clusters {
        centroids,
        labels: try_filled(usize::MAX, data.cols())?,
        costs: try_filled(0.0, data.cols())?,
    };
    for iteration in 0..=max_iterations {
        check_interrupt()?;
        let mut moved = false;
        let mut sizes = vec![0usize; count];
        for (i, (label, cost)) in now.labels.iter_mut().zip(&mut now.costs).enumerate() {
            let all = (0..count).map(|k| (squared_distance(data.col(i), now.centroids.col(k)), k));
            let (least, k) = all.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            moved |= std::mem::replace(label, k) != k;
            (*cost, sizes[k]) = (least, sizes[k] + 1);
        }
        if !moved || iteration == max_iterations {
            return Ok((now, !moved));
        }
        // An empty cluster takes over the observation that is farthest from its own centroid.
        for k in 0..count {
            let spare = (0..data.cols())
                .filter(|&i| sizes[k] == 0 && sizes[now.labels[i]] > 1 && now.costs[i] > 0.0);
            if let Some(i) = spare.max_by(|&i, &j| now.costs[i].total_cmp(&now.costs[j])) {
                sizes[std::mem::replace(&mut now.labels[i], k)] -= 1;
                sizes[k] = 1;
            }
        }
        let mut sums = Array::filled(now.centroids.shape().clone(), 0.0)?;
        for (i, &k) in now.labels.iter().enumerate() {
            sums[k * width..][..width].iter_mut().zip(data.col(i)).for_each(|(sum, x)| *sum += x);
        }
        for (at, sum) in sums.iter().enumerate().filter(|(at, _)| sizes[at / width] > 0) {
            now.centroids[at] = sum / sizes[at / width] as f64;
        }
    }
    Ok((now, false))
}

builtins!(
    /// `D = pdist2 (X, Y)`, `D = pdist2 (X, Y, distance)`
    ///
    /// The distance from each row of `X` to each row of `Y`: `"euclidean"`, `"squaredeuclidean"`,
    /// `"cityblock"`, `"chebychev"`, `"hamming"`, `"cosine"` or `"correlation"`.
    ///
    /// >> disp (pdist2 ([0 0], [3 4; 0 1]))
    ///    5   1
    fn pdist2(x: Real, y: Real, distance: Option<&Value>) -> Result<Value> {
        let a = observations("pdist2", &x, x.cols())?;
        let b = observations("pdist2", &y, x.cols())?;
        Ok(distances(&a, &b, metric("pdist2", distance)?)?.into())
    }

    /// `d = pdist (X)`, `d = pdist (X, distance)`
    ///
    /// The distances of `pdist2` between all pairs of rows, as one row: first those of row 1, and
    /// so on.
    ///
    /// >> disp (pdist ([0; 1; 5]))
    ///    1   5   4
    fn pdist(x: Real, distance: Option<&Value>) -> Result<Value> {
        let data = observations("pdist", &x, x.cols())?;
        let metric = metric("pdist", distance)?;
        let mut all = Array::filled(
            line(x.rows().saturating_mul(x.rows().saturating_sub(1)) / 2, true),
            0.0,
        )?;
        let mut places = all.iter_mut();
        for i in 0..x.rows() {
            check_interrupt()?;
            (i + 1..x.rows())
                .zip(&mut places)
                .for_each(|(j, place)| *place = metric(data.col(i), data.col(j)));
        }
        Ok(all.into())
    }

    /// `D = squareform (d)`, `d = squareform (D)`
    ///
    /// Turns the row that `pdist` gives into a symmetric matrix, or such a matrix into the row.
    ///
    /// >> disp (squareform (7))
    ///    0   7
    ///    7   0
    fn squareform(d: Real) -> Result<Value> {
        if let Some(order) = items_making(d.len()).filter(|_| d.shape().is_vector()) {
            Ok(Array::from_fn(
                order,
                order,
                |i, j| if i == j { 0.0 } else { d[pair(order, i, j)] },
            )?
            .into())
        } else if d.shape().is_square() {
            Ok(Array::row((0..d.cols()).flat_map(|j| &d.col(j)[j + 1..]).copied().collect()).into())
        } else {
            bail!(
                "squareform: the argument must be a square matrix, or have an element for each \
                 pair"
            )
        }
    }

    /// `[k, d] = knnsearch (X, Y)`, `[k, d] = knnsearch (X, Y, "K", count, "Distance", distance)`,
    /// `[k, d] = dsearchn (X, Y)`, `[k, d] = dsearchn (X, T, Y)`
    ///
    /// For each row of `Y`, the number of the nearest row of `X`, or of the `count` nearest, with
    /// the distances.
    ///
    /// >> disp (knnsearch ([0; 10; 4], 5, "K", 2))
    ///    3   1
    #[names("knnsearch", "dsearchn")]
    fn knnsearch(cx: &mut Context, x: Real, y: Real, rest: &[Value]) -> Result<(Value, Value)> {
        let (y, options) = match rest {
            [y] if cx.name == "dsearchn" => (y.to_real()?, &rest[1..]),
            _ => (y, rest),
        };
        let options = NameValues::parse(cx.name, options, &["k", "distance"])?;
        let metric = metric(cx.name, options.get("distance"))?;
        let known = observations(cx.name, &x, x.cols())?;
        let wanted = observations(cx.name, &y, x.cols())?;
        nearest(&known, &wanted, options.number("k", 1.0)? as usize, metric)
    }

    /// `[idx, C, sums, D] = kmeans (X, k)`, `... = kmeans (X, k, name, value, ...)`
    ///
    /// Splits the rows of `X` into `k` clusters with centres `C`. `D` holds the squared distances
    /// to each centre, and `sums` their totals within each cluster. The options are `"Replicates"`,
    /// `"MaxIter"`, and `"Start"`: a matrix of centres in place of the random ones of k-means++.
    ///
    /// >> [idx, C] = kmeans ([1; 3; 10; 12], 2); disp (sort (C'))
    ///     2   11
    fn kmeans(cx: &mut Context, x: Real, k: &Value, options: &[Value]) -> Result<Vec<Value>> {
        let options = NameValues::parse(
            "kmeans",
            options,
            &["replicates", "maxiter", "start", "distance", "emptyaction"],
        )?;
        options.word("emptyaction", &["singleton"])?;
        options.word("distance", &["sqeuclidean"])?;
        if options.get("start").is_some_and(Value::is_char) {
            options.word("start", &["plus"])?;
        }
        let start = options
            .get("start")
            .filter(|start| !start.is_char())
            .map(Value::to_real)
            .transpose()?;
        let count = start
            .as_ref()
            .map_or_else(|| k.to_f64().map(|k| k as usize), |start| Ok(start.rows()))?;
        if !(1..=x.rows()).contains(&count) || x.is_empty() || x.iter().any(|x| !x.is_finite()) {
            bail!("kmeans: X must be finite, and K must lie between 1 and its number of rows");
        }
        let data = observations("kmeans", &x, x.cols())?;
        let max_iterations = options.number("maxiter", 100.0)? as usize;
        let mut attempt = || match &start {
            Some(start) => lloyd(&data, observations("kmeans", start, x.cols())?, max_iterations),
            None => {
                let draws =
                    call_builtin(cx, "rand", &[count.into(), 1.0.into()], 1)?[0].to_real()?;
                lloyd(&data, kmeans_plus_plus(&data, &draws)?, max_iterations)
            }
        };
        let mut best = attempt()?;
        for _ in 1..options.number("replicates", 1.0)? as usize {
            best = std::cmp::min_by(best, attempt()?, |a, b| {
                a.0.costs.iter().sum::<f64>().total_cmp(&b.0.costs.iter().sum())
            });
        }
        let (Clusters { centroids, labels, costs }, has_converged) = best;
        if !has_converged {
            cx.warn(
                "stats:kmeans:FailedToConverge",
                &format!("kmeans: failed to converge in {max_iterations} iterations"),
            )?;
        }
        let mut sums = Array::column(vec![0.0; count]);
        labels.iter().zip(costs).for_each(|(&k, cost)| sums[k] += cost);
        let table =
            (cx.nargout > 3).then(|| distances(&data, &centroids, squared_distance)).transpose()?;
        let rest = [centroids.transposed()?, sums].into_iter().chain(table).map(Value::from);
        Ok([subscripts(&labels, line(labels.len(), false))?].into_iter().chain(rest).collect())
    }
);
