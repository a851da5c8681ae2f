//! Plots that mark single points: scatters, stems, stairs, error bars and arrows.

use super::call::{Call, apply_properties, columns, graphics, xy_columns};
use super::convert::{from_grid, one_to, to_grid};
use crate::plot::model::{Grid, Handle, Kind, Property};
use crate::runtime::prelude::*;

builtins!(
    /// `scatter (x, y)`, `scatter (x, y, area, color)`, `scatter (..., "filled", marker)`,
    /// `scatter3 (x, y, z, ...)`, `h = scatter (..., name, value, ...)`
    ///
    /// Draws a marker at each point. `area` is in square points. `color` is one colour, a row of
    /// RGB for each point, or a number for each point to look up in the colormap.
    ///
    /// >> scatter (1:4, [2 4 1 3], 60, 1:4, "filled"); disp (caxis)
    ///    1   4
    #[names("scatter", "scatter3")]
    fn scatter(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::new(cx, args, &["filled", "fill"]);
        let caller = cx.name;
        let grids = call.grids()?;
        let dims = if caller == "scatter" { 2 } else { 3 };
        let Some((coordinates, looks)) =
            grids.split_at_checked(dims).filter(|parts| parts.1.len() <= 2)
        else {
            return Err(invalid_call());
        };
        let count = coordinates[0].len();
        let all = match coordinates.iter().all(|grid| grid.len() == count) {
            true => vec![coordinates.iter().map(|grid| grid.values.to_vec()).collect()],
            false => columns(coordinates).ok_or_else(|| {
                err!("{caller}: the coordinates must have the same number of elements")
            })?,
        };
        let count = all.first().map_or(0, |series: &Vec<Vec<f64>>| series[0].len());
        let [sizes, colors] = [0, 1].map(|k| looks.get(k).filter(|grid| !grid.is_empty()));
        if sizes.is_some_and(|sizes| sizes.len() != 1 && sizes.len() != count) {
            bail!("{caller}: size of S must match number of points");
        }
        let is_rgb = |colors: &Grid| {
            colors.cols == 3
                && (colors.rows == count
                    || colors.rows == 1
                        && colors.values.iter().all(|part| (0.0..=1.0).contains(part)))
        };
        let colors = match colors {
            Some(colors) if is_rgb(colors) => Some(colors.clone()),
            Some(colors) if colors.len() == count || colors.len() == 1 => {
                Some(colors.reshaped(colors.len(), 1))
            }
            Some(_) => bail!("{caller}: number of colors in C must match number of points"),
            None => call.spec.color.map(|rgb| Grid::row(rgb.to_vec())),
        };
        let graphics = graphics(cx);
        let canvas = call.canvas(graphics);
        let add = |series: Vec<Vec<f64>>| {
            let colors = colors
                .clone()
                .unwrap_or_else(|| Grid::row(graphics.next_color(canvas.axes).to_vec()));
            let plot = graphics.add(Kind::Scatter, canvas.axes);
            let object = graphics.edit(plot).put(Property::CData, colors);
            [Property::XData, Property::YData, Property::ZData]
                .into_iter()
                .zip(series)
                .for_each(|(name, values)| _ = object.put(name, values));
            sizes.map(|sizes| object.put(Property::SizeData, sizes.values.to_vec()));
            call.has("fill").then(|| {
                object.put(Property::MarkerFaceColor, "flat").put(Property::MarkerEdgeColor, "none")
            });
            call.spec.apply(object, false);
            plot
        };
        let plots: Vec<Handle> = all.into_iter().map(add).collect();
        if dims == 3 {
            canvas.view_3d_unless_held(graphics, true);
        }
        apply_properties(cx, &plots, &call.properties)
    }

    /// `stem (y)`, `stem (x, y)`, `stem (..., "filled", format)`, `stem3 (x, y, z, ...)`,
    /// `h = stem (..., name, value)`
    ///
    /// Draws a line from the baseline to a marker at each point.
    ///
    /// >> stem (0:4, 0.5 .^ (0:4), "filled"); disp (axis)
    ///    0   4   0   1
    #[names("stem", "stem3")]
    fn stem(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::new(cx, args, &["filled", "fill"]);
        let is_spatial = cx.name == "stem3";
        let all = match call.grids()?.as_slice() {
            [z] if is_spatial => {
                vec![on_grid(&[one_to(z.cols), one_to(z.rows), z.clone()], 2)?]
            }
            grids @ [_, _, _] if is_spatial => vec![on_grid(grids, 2)?],
            _ if is_spatial => return Err(invalid_call()),
            grids => xy_columns("stem", grids)?,
        };
        let graphics = graphics(cx);
        let canvas = call.canvas(graphics);
        let stems: Vec<Handle> = all
            .into_iter()
            .map(|series| call.add_series(graphics, canvas.axes, Kind::Stem, series))
            .collect();
        stems
            .iter()
            .filter(|_| call.has("fill"))
            .for_each(|&stem| _ = graphics.edit(stem).put(Property::MarkerFaceColor, "auto"));
        if is_spatial {
            canvas.view_3d_unless_held(graphics, true);
        }
        apply_properties(cx, &stems, &call.properties)
    }

    /// `stairs (y)`, `stairs (x, y, format)`, `h = stairs (..., name, value, ...)`,
    /// `[xs, ys] = stairs (...)`
    ///
    /// Draws a line that keeps each height until the next point. With two results it gives that
    /// line instead.
    ///
    /// >> [x, y] = stairs ([5 7]); disp ([x, y]')
    ///    1   2   2
    ///    5   5   7
    fn stairs(cx: &mut Context, args: &[Value]) -> Result<Vec<Value>> {
        let call = Call::new(cx, args, &[]);
        let all = xy_columns("stairs", &call.grids()?)?;
        if cx.nargout == 2 {
            let rows = all.first().map_or(0, |series| 2 * series[0].len() - 1);
            let doubled = |dim: usize| {
                Array::from_fn(rows, all.len(), |row, col| all[col][dim][(row + 1 - dim) / 2])
                    .map(Value::from)
            };
            return Ok(vec![doubled(0)?, doubled(1)?]);
        }
        let axes = call.canvas(graphics(cx)).axes;
        let plots: Vec<Handle> = all
            .into_iter()
            .map(|series| call.add_series(graphics(cx), axes, Kind::Stair, series))
            .collect();
        apply_properties(cx, &plots, &call.properties).map(Vec::from_iter)
    }

    /// `errorbar (y, error)`, `errorbar (x, y, error)`, `errorbar (x, y, below, above)`,
    /// `errorbar (..., "horizontal")`, `errorbar (..., format, name, value, ...)`,
    /// `h = errorbar (...)`
    ///
    /// Draws a line with a bar through each point. Octave's `">"` in the format means horizontal
    /// bars, and `"~>"` both kinds, with the errors in x before those in y.
    ///
    /// >> errorbar (1:3, [2 3 5], [1 1 1], "o-"); disp (ylim)
    ///    1   6
    fn errorbar(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let mut args = args.to_vec();
        let mut mode = "";
        if let Some((format, text)) =
            args.iter_mut().find_map(|arg| arg.as_str().map(String::from).map(|text| (arg, text)))
        {
            mode = ["#~>", "~>", "#~", "~", "#", ">"]
                .into_iter()
                .find(|mode| text.starts_with(mode))
                .unwrap_or("");
            *format = text[mode.len()..].into();
        }
        let call = Call::new(cx, &args, &["vertical", "horizontal", "both"]);
        let mut grids = call.grids()?;
        if let [y, _] = grids.as_slice() {
            grids.insert(0, one_to(y.upright().rows));
        }
        let is_across = call.has("horizontal") || matches!(mode, ">" | "#");
        // The index of the argument that holds the error below, above, left and right.
        let sources: [Option<usize>; 4] = match (grids.len(), mode.ends_with("~>")) {
            (4, true) => [3, 3, 2, 2].map(Some),
            (6, true) => [4, 5, 2, 3].map(Some),
            (6, false) => [2, 3, 4, 5].map(Some),
            (count @ (3 | 4), _) => [0, 1, 2, 3].map(|k| {
                (call.has("both") || (k >= 2) == is_across).then_some([2, count - 1][k % 2])
            }),
            _ => return Err(invalid_call()),
        };
        grids
            .iter_mut()
            .skip(2)
            .filter(|errors| errors.is_empty())
            .for_each(|errors| *errors = Grid::row(vec![0.0]));
        let all = columns(&grids)
            .ok_or_else(|| err!("errorbar: data and errors must have the same size"))?;
        let graphics = graphics(cx);
        let axes = call.canvas(graphics).axes;
        let add = |series: Vec<Vec<f64>>| {
            let plot = call.add_series(graphics, axes, Kind::ErrorBar, series[..2].to_vec());
            for (name, source) in
                [Property::LData, Property::UData, Property::XLData, Property::XUData]
                    .into_iter()
                    .zip(sources)
            {
                source.map(|source| graphics.edit(plot).put(name, series[source].clone()));
            }
            plot
        };
        let plots: Vec<Handle> = all.into_iter().map(add).collect();
        apply_properties(cx, &plots, &call.properties)
    }

    /// `quiver (u, v)`, `quiver (x, y, u, v)`, `quiver3 (x, y, z, u, v, w)`,
    /// `quiver (..., scale, format)`, `h = quiver (..., name, value, ...)`
    ///
    /// Draws an arrow at each point. The arrows are scaled to fit between the points and then by
    /// `scale`; a scale of 0 draws them at their true length.
    ///
    /// >> [x, y] = meshgrid (-2:2); quiver (x, y, -y, x); axis equal
    #[names("quiver", "quiver3")]
    fn quiver(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::new(cx, args, &["off", "filled"]);
        let dims = if cx.name == "quiver" { 2 } else { 3 };
        let mut grids = call.grids()?;
        let scale = (grids.len() % 2 == 1)
            .then(|| grids.pop())
            .flatten()
            .and_then(|scale| scale.values.first().copied());
        if grids.len() + 2 == 2 * dims {
            grids.splice(0..0, [one_to(grids[0].cols), one_to(grids[0].rows)]);
        }
        if grids.len() != 2 * dims {
            return Err(invalid_call());
        }
        let scale = if call.has("off") { Some(0.0) } else { scale };
        let (arrows, canvas) = add_arrows(cx, &call, on_grid(&grids, dims)?, scale);
        if dims == 3 {
            canvas.view_3d_unless_held(graphics(cx), true);
        }
        apply_properties(cx, &[arrows], &call.properties)
    }

    /// `compass (z)`, `compass (u, v)`, `feather (z)`, `feather (u, v)`,
    /// `h = compass (..., format)`
    ///
    /// Draws vectors or complex numbers as arrows: from the middle of a round grid, or from points
    /// along the x axis.
    ///
    /// >> compass (exp (1i * [0 2 4]));
    #[names("compass", "feather")]
    fn compass(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::new(cx, args, &[]);
        let is_round = cx.name == "compass";
        let (u, v): (Vec<f64>, Vec<f64>) = match call.data.as_slice() {
            [z] => z.to_complex()?.iter().map(|z| (z.re, z.im)).unzip(),
            [u, v] if u.numel() == v.numel() => {
                (to_grid(u)?.values.to_vec(), to_grid(v)?.values.to_vec())
            }
            _ => return Err(invalid_call()),
        };
        let zeros = vec![0.0; u.len()];
        let x = if is_round { zeros.clone() } else { one_to(u.len()).values.to_vec() };
        let (arrows, canvas) = add_arrows(cx, &call, vec![x, zeros, u, v], Some(0.0));
        canvas.set_unless_held(graphics(cx), [(Property::Polar, is_round.into())]);
        apply_properties(cx, &[arrows], &call.properties)
    }

    /// `rose (theta)`, `rose (theta, bins)`, `[t, r] = rose (...)`
    ///
    /// Draws a histogram of angles on a round grid, in 20 bins at first. With two results it gives
    /// the line instead.
    ///
    /// >> [t, r] = rose ([1 2 3], 4); disp (r(2:4:end)')
    ///    1   2   0   0
    #[names("rose", "polarhistogram")]
    fn rose(cx: &mut Context, angles: Real, bins: Option<usize>) -> Result<Vec<Value>> {
        let bins = bins.unwrap_or(20).max(1);
        let width = std::f64::consts::TAU / bins as f64;
        let mut counts = crate::limits::try_filled(0.0, bins)?;
        for angle in angles.iter().filter(|angle| angle.is_finite()) {
            counts[((angle.rem_euclid(std::f64::consts::TAU) / width) as usize).min(bins - 1)] +=
                1.0;
        }
        let outline = |wedge: &dyn Fn(usize) -> [f64; 4]| {
            from_grid(&Grid::new(4 * bins, 1, (0..bins).flat_map(wedge).collect()))
        };
        let line = vec![
            outline(&|k| [0.0, k as f64 * width, (k + 1) as f64 * width, 0.0])?,
            outline(&|k| [0.0, counts[k], counts[k], 0.0])?,
        ];
        let nargout = cx.nargout;
        if nargout == 2 { Ok(line) } else { Ok(cx.call(&"polar".into(), &line, nargout)?.to_vec()) }
    }
);

/// The values of each input. If x and y are vectors for the sides of input `full`, they are
/// expanded as by `meshgrid`.
fn on_grid(grids: &[Grid], full: usize) -> Result<Vec<Vec<f64>>> {
    let rows = grids[full].rows;
    let count = grids.iter().map(Grid::len).max().unwrap_or(0);
    let spread = |(dim, grid): (usize, &Grid)| match grid.len() {
        len if len == count => Ok(grid.values.to_vec()),
        1 => Ok(vec![grid.values[0]; count]),
        len if dim == 0 && len * rows == count => {
            Ok((0..count).map(|k| grid.values[k / rows]).collect())
        }
        len if dim == 1 && len == rows && len > 0 => {
            Ok((0..count).map(|k| grid.values[k % rows]).collect())
        }
        _ => bail!("the sizes of the coordinates and the data must match"),
    };
    grids.iter().enumerate().map(spread).collect()
}

/// Draws arrows from lists of their tails' coordinates and then their components.
fn add_arrows(
    cx: &mut Context,
    call: &Call,
    mut tails: Vec<Vec<f64>>,
    scale: Option<f64>,
) -> (Handle, super::call::Canvas) {
    let components = tails.split_off(tails.len() / 2);
    let graphics = graphics(cx);
    let canvas = call.canvas(graphics);
    let arrows = call.add_series(graphics, canvas.axes, Kind::Quiver, tails);
    let object = graphics.edit(arrows).put(Property::AutoScale, scale != Some(0.0));
    scale.filter(|scale| *scale > 0.0).map(|scale| object.put(Property::AutoScaleFactor, scale));
    [Property::UData, Property::VData, Property::WData]
        .into_iter()
        .zip(components)
        .for_each(|(name, values)| _ = object.put(name, values));
    (arrows, canvas)
}
