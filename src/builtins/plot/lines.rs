//! Plots of lines.

use super::call::{
    Call, Canvas, apply_properties, columns, graphics, handle_column, handle_of, word,
};
use super::convert::{one_to, to_grid};
use super::line_spec::LineSpec;
use crate::plot::color::COLOR_ORDER;
use crate::plot::model::{Graphics, Grid, Handle, Kind, Prop, Property};
use crate::runtime::prelude::*;

builtins!(
    /// `plot (y)`, `plot (x, y)`, `plot (x, y, format, ...)`, `plot (..., name, value, ...)`,
    /// `h = plot (...)`
    ///
    /// Draws a line for each column. A format joins a colour (`rgbcmykw`), a style (`-`, `--`, `:`,
    /// `-.`) and a marker (`o+*.xsd^v<>ph`), as in `"r--o"`, and may end in `";label;"`. NaN breaks
    /// a line. `semilogx`, `semilogy` and `loglog` use logarithmic axes.
    ///
    /// >> x = 0:0.1:6; h = plot (x, sin (x), "r-", x, cos (x), "LineWidth", 2); disp (size (h))
    ///    2   1
    #[names("plot", "semilogx", "semilogy", "loglog")]
    fn plot(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::with_axes(cx, args);
        let name = cx.name;
        let groups = groups(&call, 2, planar_series)?;
        let canvas = call.canvas(graphics(cx));
        for (scale, semi) in [(Property::XScale, "semilogx"), (Property::YScale, "semilogy")] {
            if name == semi || name == "loglog" {
                graphics(cx).edit(canvas.axes).put(scale, "log");
            }
        }
        draw(cx, canvas, groups)
    }

    /// `plot3 (x, y, z)`, `plot3 (x, y, z, format, ...)`, `plot3 (..., name, value, ...)`,
    /// `h = plot3 (...)`
    ///
    /// Draws lines in space, with the formats of `plot`.
    ///
    /// >> t = 0:0.1:20; plot3 (cos (t), sin (t), t); grid on
    fn plot3(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::with_axes(cx, args);
        let groups = groups(&call, 3, |data| match data {
            [_, _, _] => columns(&data.iter().map(to_grid).collect::<Result<Vec<_>>>()?)
                .ok_or_else(|| err!("plot3: X, Y, and Z must have the same shape")),
            _ => Err(invalid_call()),
        })?;
        let canvas = call.canvas(graphics(cx));
        canvas.view_3d_unless_held(graphics(cx), false);
        draw(cx, canvas, groups)
    }

    /// `polar (theta, r)`, `polar (theta, r, format, ...)`, `h = polar (...)`
    ///
    /// Draws lines on a round grid, with angles in radians and the formats of `plot`.
    ///
    /// >> t = linspace (0, 2*pi); polar (t, 1 + cos (t)); disp (rlim)
    ///    0   2
    #[names("polar", "polarplot")]
    fn polar(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::with_axes(cx, args);
        let spreads_angles = cx.name == "polarplot";
        let groups = groups(&call, 2, |data| {
            let mut all = planar_series(data)?;
            // Without angles, `polar` counts from 1 as in Octave, and `polarplot` goes once round.
            if spreads_angles && data.len() == 1 && !data[0].is_complex() {
                for series in &mut all {
                    series[0] = super::convert::evenly_spaced(
                        [0.0, std::f64::consts::TAU],
                        series[1].len(),
                    )?;
                }
            }
            for series in all.iter_mut().filter(|_| data.len() == 2 || !data[0].is_complex()) {
                let points = series[0]
                    .iter()
                    .zip(&series[1])
                    .map(|(angle, radius)| (radius * angle.cos(), radius * angle.sin()));
                *series = <[Vec<f64>; 2]>::from(points.unzip()).to_vec();
            }
            Ok(all)
        })?;
        let canvas = call.canvas(graphics(cx));
        if graphics(cx)[canvas.axes].children.is_empty() {
            graphics(cx).edit(canvas.axes).put(Property::Polar, true);
        }
        draw(cx, canvas, groups)
    }

    /// `line (x, y)`, `line (x, y, z)`, `line (..., name, value, ...)`, `h = line (...)`
    ///
    /// Adds lines to an axes, whether or not it is held.
    ///
    /// >> plot (1:3); line ([1 3], [2 2], "Color", "k"); disp (numel (get (gca, "children")))
    /// 2
    fn line(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let mut call = Call::new(cx, args, &[]);
        let all = match call.grids()?.as_slice() {
            [] => vec![vec![vec![0.0, 1.0]; 2]],
            grids @ ([_, _] | [_, _, _]) => columns(grids)
                .ok_or_else(|| err!("line: number of X, Y, and Z points must be equal"))?,
            _ => return Err(invalid_call()),
        };
        let graphics = graphics(cx);
        let axes = call.axes(graphics);
        if all.len() == 1 && graphics[axes].word(Property::NextPlot) != "add" {
            call.spec.color.get_or_insert(COLOR_ORDER[0]);
        }
        let lines: Vec<Handle> =
            all.into_iter().map(|series| add_line(graphics, &call, axes, series)).collect();
        apply_properties(cx, &lines, &call.properties)
    }

    /// `h = animatedline ()`, `h = animatedline (x, y)`, `h = animatedline (..., name, value, ...)`
    ///
    /// Adds a line that `addpoints` extends. `MaximumNumPoints` keeps only its newest points.
    ///
    /// >> h = animatedline; addpoints (h, 1, 2); addpoints (h, 2, 4); disp (get (h, "YData"))
    ///    2   4
    fn animatedline(cx: &mut Context, args: &[Value]) -> Result<Option<Value>> {
        let call = Call::new(cx, args, &[]);
        let series = call.grids()?.iter().map(|grid| grid.values.to_vec()).collect();
        let axes = call.axes(graphics(cx));
        let line = call.add_series(graphics(cx), axes, Kind::Line, series);
        apply_properties(cx, &[line], &call.properties)
    }

    /// `addpoints (h, x, y)`, `addpoints (h, x, y, z)`, `clearpoints (h)`
    ///
    /// Adds points to the end of a line, or removes them all.
    ///
    /// >> h = animatedline (1, 1); clearpoints (h); disp (isempty (get (h, "XData")))
    /// 1
    #[names("addpoints", "clearpoints")]
    fn addpoints(cx: &mut Context, line: &Value, coordinates: &[Value]) -> Result<()> {
        let clears = cx.name == "clearpoints";
        let is_valid =
            if clears { coordinates.is_empty() } else { (2..=3).contains(&coordinates.len()) };
        let line =
            handle_of(cx, line, &[Kind::Line]).filter(|_| is_valid).ok_or_else(invalid_call)?;
        let object = graphics(cx).edit(line);
        let most = if object.is_set(Property::MaximumNumPoints) {
            object.number(Property::MaximumNumPoints) as usize
        } else {
            usize::MAX
        };
        for (dim, name) in
            [Property::XData, Property::YData, Property::ZData].into_iter().enumerate()
        {
            let added = coordinates.get(dim).map(Value::to_real).transpose()?.unwrap_or_default();
            let mut values = match object.unset(name) {
                Some(Prop::Numbers(grid)) if !clears => Rc::unwrap_or_clone(grid.values),
                _ => Vec::new(),
            };
            values.extend_from_slice(&added);
            values.drain(..values.len().saturating_sub(most));
            object.put(name, values);
        }
        Ok(())
    }

    /// `plotyy (x1, y1, x2, y2)`, `plotyy (..., f1, f2)`, `[axes, h1, h2] = plotyy (...)`
    ///
    /// Draws two plots, against a y axis on the left and one on the right, with `plot` or the
    /// functions given.
    ///
    /// >> ax = plotyy (1:3, 1:3, 1:3, [900 400 100]); disp (get (ax(2), "YAxisLocation"))
    /// right
    fn plotyy(cx: &mut Context, args: &[Value]) -> Result<Vec<Value>> {
        let call = Call::with_axes(cx, args);
        if !(4..=6).contains(&call.data.len()) {
            return Err(invalid_call());
        }
        let left = call.canvas(graphics(cx)).axes;
        let next_plot = graphics(cx)[left].word(Property::NextPlot).to_owned();
        graphics(cx).edit(left).put(Property::NextPlot, "add");
        let both = [left, super::axes::add_twin(graphics(cx), left, "plotyy")];
        let mut outputs = vec![Array::row(both.map(Handle::number).to_vec()).into()];
        for (side, axes) in both.into_iter().enumerate() {
            let function = call
                .data
                .get(4 + side)
                .or(call.data.get(4))
                .cloned()
                .unwrap_or_else(|| "plot".into());
            let function = cx.function(Callable(&function))?;
            graphics(cx).select_axes(axes);
            cx.call(&function, &call.data[2 * side..2 * side + 2], 0)?;
            if !graphics(cx).contains(left) || !graphics(cx).contains(axes) {
                bail!("plotyy: the plotting function removed its axes");
            }
            outputs.push(handle_column(
                &graphics(cx).edit(axes).put(Property::NextPlot, next_plot.as_str()).children,
            ));
        }
        graphics(cx).select_axes(left);
        outputs.truncate(cx.nargout);
        Ok(outputs)
    }

    /// `spy (a)`, `spy (a, format)`, `spy (a, size)`
    ///
    /// Marks the elements of a matrix that are not zero.
    ///
    /// >> spy (eye (4)); disp (axis)
    ///    0   5   0   5
    fn spy(cx: &mut Context, matrix: Numeric, options: &[Value]) -> Result<()> {
        let places = cx.call(&"find".into(), std::slice::from_ref(matrix.0), 2)?;
        let series = places
            .iter()
            .take(2)
            .rev()
            .map(|place| Ok(place.to_real()?.to_vec()))
            .collect::<Result<Vec<_>>>()?;
        let (sizes, formats): (Vec<Value>, Vec<Value>) =
            options.iter().cloned().partition(Value::is_numeric);
        let mut call = Call::new(cx, &formats, &[]);
        call.spec.marker.get_or_insert(".");
        let size = sizes.first().map_or(
            Ok((600.0 / matrix.rows().max(matrix.cols()) as f64).clamp(2.0, 18.0)),
            Value::to_f64,
        )?;
        let count = format!("nnz = {}", series[0].len());
        let graphics = graphics(cx);
        let canvas = call.canvas(graphics);
        let marks = call.add_series(graphics, canvas.axes, Kind::Line, series);
        graphics.set(marks, Property::MarkerSize, size.into())?;
        let [across, down] =
            [matrix.cols(), matrix.rows()].map(|length| Prop::from([0.0, length as f64 + 1.0]));
        canvas.set_unless_held(
            graphics,
            [
                (Property::XLim, across),
                (Property::YLim, down),
                (Property::YDir, "reverse".into()),
                (Property::DataAspectRatio, [1.0; 3].into()),
            ],
        );
        graphics.set(canvas.axes, Property::XLabel, Prop::Text(count))?;
        apply_properties(cx, &[marks], &call.properties).map(drop)
    }
);

type Series = Vec<Vec<f64>>;

/// Splits `x, y, format, x, y, ...` into each group's series and the call that styles them.
fn groups(
    call: &Call,
    most: usize,
    series_of: impl Fn(&[Value]) -> Result<Vec<Series>>,
) -> Result<Vec<(Vec<Series>, Call)>> {
    let mut rest = call.data.as_slice();
    let mut groups: Vec<(Vec<Series>, Call)> = Vec::new();
    while !rest.is_empty() || groups.is_empty() {
        let (data, after) =
            rest.split_at(rest.iter().take(most).take_while(|arg| !arg.is_char()).count());
        if data.is_empty() {
            return Err(invalid_call());
        }
        let mut style = Call::default();
        rest = after;
        while let Some(text) = rest.first().and_then(Value::as_str) {
            let spec = LineSpec::parse(&text);
            let (taken, after) = rest.split_at(if spec.is_some() { 1 } else { rest.len().min(2) });
            match spec {
                Some(spec) => style.spec = spec,
                None => style.properties.extend_from_slice(taken),
            }
            rest = after;
        }
        groups.push((series_of(data)?, style));
    }
    // Properties that are given only at the end hold for every line, as in MATLAB.
    if let Some(((_, last), earlier)) = groups.split_last_mut()
        && earlier.iter().all(|group| group.1.properties.is_empty())
    {
        let is_shared =
            |pair: &&[Value]| !matches!(word(&pair[0]).as_deref(), Some("displayname" | "color"));
        let shared: Vec<Value> =
            last.properties.chunks(2).filter(is_shared).flatten().cloned().collect();
        earlier.iter_mut().for_each(|group| group.1.properties.clone_from(&shared));
    }
    Ok(groups)
}

fn planar_series(data: &[Value]) -> Result<Vec<Series>> {
    let grids: Vec<Grid> = match data {
        [z] if z.is_complex() => {
            vec![to_grid(z)?, to_grid(&z.to_complex()?.map(|z| z.im)?.into())?]
        }
        [y] if y.is_empty() => return Ok(Vec::new()),
        [y] => to_grid(y).map(|y| vec![one_to(y.upright().rows), y])?,
        _ => data.iter().map(to_grid).collect::<Result<_>>()?,
    };
    // A scalar against a vector plots each pair as a separate point.
    if let [x, y] = &grids[..]
        && (x.len() == 1 && y.is_vector() || y.len() == 1 && x.is_vector())
    {
        let point = |k: usize| [x, y].map(|grid| vec![grid.values[k % grid.len()]]).to_vec();
        return Ok((0..x.len() * y.len()).map(point).collect());
    }
    columns(&grids).ok_or_else(|| {
        let error = match grids
            .iter()
            .map(|grid| if grid.is_vector() { 'v' } else { 'm' })
            .collect::<String>()
            .as_str()
        {
            "vv" => err!("__plt2vv__: vector lengths must match"),
            kinds => err!("__plt2{kinds}__: matrix dimensions must match"),
        };
        error.with_hint(format!(
            "x is {}x{} and y is {}x{}",
            grids[0].rows, grids[0].cols, grids[1].rows, grids[1].cols
        ))
    })
}

/// A line of one point would not show, so it gets a dot unless its format says how to draw it.
fn add_line(graphics: &mut Graphics, call: &Call, axes: Handle, series: Series) -> Handle {
    let is_point = series[0].len() == 1;
    let line = call.add_series(graphics, axes, Kind::Line, series);
    if is_point && call.spec.style.is_none() && !graphics[line].is_set(Property::Marker) {
        graphics.edit(line).put(Property::Marker, ".");
    }
    line
}

fn draw(
    cx: &mut Context,
    canvas: Canvas,
    groups: Vec<(Vec<Series>, Call)>,
) -> Result<Option<Value>> {
    let mut all = Vec::new();
    for (series, style) in groups {
        let start = all.len();
        all.extend(
            series.into_iter().map(|series| add_line(graphics(cx), &style, canvas.axes, series)),
        );
        apply_properties(cx, &all[start..], &style.properties)?;
    }
    apply_properties(cx, &all, &[])
}
