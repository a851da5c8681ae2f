//! Adaptive Gauss-Kronrod quadrature over finite and infinite intervals, and along complex paths.

use num_complex::Complex64;

use crate::error::{Result, bail};
use crate::limits;

/// From the outside in: a node, its weight in the 15-point rule, and its weight in the 7-point
/// rule.
const RULE: [(f64, f64, f64); 8] = [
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

/// Takes many points at once, and returns the same number of values for each, one point after
/// another.
pub type Integrand<'a> = &'a dyn Fn(&[Complex64]) -> Result<Vec<Complex64>>;

#[derive(Clone, Copy)]
pub struct Accuracy {
    pub absolute: f64,
    pub relative: f64,
    /// How many panels each half of a leg starts with. More of them notice narrower features.
    pub first_panels: usize,
    pub max_panels: usize,
    /// The size of the integrals that this one is summed with, if there are any.
    pub peers: f64,
    /// Whether to search further for an integrand that is zero at all the first points.
    pub searches: bool,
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
    /// The integral of the magnitude, roughly.
    pub size: f64,
    /// Whether it took a search to find where the integrand is not zero.
    pub was_hidden: bool,
    pub evaluations: usize,
    pub converged: bool,
}

/// Half of a leg, as `u` in `[0, 1]` counted from its end, where floating point is dense.
///
/// The change of variable is flat at the end, which tames a singularity there.
#[derive(Clone, Copy)]
struct Half {
    end: Complex64,
    middle: Complex64,
    sign: f64,
}

impl Half {
    /// The point at `u`, and the derivative by `u`.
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
    half: Half,
    range: (f64, f64),
    value: Vec<Complex64>,
    error: f64,
    /// The error of each component. `error` is the largest.
    gaps: Vec<Complex64>,
}

impl Panel {
    fn new(half: Half, range: (f64, f64)) -> Self {
        Self { half, range, value: Vec::new(), error: 0.0, gaps: Vec::new() }
    }

    /// Each node's point, with its weights in the two rules.
    fn nodes(&self) -> impl Iterator<Item = (Complex64, Complex64, Complex64)> {
        let centre = self.range.0.midpoint(self.range.1);
        let radius = (self.range.1 - self.range.0) / 2.0;
        (0..NODES).map(move |k| {
            let (node, fine, coarse) = RULE[k.min(NODES - 1 - k)];
            let (x, slope) =
                self.half.map(centre + radius * if k < NODES / 2 { -node } else { node });
            let scale = slope * radius * self.half.sign;
            (x, scale * fine, scale * coarse)
        })
    }

    fn absorb(&mut self, samples: &[Complex64]) {
        let width = samples.len() / NODES;
        let mut value = vec![Complex64::ZERO; width];
        let mut gap = vec![Complex64::ZERO; width];
        // A pole or a 0/0 that a node happens to hit has no area, and splitting moves the nodes off
        // it.
        let bad_nodes =
            samples.chunks(width.max(1)).filter(|row| row.iter().any(|y| !y.is_finite())).count();
        for ((_, fine, coarse), row) in self.nodes().zip(samples.chunks(width.max(1))) {
            for (i, &y) in
                row.iter().enumerate().filter(|(_, y)| y.is_finite() || bad_nodes > NODES / 2)
            {
                let times =
                    |weight: Complex64| if weight.im == 0.0 { y * weight.re } else { y * weight };
                value[i] += times(fine);
                gap[i] += times(fine - coarse);
            }
        }
        (self.value, self.error, self.gaps) = (value, largest(&gap), gap);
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

fn halves(from: Complex64, to: Complex64) -> [Half; 2] {
    let inside = |end: Complex64, other: Complex64| end + other.re.signum() * end.re.abs().max(1.0);
    let middle = match (from.is_finite(), to.is_finite()) {
        (true, true) => from / 2.0 + to / 2.0,
        (true, false) => inside(from, to),
        (false, true) => inside(to, from),
        (false, false) => Complex64::ZERO,
    };
    [Half { end: from, middle, sign: 1.0 }, Half { end: to, middle, sign: -1.0 }]
}

/// The halves of the legs of `path`. A real leg is cut at zero where `is_cut` says so of its ends.
fn halves_of(path: &[Complex64], is_cut: impl Fn(f64, f64) -> bool) -> Vec<Half> {
    let mut all = Vec::new();
    for leg in path.windows(2).filter(|leg| leg[0] != leg[1]) {
        if leg.iter().all(|end| end.im == 0.0) && is_cut(leg[0].re, leg[1].re) {
            all.extend(halves(leg[0], Complex64::ZERO));
            all.extend(halves(Complex64::ZERO, leg[1]));
        } else {
            all.extend(halves(leg[0], leg[1]));
        }
    }
    all
}

fn even_panels(half: Half, first_panels: usize) -> Vec<Panel> {
    // An endless half squeezes far features together, so it is searched more finely.
    let count = first_panels.pow(if half.end.is_finite() { 1 } else { 3 });
    let at = |k: usize| k as f64 / count as f64;
    (0..count).map(|k| Panel::new(half, (at(k), at(k + 1)))).collect()
}

/// Panels that shrink geometrically towards a finite end, down to 1e-36 of the leg.
fn graded_panels(half: Half, first_panels: usize) -> Vec<Panel> {
    const MAX_LEVELS: usize = 30;
    let mut panels = even_panels(half, first_panels);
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

/// Panels that each reach twice as far as the last towards an infinite end, out to 1e30.
fn outward_panels(half: Half, first_panels: usize) -> Vec<Panel> {
    const LEVELS: i32 = 100;
    if half.end.is_finite() {
        return even_panels(half, first_panels);
    }
    let at = |k: i32| if k > LEVELS { 0.0 } else { std::f64::consts::FRAC_1_SQRT_2.powi(k) };
    (0..=LEVELS).map(|k| Panel::new(half, (at(k + 1), at(k)))).collect()
}

/// The integral along straight legs through the points of `path`.
pub fn integrate(f: Integrand, path: &[Complex64], accuracy: Accuracy) -> Result<Integral> {
    // A wide range about zero usually stands for the whole line, and has its one peak near zero.
    let is_wide = |from: f64, to: f64| from * to < -1e3 && (from * to).is_finite();
    let panels = halves_of(path, is_wide)
        .into_iter()
        .flat_map(|half| even_panels(half, accuracy.first_panels));
    let mut integral = refine(f, path, panels.collect(), accuracy)?;
    // Over the whole line, points near zero are no closer than `eps`. That is too coarse for a
    // peak in tiny units, unless zero is made an end.
    let is_whole_line = matches!(path, [from, to] if from.re * to.re == f64::NEG_INFINITY);
    if is_whole_line && integral.size != 0.0 && integral.size < 1e-10 && accuracy.searches {
        let halves = halves_of(path, |_, _| true).into_iter();
        let panels = halves.flat_map(|half| graded_panels(half, accuracy.first_panels));
        let finer = refine(f, path, panels.collect(), accuracy)?;
        if finer.converged && finer.error < integral.error {
            integral = Integral { evaluations: integral.evaluations + finer.evaluations, ..finer };
        }
    }
    // If nothing was seen, it may all lie in a thin layer at an end or at zero, as a fast decay
    // does, or else far out on an endless leg.
    for layout in [graded_panels, outward_panels] {
        if integral.size != 0.0 || !accuracy.searches {
            break;
        }
        let halves = halves_of(path, |from, to| from * to < 0.0).into_iter();
        let panels = halves.flat_map(|half| layout(half, accuracy.first_panels));
        let found = refine(f, path, panels.collect(), accuracy)?;
        let evaluations = integral.evaluations + found.evaluations;
        if found.size.is_normal() {
            integral = Integral { was_hidden: true, ..found };
        }
        integral.evaluations = evaluations;
    }
    Ok(integral)
}

/// Splits panels until their errors add up to less than the tolerance.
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
            was_hidden: false,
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
            panel.absorb(&samples[k * NODES * width..][..NODES * width]);
            panels.push(panel);
        }
        let value: Vec<Complex64> =
            (0..width).map(|i| panels.iter().map(|panel| panel.value[i]).sum()).collect();
        let error: f64 = panels.iter().map(|panel| panel.error).sum();
        let size: f64 = panels.iter().map(|panel| largest(&panel.value) + panel.error).sum();
        // The absolute tolerance shrinks with an integrand in tiny units. It stops doing so after
        // many panels, because one that is only rounding noise would never converge.
        let is_patient = panels.len() < accuracy.max_panels / 4;
        let unit = if is_patient { (1e3 * size.max(accuracy.peers)).min(1.0) } else { 1.0 };
        let allowed = accuracy.allowed(unit, largest(&value));
        // A large component of an array must not loosen the tolerance of a small one.
        let unmet: Vec<(usize, f64)> = (0..if width > 1 && is_patient { width } else { 0 })
            .filter_map(|i| {
                let error: f64 = panels.iter().map(|panel| panel.gaps[i].norm()).sum();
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
            let is_rough = |panel: &Panel| {
                panel.error > allowed / count
                    || unmet.iter().any(|&(i, allowed)| panel.gaps[i].norm() > allowed / count)
            };
            for panel in panels.extract_if(.., |panel| is_rough(panel) && panel.can_split()) {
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
                was_hidden: false,
                evaluations,
                converged: error <= allowed && is_finite,
            });
        }
    }
}
