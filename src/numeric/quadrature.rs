//! Adaptive Gauss-Kronrod quadrature over finite and infinite intervals, and along complex paths.

use num_complex::Complex64;

use crate::error::{Result, bail};
use crate::limits;

/// The Gauss-Kronrod 7-15 rule on `[-1, 1]`, from the outside in: each node, its Kronrod weight,
/// and its Gauss weight.
const GAUSS_KRONROD: [(f64, f64, f64); 8] = [
    (0.991_455_371_120_812_6, 0.022_935_322_010_529_224, 0.0),
    (0.949_107_912_342_758_5, 0.063_092_092_629_978_56, 0.129_484_966_168_869_7),
    (0.864_864_423_359_769_1, 0.104_790_010_322_250_19, 0.0),
    (0.741_531_185_599_394_5, 0.140_653_259_715_525_92, 0.279_705_391_489_276_64),
    (0.586_087_235_467_691_1, 0.169_004_726_639_267_9, 0.0),
    (0.405_845_151_377_397_2, 0.190_350_578_064_785_42, 0.381_830_050_505_118_9),
    (0.207_784_955_007_898_48, 0.204_432_940_075_298_89, 0.0),
    (0.0, 0.209_482_141_084_727_82, 0.417_959_183_673_469_4),
];
const NODES: usize = 15;

/// A vectorised integrand. It returns the same number of values for each point, one point after
/// another.
pub type Integrand<'a> = &'a dyn Fn(&[Complex64]) -> Result<Vec<Complex64>>;

#[derive(Clone, Copy)]
pub struct Accuracy {
    pub absolute: f64,
    pub relative: f64,
    /// The initial number of panels in each half of a path segment. More panels detect narrower
    /// features.
    pub first_panels: usize,
    pub max_panels: usize,
    /// For an inner integral, the magnitude of the other inner integrals that it is summed with.
    /// Otherwise it is zero.
    pub peer_magnitude: f64,
    /// Whether to resample on other meshes if the integrand is zero at all the initial nodes.
    pub resamples: bool,
}

impl Accuracy {
    /// The error allowed in an integral of this `magnitude`, with the absolute tolerance in `unit`.
    fn allowed(&self, unit: f64, magnitude: f64) -> f64 {
        (self.absolute * unit).max(self.relative.max(50.0 * f64::EPSILON) * magnitude)
    }
}

pub struct Integral {
    pub value: Vec<Complex64>,
    pub error: f64,
    /// An estimate of the integral of the absolute value.
    pub size: f64,
    /// Whether the integrand was zero at all the initial nodes, and nonzero only on resampling.
    pub was_resampled: bool,
    pub evaluations: usize,
    pub converged: bool,
}

/// Half of a path segment, parametrised by `u` in `[0, 1]`. `u` is 0 at the endpoint, because
/// floating-point numbers are densest there.
///
/// At a finite endpoint the change of variable has a zero derivative, which weakens a singularity.
#[derive(Clone, Copy)]
struct HalfSegment {
    end: Complex64,
    middle: Complex64,
    sign: f64,
}

impl HalfSegment {
    /// The point at `u`, and its derivative with respect to `u`.
    fn map(&self, u: f64) -> (Complex64, Complex64) {
        if self.end.re.is_infinite() {
            let outward = self.end.re.signum() * self.middle.re.abs().max(1.0);
            return (
                self.middle + outward * (1.0 / (u * u) - 1.0),
                (-2.0 * outward / (u * u * u)).into(),
            );
        }
        let span = self.middle - self.end;
        (self.end + span * (u * u), span * (2.0 * u))
    }
}

struct Panel {
    half: HalfSegment,
    range: (f64, f64),
    value: Vec<Complex64>,
    error: f64,
    /// The Kronrod minus the Gauss estimate for each component. `error` is the largest magnitude.
    component_errors: Vec<Complex64>,
}

impl Panel {
    fn new(half: HalfSegment, range: (f64, f64)) -> Self {
        Self { half, range, value: Vec::new(), error: 0.0, component_errors: Vec::new() }
    }

    /// Each node's point, with its weights in the two rules.
    fn nodes(&self) -> impl Iterator<Item = (Complex64, Complex64, Complex64)> {
        let centre = self.range.0.midpoint(self.range.1);
        let radius = (self.range.1 - self.range.0) / 2.0;
        (0..NODES).map(move |k| {
            let (node, kronrod, gauss) = GAUSS_KRONROD[k.min(NODES - 1 - k)];
            let (x, slope) =
                self.half.map(centre + radius * if k < NODES / 2 { -node } else { node });
            let scale = slope * radius * self.half.sign;
            (x, scale * kronrod, scale * gauss)
        })
    }

    fn apply_rule(&mut self, samples: &[Complex64]) {
        let width = samples.len() / NODES;
        let mut value = vec![Complex64::ZERO; width];
        let mut errors = vec![Complex64::ZERO; width];
        // A node that hits a pole or 0/0 is skipped, since one point has no area and bisection
        // moves the nodes away from it.
        let bad_nodes =
            samples.chunks(width.max(1)).filter(|row| row.iter().any(|y| !y.is_finite())).count();
        for ((_, kronrod, gauss), row) in self.nodes().zip(samples.chunks(width.max(1))) {
            for (i, &y) in
                row.iter().enumerate().filter(|(_, y)| y.is_finite() || bad_nodes > NODES / 2)
            {
                let times =
                    |weight: Complex64| if weight.im == 0.0 { y * weight.re } else { y * weight };
                value[i] += times(kronrod);
                errors[i] += times(kronrod - gauss);
            }
        }
        (self.value, self.error, self.component_errors) = (value, largest(&errors), errors);
    }

    fn can_split(&self) -> bool {
        let from = self.half.map(self.range.0.max(1e-90)).0;
        let to = self.half.map(self.range.1).0;
        self.range.1 > 1e-80 && (to - from).norm() > 2e3 * f64::EPSILON * to.norm()
    }
}

fn largest(values: &[Complex64]) -> f64 {
    values.iter().map(|value| value.norm()).fold(0.0, f64::max)
}

fn halves(from: Complex64, to: Complex64) -> [HalfSegment; 2] {
    let inside = |end: Complex64, other: Complex64| end + other.re.signum() * end.re.abs().max(1.0);
    let middle = match (from.is_finite(), to.is_finite()) {
        (true, true) => from / 2.0 + to / 2.0,
        (true, false) => inside(from, to),
        (false, true) => inside(to, from),
        (false, false) => Complex64::ZERO,
    };
    [HalfSegment { end: from, middle, sign: 1.0 }, HalfSegment { end: to, middle, sign: -1.0 }]
}

/// Halves each segment of `path`. A real segment is first split at zero if `is_cut` accepts its
/// endpoints.
fn halves_of(path: &[Complex64], is_cut: impl Fn(f64, f64) -> bool) -> Vec<HalfSegment> {
    let mut all = Vec::new();
    for segment in path.windows(2).filter(|segment| segment[0] != segment[1]) {
        if segment.iter().all(|end| end.im == 0.0) && is_cut(segment[0].re, segment[1].re) {
            all.extend(halves(segment[0], Complex64::ZERO));
            all.extend(halves(Complex64::ZERO, segment[1]));
        } else {
            all.extend(halves(segment[0], segment[1]));
        }
    }
    all
}

fn uniform_panels(half: HalfSegment, first_panels: usize) -> Vec<Panel> {
    // The change of variable compresses distant features of an infinite interval, so it gets more
    // panels.
    let count = first_panels.pow(if half.end.is_finite() { 1 } else { 3 });
    let at = |k: usize| k as f64 / count as f64;
    (0..count).map(|k| Panel::new(half, (at(k), at(k + 1)))).collect()
}

/// A mesh that is graded geometrically towards a finite endpoint, down to 1e-36 of the segment.
fn graded_panels(half: HalfSegment, first_panels: usize) -> Vec<Panel> {
    const MAX_LEVELS: usize = 30;
    let mut panels = uniform_panels(half, first_panels);
    for _ in 0..MAX_LEVELS {
        if !half.end.is_finite() || !panels[0].can_split() {
            break;
        }
        let to = panels[0].range.1;
        panels[0].range.1 = to / 4.0;
        panels.push(Panel::new(half, (to / 4.0, to)));
    }
    panels
}

/// A mesh whose panels double in length towards an infinite endpoint, out to 1e30.
fn outward_panels(half: HalfSegment, first_panels: usize) -> Vec<Panel> {
    const LEVELS: i32 = 100;
    if half.end.is_finite() {
        return uniform_panels(half, first_panels);
    }
    let at = |k: i32| if k > LEVELS { 0.0 } else { std::f64::consts::FRAC_1_SQRT_2.powi(k) };
    (0..=LEVELS).map(|k| Panel::new(half, (at(k + 1), at(k)))).collect()
}

/// Integrates along the straight segments between the points of `path`.
pub fn integrate(f: Integrand, path: &[Complex64], accuracy: Accuracy) -> Result<Integral> {
    // A wide interval around zero usually stands for the whole line, with one peak near zero, so it
    // is split there.
    let is_wide = |from: f64, to: f64| from * to < -1e3 && (from * to).is_finite();
    let panels = halves_of(path, is_wide)
        .into_iter()
        .flat_map(|half| uniform_panels(half, accuracy.first_panels));
    let mut integral = refine(f, path, panels.collect(), accuracy)?;
    // On the whole line, nodes near zero are at least `eps` apart. That is too coarse for a very
    // narrow peak, unless zero is made an endpoint.
    let is_whole_line = matches!(path, [from, to] if from.re * to.re == f64::NEG_INFINITY);
    if is_whole_line && integral.size != 0.0 && integral.size < 1e-10 && accuracy.resamples {
        let halves = halves_of(path, |_, _| true).into_iter();
        let panels = halves.flat_map(|half| graded_panels(half, accuracy.first_panels));
        let finer = refine(f, path, panels.collect(), accuracy)?;
        if finer.converged && finer.error < integral.error {
            integral = Integral { evaluations: integral.evaluations + finer.evaluations, ..finer };
        }
    }
    // If every sample was zero, the integrand may be confined to a boundary layer at an endpoint or
    // at zero, as a fast decay is, or lie far out on an infinite interval.
    for layout in [graded_panels, outward_panels] {
        if integral.size != 0.0 || !accuracy.resamples {
            break;
        }
        let halves = halves_of(path, |from, to| from * to < 0.0).into_iter();
        let panels = halves.flat_map(|half| layout(half, accuracy.first_panels));
        let found = refine(f, path, panels.collect(), accuracy)?;
        let evaluations = integral.evaluations + found.evaluations;
        if found.size.is_normal() {
            integral = Integral { was_resampled: true, ..found };
        }
        integral.evaluations = evaluations;
    }
    Ok(integral)
}

/// Bisects panels until the sum of their error estimates meets the tolerance.
fn refine(
    f: Integrand,
    path: &[Complex64],
    mut fresh: Vec<Panel>,
    accuracy: Accuracy,
) -> Result<Integral> {
    let mut panels: Vec<Panel> = Vec::new();
    if fresh.is_empty() {
        let value = vec![Complex64::ZERO; f(&path[..1])?.len()];
        return Ok(Integral {
            value,
            error: 0.0,
            size: 0.0,
            was_resampled: false,
            evaluations: 1,
            converged: true,
        });
    }
    let mut evaluations = 0;
    loop {
        limits::check_interrupt()?;
        let points: Vec<Complex64> =
            fresh.iter().flat_map(Panel::nodes).map(|node| node.0).collect();
        let samples = f(&points)?;
        evaluations += points.len();
        let width = panels.first().map_or(samples.len() / points.len(), |panel| panel.value.len());
        if samples.len() != width * points.len() {
            bail!("the integrand must return the same number of values at every point");
        }
        for (k, mut panel) in fresh.drain(..).enumerate() {
            panel.apply_rule(&samples[k * NODES * width..][..NODES * width]);
            panels.push(panel);
        }
        let value: Vec<Complex64> =
            (0..width).map(|i| panels.iter().map(|panel| panel.value[i]).sum()).collect();
        let error: f64 = panels.iter().map(|panel| panel.error).sum();
        let size: f64 = panels.iter().map(|panel| largest(&panel.value) + panel.error).sum();
        // The absolute tolerance shrinks for a tiny integrand. It is restored after many panels,
        // because an integrand that is only rounding noise would never converge.
        let may_tighten = panels.len() < accuracy.max_panels / 4;
        let unit =
            if may_tighten { (1e3 * size.max(accuracy.peer_magnitude)).min(1.0) } else { 1.0 };
        let allowed = accuracy.allowed(unit, largest(&value));
        // A large component of an array must not loosen the tolerance of a small one.
        let unmet: Vec<(usize, f64)> = (0..if width > 1 && may_tighten { width } else { 0 })
            .filter_map(|i| {
                let error: f64 = panels.iter().map(|panel| panel.component_errors[i].norm()).sum();
                let size: f64 = panels.iter().map(|panel| panel.value[i].norm()).sum();
                let allowed = accuracy
                    .allowed((1e3 * (size + error)).min(1.0), value[i].norm())
                    .max(50.0 * f64::EPSILON * size);
                (error > allowed).then_some((i, allowed))
            })
            .collect();
        let is_finite = value.iter().all(|value| value.is_finite());
        if (error > allowed || !unmet.is_empty()) && is_finite && panels.len() < accuracy.max_panels
        {
            let count = panels.len() as f64;
            let needs_bisection = |panel: &Panel| {
                panel.error > allowed / count
                    || unmet
                        .iter()
                        .any(|&(i, allowed)| panel.component_errors[i].norm() > allowed / count)
            };
            for panel in panels.extract_if(.., |panel| needs_bisection(panel) && panel.can_split())
            {
                let (from, to) = panel.range;
                let middle = panel.range.0.midpoint(panel.range.1);
                fresh.extend([
                    Panel::new(panel.half, (from, middle)),
                    Panel::new(panel.half, (middle, to)),
                ]);
            }
        }
        if fresh.is_empty() {
            return Ok(Integral {
                value,
                error,
                size,
                was_resampled: false,
                evaluations,
                converged: error <= allowed && is_finite,
            });
        }
    }
}
