//! Writes a scene as SVG. Plotters draws the geometry, and since it takes integer coordinates, it
//! is given a sub-pixel grid.

use std::fmt::Write;

use base64::Engine;
use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use plotters::prelude::{DrawingBackend, RGBAColor, SVGBackend, ShapeStyle};

use crate::plot::color::Color;
use crate::plot::scene::{Anchor, Picture, Point, Rect, Scene, Shape, Stroke, TextLine, font};

/// Grid units per pixel.
const GRID: f64 = 20.0;
/// Solid lines are written in pieces of this many points, since one long outline is slow to fill.
const PIECE_POINTS: usize = 64;

pub fn render(scene: &Scene) -> String {
    let [width, height] = scene.size;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" font-family=\"{}, Verdana, \
         sans-serif\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
        to_grid(width),
        to_grid(height),
        font::FAMILY
    );
    let page = Rect::sized(Point::default(), Point::new(width, height)).grown(1.0);
    write_geometry(&mut svg, &[Shape::rectangle(page, scene.background, None)]);
    for (index, group) in scene
        .shapes
        .chunk_by(|a, b| GroupStyle::of(a).is_some() && GroupStyle::of(a) == GroupStyle::of(b))
        .enumerate()
    {
        match &group[0] {
            Shape::Text(line) => write_text(&mut svg, line),
            Shape::Picture(picture) => write_picture(&mut svg, picture, index),
            _ => write_geometry(&mut svg, group),
        }
    }
    svg + "</svg>\n"
}

fn to_grid(pixels: f64) -> i32 {
    (pixels * GRID).round() as i32
}

fn hex(color: Color) -> String {
    let [red, green, blue] = color.rgb;
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// The style attributes that plotters cannot express, which are set on an enclosing `<g>` element.
#[derive(Clone, Copy, PartialEq)]
enum GroupStyle {
    Plain,
    Seamless,
    Dashed(Stroke),
    /// Polygons that inherit this stroke from the group.
    Edged(Stroke),
}

impl GroupStyle {
    fn of(shape: &Shape) -> Option<Self> {
        Some(match shape {
            Shape::Text(_) | Shape::Picture(_) => return None,
            Shape::Tile { .. } => Self::Seamless,
            Shape::Polygon { fill: Some(fill), edge: Some(edge), .. } if fill.opacity == 1.0 => {
                Self::Edged(*edge)
            }
            Shape::Line { stroke, .. }
            | Shape::Polygon { edge: Some(stroke), .. }
            | Shape::Circle { edge: Some(stroke), .. }
                if !stroke.dashes.is_empty() =>
            {
                Self::Dashed(*stroke)
            }
            _ => Self::Plain,
        })
    }

    fn attributes(self) -> String {
        let dashes = |stroke: Stroke| match stroke.dashes {
            [] => String::new(),
            dashes => {
                let lengths: Vec<_> = dashes
                    .iter()
                    .map(|dash| to_grid(dash * stroke.width.max(0.8)).to_string())
                    .collect();
                format!(" stroke-dasharray=\"{}\" stroke-linecap=\"butt\"", lengths.join(" "))
            }
        };
        match self {
            Self::Plain => String::new(),
            Self::Seamless => " shape-rendering=\"crispEdges\"".to_owned(),
            Self::Dashed(stroke) => dashes(stroke),
            Self::Edged(edge) => {
                let color = hex(edge.color);
                let opacity = edge.color.opacity;
                let width = to_grid(edge.width).max(1);
                format!(
                    " stroke=\"{color}\" stroke-opacity=\"{opacity}\" stroke-width=\"{width}\"{}",
                    dashes(edge)
                )
            }
        }
    }
}

fn write_geometry(svg: &mut String, shapes: &[Shape]) {
    let group_style = GroupStyle::of(&shapes[0]).unwrap_or(GroupStyle::Plain);
    let mut document = String::new();
    let mut canvas = SVGBackend::with_string(&mut document, (1, 1));
    // Drawing into a string cannot fail.
    shapes.iter().for_each(|shape| _ = draw(&mut canvas, shape, group_style));
    drop(canvas);
    let elements =
        document.split_once('\n').map_or("", |parts| parts.1).trim_end_matches("</svg>\n");
    _ = writeln!(
        svg,
        "<g{}>\n{}</g>",
        group_style.attributes(),
        elements.replace(" opacity=\"1\"", "")
    );
}

fn draw(
    canvas: &mut SVGBackend,
    shape: &Shape,
    group_style: GroupStyle,
) -> Result<(), Box<dyn std::error::Error>> {
    let on_grid = |point: &Point| (to_grid(point.x), to_grid(point.y));
    let style = |Color { rgb: [red, green, blue], opacity }, width: f64| {
        let color = RGBAColor(red, green, blue, (f64::from(opacity) * 1e3).round() / 1e3);
        ShapeStyle { color, filled: false, stroke_width: to_grid(width).max(1) as u32 }
    };
    match shape {
        Shape::Line { points, stroke } => {
            let is_long = points.len() > 16 * PIECE_POINTS
                && group_style == GroupStyle::Plain
                && stroke.color.opacity == 1.0;
            let length = if is_long { PIECE_POINTS } else { points.len().max(1) };
            for start in (0..points.len().saturating_sub(1)).step_by(length) {
                canvas.draw_path(
                    points[start..].iter().take(length + 1).map(on_grid),
                    &style(stroke.color, stroke.width),
                )?;
            }
        }
        Shape::Tile { points, fill } => {
            canvas.fill_polygon(points.iter().map(on_grid), &style(*fill, 0.0))?
        }
        Shape::Polygon { points, fill, edge } => {
            if let Some(fill) = fill {
                canvas.fill_polygon(points.iter().map(on_grid), &style(*fill, 0.0))?;
            }
            if let Some(edge) = edge.filter(|_| !matches!(group_style, GroupStyle::Edged(_))) {
                canvas.draw_path(
                    points.iter().chain(points.first()).map(on_grid),
                    &style(edge.color, edge.width),
                )?;
            }
        }
        Shape::Circle { center, radius, fill, edge } => {
            let paints = [
                fill.map(|fill| (style(fill, 0.0), true)),
                edge.map(|edge| (style(edge.color, edge.width), false)),
            ];
            for (style, is_filled) in paints.into_iter().flatten() {
                canvas.draw_circle(
                    on_grid(center),
                    to_grid(*radius).max(1) as u32,
                    &style,
                    is_filled,
                )?;
            }
        }
        Shape::Text(_) | Shape::Picture(_) => {}
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Writes text directly, because plotters cannot mix styles within a line and rotates only by right
/// angles.
fn write_text(svg: &mut String, line: &TextLine) {
    let x = to_grid(line.origin.x);
    let y = to_grid(line.origin.y);
    let anchor = match line.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    _ = write!(svg, "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" xml:space=\"preserve\"");
    if line.angle != 0.0 {
        _ = write!(svg, " transform=\"rotate({:.2} {x} {y})\"", -line.angle);
    }
    svg.push('>');
    let mut rise = 0.0;
    for run in &line.runs {
        _ = write!(
            svg,
            "<tspan font-size=\"{}\" fill=\"{}\"",
            to_grid(run.size).max(1),
            hex(run.color)
        );
        if line.is_pinned {
            _ = write!(
                svg,
                " x=\"{}\" y=\"{}\"",
                x.saturating_add(to_grid(run.start)),
                y.saturating_sub(to_grid(run.rise))
            );
        } else if run.rise != rise {
            _ = write!(svg, " dy=\"{}\"", to_grid(rise - run.rise));
        }
        svg.push_str(if run.is_bold { " font-weight=\"bold\"" } else { "" });
        svg.push_str(if run.is_italic { " font-style=\"oblique\"" } else { "" });
        _ = write!(svg, ">{}</tspan>", escaped(&run.text));
        rise = run.rise;
    }
    svg.push_str("</text>\n");
}

fn write_picture(svg: &mut String, picture: &Picture, id: usize) {
    let Picture { pixels, place, clip } = picture;
    // Each cell of a small matrix shows as a sharp block, and a large image is smoothed as it
    // shrinks.
    let is_enlarged = f64::from(pixels.width()) < 1.5 * place.width();
    let most_across = (4.0 * place.width()) as u32 + 1;
    let most_down = (4.0 * place.height()) as u32 + 1;
    let is_huge = pixels.width() > most_across || pixels.height() > most_down;
    let reduced = is_huge.then(|| {
        image::imageops::thumbnail(
            pixels,
            pixels.width().min(most_across),
            pixels.height().min(most_down),
        )
    });
    let pixels = reduced.as_ref().unwrap_or(pixels);
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
    if encoder
        .write_image(pixels, pixels.width(), pixels.height(), image::ExtendedColorType::Rgba8)
        .is_err()
    {
        return;
    }
    let rect = |rect: &Rect| {
        let [x, y, width, height] = [rect.left, rect.top, rect.width(), rect.height()].map(to_grid);
        format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
    };
    let rendering = if is_enlarged {
        " image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\""
    } else {
        ""
    };
    _ = writeln!(svg, "<clipPath id=\"clip{id}\"><rect {}/></clipPath>", rect(clip));
    _ = write!(
        svg,
        "<image {} clip-path=\"url(#clip{id})\" preserveAspectRatio=\"none\"{rendering}",
        rect(place)
    );
    svg.push_str(" xlink:href=\"data:image/png;base64,");
    base64::engine::general_purpose::STANDARD.encode_string(png, svg);
    svg.push_str("\"/>\n");
}
