//! Figures and plots.

mod annotations;
mod axes;
mod bars;
mod call;
mod colors;
mod contours;
mod convert;
mod dates;
mod figures;
mod functions;
mod handles;
mod histograms;
mod images;
mod legends;
mod limits;
mod line_spec;
mod lines;
mod patches;
mod printing;
mod saving;
mod series;
mod surfaces;
mod waiting;

pub use handles::delete_objects;

use crate::runtime::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    annotations::BUILTINS,
    axes::BUILTINS,
    bars::BUILTINS,
    colors::BUILTINS,
    contours::BUILTINS,
    dates::BUILTINS,
    figures::BUILTINS,
    functions::BUILTINS,
    handles::BUILTINS,
    histograms::BUILTINS,
    images::BUILTINS,
    legends::BUILTINS,
    limits::BUILTINS,
    lines::BUILTINS,
    patches::BUILTINS,
    printing::BUILTINS,
    saving::BUILTINS,
    series::BUILTINS,
    surfaces::BUILTINS,
    waiting::BUILTINS,
];
