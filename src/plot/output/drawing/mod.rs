//! A figure as SVG, and its conversion to pixels, PDF and PostScript.

mod postscript;

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use image::{ImageFormat, RgbImage};
use resvg::tiny_skia::{self, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::error::{Result, bail, err};
use crate::plot::model::PIXELS_PER_INCH;
use crate::plot::scene::{Scene, font};

const MAX_PIXELS: f64 = 2.5e8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Svg,
    Pdf,
    PostScript,
    Pixels(ImageFormat),
}

impl Format {
    /// The format that a file's extension or a `print` device names.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "svg" => Self::Svg,
            "pdf" | "pdfcrop" | "pdfwrite" => Self::Pdf,
            "eps" | "epsc" | "eps2" | "epsc2" | "ps" | "psc" | "ps2" | "psc2" => Self::PostScript,
            "png" | "pngalpha" | "png16m" => Self::Pixels(ImageFormat::Png),
            "jpg" | "jpeg" => Self::Pixels(ImageFormat::Jpeg),
            "tif" | "tiff" | "tiffn" => Self::Pixels(ImageFormat::Tiff),
            "bmp" => Self::Pixels(ImageFormat::Bmp),
            "gif" => Self::Pixels(ImageFormat::Gif),
            _ => return None,
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::PostScript => "eps",
            Self::Pixels(format) => format.extensions_str()[0],
        }
    }
}

fn embedded_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for file in font::files() {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)));
    }
    fonts
}

static EMBEDDED_FONTS: LazyLock<Arc<fontdb::Database>> =
    LazyLock::new(|| Arc::new(embedded_fonts()));

/// The embedded and system fonts. Listing the system's is slow, so it is deferred until a label
/// needs one.
static ALL_FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = embedded_fonts();
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// The best fallback font face with a glyph for `character`, other than those `tried`. Regular
/// sans-serif faces are preferred.
fn face_with(
    fonts: &fontdb::Database,
    character: char,
    tried: &[fontdb::ID],
) -> Option<fontdb::ID> {
    let mut faces: Vec<_> = fonts.faces().filter(|face| !tried.contains(&face.id)).collect();
    faces.sort_by_cached_key(|face| {
        let is_named = |part: &str| face.families.iter().any(|family| family.0.contains(part));
        let is_sans = ["Sans", "Hei", "PingFang", "Gothic"].into_iter().any(is_named);
        (
            face.weight.0.abs_diff(400),
            face.style != fontdb::Style::Normal,
            !is_sans,
            face.monospaced,
            !is_named(" SC"),
        )
    });
    faces.into_iter().map(|face| face.id).find(|&face| has_glyph(fonts, face, character))
}

fn has_glyph(fonts: &fontdb::Database, face: fontdb::ID, character: char) -> bool {
    let search =
        |data: &[u8], index| ttf_parser::Face::parse(data, index).ok()?.glyph_index(character);
    fonts.with_face_data(face, search).flatten().is_some()
}

/// The first of these characters that no font on this system has.
pub fn undrawable(mut characters: impl Iterator<Item = char>) -> Option<char> {
    // Try the face that had the previous character first. It usually matches, which avoids loading
    // the others.
    let mut last = None;
    characters.find(|&character| {
        last = last
            .filter(|&face| has_glyph(&ALL_FONTS, face, character))
            .or_else(|| face_with(&ALL_FONTS, character, &[]));
        last.is_none()
    })
}

#[derive(Clone, Debug)]
pub struct Drawing {
    pub svg: String,
    /// The characters in the labels for which the embedded typeface has no glyph.
    missing_glyphs: Vec<char>,
}

impl Drawing {
    pub fn new(scene: &Scene) -> Self {
        let mut missing_glyphs: Vec<char> =
            scene.texts().flat_map(|line| &line.runs).flat_map(font::missing).collect();
        missing_glyphs.sort_unstable();
        missing_glyphs.dedup();
        Self { svg: super::svg::render(scene), missing_glyphs }
    }

    /// A character that no font on this system has.
    pub fn undrawable(&self) -> Option<char> {
        undrawable(self.missing_glyphs.iter().copied())
    }

    pub fn tree(&self) -> Result<usvg::Tree> {
        let font_resolver = usvg::FontResolver {
            select_fallback: Box::new(|character, tried, fonts| face_with(fonts, character, tried)),
            ..Default::default()
        };
        let fontdb =
            Arc::clone(if self.missing_glyphs.is_empty() { &EMBEDDED_FONTS } else { &ALL_FONTS });
        let options = usvg::Options { fontdb, font_resolver, ..Default::default() };
        usvg::Tree::from_str(&self.svg, &options)
            .map_err(|error| err!("cannot draw the figure: {error}"))
    }

    pub fn pixels(&self, dots_per_inch: f64) -> Result<RgbImage> {
        rasterize(&self.tree()?, dots_per_inch / PIXELS_PER_INCH)
    }

    /// Encodes the drawing as the contents of a file.
    pub fn encode(&self, format: Format, dots_per_inch: f64) -> Result<Vec<u8>> {
        match format {
            Format::Svg => Ok(self.svg.clone().into_bytes()),
            #[cfg(not(feature = "pdf"))]
            Format::Pdf => Err(err!("PDF needs a build with the Cargo feature 'pdf'")),
            #[cfg(feature = "pdf")]
            Format::Pdf => {
                let page = svg2pdf::PageOptions { dpi: PIXELS_PER_INCH as f32 };
                // Embedding text fails on a character that no font has, so text is then converted
                // to outlines, which draw a box for it.
                let options = svg2pdf::ConversionOptions {
                    embed_text: self.undrawable().is_none(),
                    ..Default::default()
                };
                svg2pdf::to_pdf(&self.tree()?, options, page)
                    .map_err(|error| err!("cannot draw the figure: {error}"))
            }
            Format::PostScript => postscript::render(&self.tree()?, dots_per_inch),
            Format::Pixels(format) => {
                let pixels = self.pixels(dots_per_inch)?;
                let mut bytes = Cursor::new(Vec::new());
                let written = match format {
                    ImageFormat::Jpeg => pixels.write_with_encoder(
                        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 92),
                    ),
                    _ => pixels.write_to(&mut bytes, format),
                };
                written
                    .map(|()| bytes.into_inner())
                    .map_err(|error| err!("cannot encode the figure: {error}"))
            }
        }
    }
}

/// Rasterises a drawing on a white background, enlarged by `scale`.
fn rasterize(tree: &usvg::Tree, scale: f64) -> Result<RgbImage> {
    let [width, height] = [tree.size().width(), tree.size().height()]
        .map(|side| (f64::from(side) * scale).round().max(1.0));
    let pixmap =
        (width * height <= MAX_PIXELS).then(|| Pixmap::new(width as u32, height as u32)).flatten();
    let Some(mut pixmap) = pixmap else {
        bail!("a picture of {width} by {height} pixels is too large")
    };
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale as f32, scale as f32), &mut pixmap.as_mut());
    let opaque =
        pixmap.data().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    RgbImage::from_raw(pixmap.width(), pixmap.height(), opaque)
        .ok_or_else(|| err!("cannot draw the figure"))
}
