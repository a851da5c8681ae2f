//! Box plots.

use super::call::{Call, add_path, graphics, word};
use super::convert::{to_grid, to_lines};
use super::line_spec::LineSpec;
use crate::plot::color::{self, BLACK, COLOR_ORDER, Rgb};
use crate::plot::model::{AXES, Extent, Graphics, Handle, Prop, Property, short_number};
use crate::runtime::prelude::*;

const RED: Rgb = [0.85, 0.1, 0.1];
/// The lines of one box, by their tags.
const PARTS: [&str; 7] = [
    "Upper Whisker",
    "Lower Whisker",
    "Upper Adjacent Value",
    "Lower Adjacent Value",
    "Box",
    "Median",
    "Outliers",
];

builtins!(
    /// `boxplot (x)`, `boxplot (x, groups)`, `boxplot ({x1, x2, ...})`,
    /// `h = boxplot (..., name, value, ...)`
    ///
    /// Draws a box from the lower to the upper quartile of each column or group, with a line at the
    /// median. Whiskers reach the furthest values within 1.5 box heights, and the rest are marked.
    /// The options are `Labels`, `Notch`, `Whisker`, `Symbol`, `Orientation`, `Positions`, `Widths`
    /// and `Colors`. `h` has a column of seven lines for each box: two whiskers, their two ends,
    /// the box, the median and the outliers.
    ///
    /// >> h = boxplot ([1 2 3 4 30]); disp (get (h(6), "YData")); disp (get (h(7), "YData"))
    ///    3   3
    /// 30
    fn boxplot(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::with_axes(cx, args);
        let Some((data, mut rest)) = call.data.split_first() else { return Err(invalid_call()) };
        let second = rest.split_off(..rest.len() % 2).and_then(<[Value]>::first);
        let mut style = Style::default();
        let (mut labels, samples) = match second {
            // Older scripts pass a notch flag as the second argument.
            Some(notch) if notch.is_scalar() && notch.is_arithmetic() && data.numel() > 1 => {
                style.is_notched = notch.to_f64()? != 0.0;
                grouped(data, None)?
            }
            groups => grouped(data, groups)?,
        };
        let count = samples.len();
        for pair in rest.chunks(2) {
            match word(&pair[0]).ok_or_else(invalid_call)?.as_str() {
                "labels" | "label" => labels = to_lines(&pair[1])?,
                name => style.read(name, &pair[1])?,
            }
        }
        let positions =
            style.positions.take().unwrap_or_else(|| (1..=count).map(|k| k as f64).collect());
        if labels.len() != count || positions.len() != count {
            bail!(
                "boxplot: Labels and Positions must have an element for each of the {count} boxes"
            );
        }
        let summaries = samples
            .into_iter()
            .map(|sample| Summary::of(cx, sample, style.whisker))
            .collect::<Result<Vec<_>>>()?;
        let mut ticks: Vec<(f64, String)> = positions.iter().copied().zip(labels).collect();
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gaps = ticks.windows(2).map(|pair| pair[1].0 - pair[0].0).filter(|gap| *gap > 0.0);
        let spacing = gaps.reduce(f64::min).unwrap_or(1.0);

        let graphics = graphics(cx);
        let canvas = call.canvas(graphics);
        let mut lines = Vec::new();
        for (k, summary) in summaries.iter().enumerate() {
            let width = style
                .widths
                .get(k % style.widths.len().max(1))
                .copied()
                .unwrap_or(spacing * (0.15 * count as f64).min(0.5));
            lines.extend(style.add_box(
                graphics,
                canvas.axes,
                k,
                summary.paths(positions[k], width / 2.0, style.is_notched),
            ));
        }
        let [along, up] =
            if style.is_horizontal { [&AXES[1], &AXES[0]] } else { [&AXES[0], &AXES[1]] };
        let [low, high] = Extent::of(&positions).range().unwrap_or([1.0; 2]);
        let (places, labels): (Vec<f64>, Vec<String>) = ticks.into_iter().unzip();
        let object = graphics
            .edit(canvas.axes)
            .put(along.ticks, places)
            .put(along.labels, Prop::Lines(labels));
        object
            .put(up.limit_method, "padded")
            .put(Property::TickLabelInterpreter, "none")
            .unset(along.limits);
        canvas.set_unless_held(
            graphics,
            [(along.limits, [low - spacing / 2.0, high + spacing / 2.0].into())],
        );
        let handles = Array::new(
            Shape::matrix(PARTS.len(), count),
            lines.into_iter().map(Handle::number).collect(),
        );
        Ok((cx.nargout > 0).then(|| handles.into()))
    }
);

/// The label and the values of each box. Numeric groups are sorted, and text groups keep their
/// order of first appearance.
fn grouped(data: &Value, groups: Option<&Value>) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
    let samples: Vec<Vec<f64>> = match data.as_cell() {
        Some(cell) => {
            cell.iter().map(|sample| Ok(to_grid(sample)?.values.to_vec())).collect::<Result<_>>()?
        }
        None if data.is_empty() => Vec::new(),
        None if data.is_char() => bail!("boxplot: X must be numeric"),
        None => to_grid(data)
            .map(|grid| grid.values.chunks(grid.upright().rows).map(<[f64]>::to_vec).collect())?,
    };
    let Some(groups) = groups.filter(|groups| !groups.is_empty()) else {
        return Ok(((1..=samples.len()).map(|k| k.to_string()).collect(), samples));
    };
    let (names, places): (Vec<String>, Vec<Option<usize>>) =
        if groups.is_char() || groups.as_cell().is_some() {
            let given = to_lines(groups)?;
            let mut names = Vec::new();
            let mut place = |name: String| {
                names.iter().position(|known| *known == name).unwrap_or_else(|| {
                    names.push(name);
                    names.len() - 1
                })
            };
            let places = given.into_iter().map(|name| Some(place(name))).collect();
            (names, places)
        } else {
            let given = groups.to_real()?;
            let mut keys: Vec<f64> = given.iter().copied().filter(|key| !key.is_nan()).collect();
            keys.sort_by(f64::total_cmp);
            keys.dedup();
            let places = given
                .iter()
                .map(|key| (!key.is_nan()).then(|| keys.partition_point(|other| other < key)))
                .collect();
            (keys.into_iter().map(short_number).collect(), places)
        };
    let mut gathered = vec![Vec::new(); names.len()];
    if places.len() == samples.len() {
        places
            .iter()
            .zip(samples)
            .for_each(|(place, sample)| _ = place.map(|k| gathered[k].extend(sample)));
    } else if places.len() == samples.iter().map(Vec::len).sum::<usize>() {
        places
            .iter()
            .zip(samples.concat())
            .for_each(|(place, value)| _ = place.map(|k| gathered[k].push(value)));
    } else {
        bail!("boxplot: GROUPS must have an element for each value or each column of X");
    }
    Ok((names, gathered))
}

struct Summary {
    quartiles: [f64; 3],
    /// Where the lower and upper whiskers end.
    reach: [f64; 2],
    /// Half the height of the notch. Medians whose notches do not overlap differ at about the 5%
    /// level.
    notch: f64,
    outliers: Vec<f64>,
}

impl Summary {
    fn of(cx: &mut Context, mut sample: Vec<f64>, whisker: f64) -> Result<Self> {
        sample.retain(|value| !value.is_nan());
        let mut quartiles = [f64::NAN; 3];
        if !sample.is_empty() {
            let args =
                [Array::column(sample.clone()).into(), Array::row(vec![0.25, 0.5, 0.75]).into()];
            let found = cx.call_named("quantile", &args)?.to_real()?;
            quartiles.iter_mut().zip(found.iter()).for_each(|(quartile, found)| *quartile = *found);
        }
        let [low, _, high] = quartiles;
        let root = (sample.len() as f64).sqrt();
        let fence = whisker * (high - low);
        let (outliers, mut within): (Vec<f64>, Vec<f64>) =
            sample.into_iter().partition(|&value| value < low - fence || value > high + fence);
        within.extend([low, high]);
        let reach = Extent::of(&within).range().unwrap_or([f64::NAN; 2]);
        Ok(Self { quartiles, reach, notch: 1.57 * (high - low) / root, outliers })
    }

    /// The points of each of `PARTS`, for an upright box.
    fn paths(&self, x: f64, half: f64, is_notched: bool) -> [Vec<[f64; 2]>; 7] {
        let [low, median, high] = self.quartiles;
        let [bottom, top] = self.reach;
        let level = |y: f64, half: f64| vec![[x - half, y], [x + half, y]];
        let waist = if is_notched { half / 2.0 } else { half };
        let mut side = vec![[half, low], [half, high]];
        if is_notched {
            side.splice(
                1..1,
                [[half, median - self.notch], [waist, median], [half, median + self.notch]],
            );
        }
        let left = side.iter().map(|&[out, y]| [x - out, y]);
        let right = side.iter().map(|&[out, y]| [x + out, y]);
        [
            vec![[x, high], [x, top]],
            vec![[x, bottom], [x, low]],
            level(top, half / 2.0),
            level(bottom, half / 2.0),
            left.chain(right.rev()).chain([[x - half, low]]).collect(),
            level(median, waist),
            self.outliers.iter().map(|&y| [x, y]).collect(),
        ]
    }
}

struct Style {
    is_notched: bool,
    is_horizontal: bool,
    whisker: f64,
    symbol: LineSpec,
    positions: Option<Vec<f64>>,
    widths: Vec<f64>,
    colors: Vec<Rgb>,
}

impl Default for Style {
    fn default() -> Self {
        let symbol = LineSpec { marker: Some("+"), ..LineSpec::default() };
        Self {
            is_notched: false,
            is_horizontal: false,
            whisker: 1.5,
            symbol,
            positions: None,
            widths: Vec::new(),
            colors: Vec::new(),
        }
    }
}

impl Style {
    fn read(&mut self, name: &str, value: &Value) -> Result<()> {
        let invalid = || err!("boxplot: invalid value for the option \"{name}\"");
        match (name, word(value).as_deref()) {
            ("notch", Some(state @ ("on" | "off"))) => self.is_notched = state == "on",
            ("notch", None) => self.is_notched = value.to_f64()? != 0.0,
            ("orientation", Some(way @ ("horizontal" | "vertical"))) => {
                self.is_horizontal = way == "horizontal"
            }
            ("whisker", None) => {
                self.whisker = value.as_f64().filter(|length| *length >= 0.0).ok_or_else(invalid)?
            }
            ("symbol", Some(format)) => {
                self.symbol = LineSpec::parse(format).ok_or_else(invalid)?
            }
            ("positions", None) => self.positions = Some(value.to_real()?.to_vec()),
            ("widths" | "width", None) => self.widths = value.to_real()?.to_vec(),
            ("colors" | "color", Some(names)) => {
                let each =
                    || names.chars().map(|letter| color::parse(&letter.to_string())).collect();
                self.colors =
                    color::parse(names).map(|one| vec![one]).or_else(each).ok_or_else(invalid)?;
            }
            ("colors" | "color", None) if value.cols() == 3 => {
                self.colors = to_grid(value)?.to_colors()
            }
            (
                "notch" | "orientation" | "whisker" | "symbol" | "positions" | "widths" | "colors",
                _,
            ) => {
                return Err(invalid());
            }
            _ => bail!("boxplot: the option \"{name}\" is not supported"),
        }
        Ok(())
    }

    fn add_box(
        &self,
        graphics: &mut Graphics,
        axes: Handle,
        index: usize,
        paths: [Vec<[f64; 2]>; 7],
    ) -> Vec<Handle> {
        let chosen = self.colors.get(index % self.colors.len().max(1)).copied();
        let add = |(tag, mut path): (&str, Vec<[f64; 2]>)| {
            path.iter_mut().filter(|_| self.is_horizontal).for_each(|point| point.reverse());
            let color = match tag {
                "Box" => chosen.unwrap_or(COLOR_ORDER[0]),
                "Median" => chosen.unwrap_or(RED),
                "Outliers" => self.symbol.color.unwrap_or(RED),
                _ => BLACK,
            };
            let line = add_path(graphics, axes, &path, color);
            let object = graphics.edit(line).put(Property::Tag, tag);
            if tag == "Outliers" {
                object
                    .put(Property::LineStyle, "none")
                    .put(Property::Marker, self.symbol.marker.unwrap_or("none"));
            } else if tag.ends_with("Whisker") {
                object.put(Property::LineStyle, "--");
            }
            line
        };
        PARTS.into_iter().zip(paths).map(add).collect()
    }
}
