//! The named colormaps.

use super::color::{COLOR_ORDER, Rgb, WHITE};

pub const DEFAULT_LENGTH: usize = 256;

/// Gives entry `k` of a map that has `n` entries.
pub type Colormap = fn(k: usize, n: usize) -> Rgb;

pub fn named(name: &str) -> Option<Colormap> {
    Some(match name {
        "viridis" => |k, n| sample(colorous::VIRIDIS, k, n),
        "turbo" => |k, n| sample(colorous::TURBO, k, n),
        "plasma" => |k, n| sample(colorous::PLASMA, k, n),
        "inferno" => |k, n| sample(colorous::INFERNO, k, n),
        "magma" => |k, n| sample(colorous::MAGMA, k, n),
        "cubehelix" => |k, n| sample(colorous::CUBEHELIX, k, n),
        "parula" => |k, n| through(&BLUE_TO_YELLOW, fraction(k, n)),
        "gray" => |k, n| [fraction(k, n); 3],
        "white" => |_, _| WHITE,
        "cool" => |k, n| through(&[[0.0, 1.0, 1.0], [1.0, 0.0, 1.0]], fraction(k, n)),
        "spring" => |k, n| through(&[[1.0, 0.0, 1.0], [1.0, 1.0, 0.0]], fraction(k, n)),
        "summer" => |k, n| through(&[[0.0, 0.5, 0.4], [1.0, 1.0, 0.4]], fraction(k, n)),
        "autumn" => |k, n| through(&[[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]], fraction(k, n)),
        "winter" => |k, n| through(&[[0.0, 0.0, 1.0], [0.0, 1.0, 0.5]], fraction(k, n)),
        "copper" => |k, n| [1.25, 0.7812, 0.4975].map(|gain| (gain * fraction(k, n)).min(1.0)),
        "hsv" => |k, n| hsv_to_rgb([k as f64 / n as f64, 1.0, 1.0]),
        "hot" => hot,
        "bone" => |k, n| [2, 1, 0].map(|part| (7.0 * fraction(k, n) + hot(k, n)[part]) / 8.0),
        "pink" => |k, n| hot(k, n).map(|heat| ((2.0 * fraction(k, n) + heat) / 3.0).sqrt()),
        "jet" => jet,
        "ocean" => ocean,
        "rainbow" => |k, n| through(&SPECTRUM, fraction(k, n)),
        "prism" => |k, _| SPECTRUM[k % SPECTRUM.len()],
        "flag" => |k, _| [[1.0, 0.0, 0.0], WHITE, [0.0, 0.0, 1.0], [0.0; 3]][k % 4],
        "lines" => |k, _| COLOR_ORDER[k % COLOR_ORDER.len()],
        _ => return None,
    })
}

/// The map that a figure starts with.
pub fn default_colors() -> Vec<Rgb> {
    (0..DEFAULT_LENGTH).map(|k| sample(colorous::VIRIDIS, k, DEFAULT_LENGTH)).collect()
}

pub fn hsv_to_rgb([hue, saturation, value]: [f64; 3]) -> Rgb {
    [5.0, 3.0, 1.0].map(|offset| {
        let sector = (offset + hue * 6.0).rem_euclid(6.0);
        value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
    })
}

const SPECTRUM: [Rgb; 6] = [
    [1.0, 0.0, 0.0],
    [1.0, 0.5, 0.0],
    [1.0, 1.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [2.0 / 3.0, 0.0, 1.0],
];

/// Stands in for MATLAB's `parula`, whose own table is not free to use.
const BLUE_TO_YELLOW: [Rgb; 7] = [
    [0.22, 0.16, 0.6],
    [0.2, 0.38, 0.92],
    [0.1, 0.6, 0.88],
    [0.15, 0.75, 0.68],
    [0.58, 0.78, 0.32],
    [0.97, 0.75, 0.22],
    [0.97, 0.97, 0.1],
];

fn fraction(k: usize, n: usize) -> f64 {
    k as f64 / (n.max(2) - 1) as f64
}

fn sample(gradient: colorous::Gradient, k: usize, n: usize) -> Rgb {
    gradient.eval_continuous(fraction(k, n)).as_array().map(|part| f64::from(part) / 255.0)
}

/// Interpolates between evenly spaced colours.
fn through(stops: &[Rgb], fraction: f64) -> Rgb {
    let place = fraction * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    [0, 1, 2].map(|part| {
        stops[below][part] + (stops[below + 1][part] - stops[below][part]) * (place - below as f64)
    })
}

/// Rises from 0 after `start` entries to 1 over the next `length`.
fn ramp(k: usize, start: usize, length: usize) -> f64 {
    if k + 1 >= start + length { 1.0 } else { (k + 1).saturating_sub(start) as f64 / length as f64 }
}

fn hot(k: usize, n: usize) -> Rgb {
    let third = 3 * n / 8;
    [ramp(k, 0, third), ramp(k, third, third), ramp(k, 2 * third, n - 2 * third)]
}

fn ocean(k: usize, n: usize) -> Rgb {
    let third = n / 3;
    [ramp(k, n - third, third), ramp(k, n - 2 * third, 2 * third), fraction(k, n)]
}

/// Three trapezoids, a quarter of the map apart.
fn jet(k: usize, n: usize) -> Rgb {
    if n == 1 {
        return [0.0, 1.0, 1.0];
    }
    let quarter = n.div_ceil(4) as f64;
    let green_start = (quarter / 2.0).ceil() - f64::from(n % 4 == 1);
    [1.0, 0.0, -1.0].map(|shift| {
        let place = (k + 1) as f64 - green_start - shift * quarter;
        (place.min(3.0 * quarter - place) / quarter).clamp(0.0, 1.0)
    })
}
