//! The kinds of graphics object, and the properties of each.

use super::property::{Initial, Spec, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Root,
    Figure,
    Waitbar,
    Axes,
    /// What `ax.XAxis` gives: another view of some properties of an axes.
    Ruler,
    Legend,
    Colorbar,
    Line,
    Text,
    Patch,
    Surface,
    Image,
    Rectangle,
    Scatter,
    Bar,
    Histogram,
    Stem,
    Stair,
    Area,
    ErrorBar,
    Quiver,
    Contour,
    ConstantLine,
    /// What `h.Annotation` gives. It only leads to the next.
    Annotation,
    /// What `h.Annotation.LegendInformation` gives: whether legends list a plot.
    LegendEntry,
}

impl Kind {
    /// The kinds that `set (0, "defaultKINDPROPERTY", value)` can name.
    pub(super) const WITH_DEFAULTS: [Kind; 11] = {
        use Kind::*;
        [Figure, Axes, Legend, Colorbar, Line, Text, Patch, Surface, Image, Scatter, Stem]
    };

    #[rustfmt::skip]
    const IN_AXES: [Kind; 19] = {
        use Kind::*;
        [Ruler, Legend, Colorbar, Line, Text, Patch, Surface, Image, Rectangle, Scatter, Bar, Histogram, Stem, Stair, Area,
         ErrorBar, Quiver, Contour, ConstantLine]
    };

    /// Every name by which `findobj` finds this kind. The first is Octave's `type`, and the last is
    /// MATLAB's.
    pub fn type_names(self) -> &'static [&'static str] {
        match self {
            Self::Root => &["root"],
            Self::Figure | Self::Waitbar => &["figure"],
            Self::Axes => &["axes"],
            Self::Ruler => &["numericruler"],
            Self::Legend => &["axes", "legend"],
            Self::Colorbar => &["axes", "colorbar"],
            Self::Line => &["line"],
            Self::Text => &["text"],
            Self::Patch => &["patch"],
            Self::Surface => &["surface"],
            Self::Image => &["image"],
            Self::Rectangle => &["hggroup", "rectangle"],
            Self::Scatter => &["scatter"],
            Self::Bar => &["hggroup", "patch", "bar"],
            Self::Histogram => &["histogram"],
            Self::Stem => &["hggroup", "stem"],
            Self::Stair => &["hggroup", "stair"],
            Self::Area => &["hggroup", "area"],
            Self::ErrorBar => &["hggroup", "errorbar"],
            Self::Quiver => &["hggroup", "quiver"],
            Self::Contour => &["hggroup", "contour"],
            Self::ConstantLine => &["constantline"],
            Self::Annotation => &["annotation"],
            Self::LegendEntry => &["legendentry"],
        }
    }

    pub fn name(self) -> &'static str {
        self.type_names().last().copied().unwrap_or_default()
    }

    /// The kind of object in a figure that has this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        let others = [Self::Figure, Self::Axes, Self::Annotation, Self::LegendEntry];
        others.into_iter().chain(Self::IN_AXES).find(|kind| kind.name() == name)
    }

    pub(super) fn can_hold(self, other: Self) -> bool {
        match self {
            Self::Root => other == Self::Figure,
            Self::Figure => matches!(other, Self::Axes | Self::Text),
            Self::Axes => Self::IN_AXES.contains(&other),
            Self::Legend => matches!(other, Self::Text | Self::Line | Self::Patch),
            Self::Colorbar => other == Self::Text,
            Self::Annotation => other == Self::LegendEntry,
            _ => self.has_legend_key() && other == Self::Annotation,
        }
    }

    /// Whether this is a kind of plot that a legend can list.
    pub fn has_legend_key(self) -> bool {
        use Kind::*;
        Self::IN_AXES.contains(&self)
            && !matches!(self, Ruler | Legend | Colorbar | Text | Image | Rectangle)
    }

    /// Its groups of properties, where an earlier one overrides a later, and the names of those not
    /// drawn.
    fn table(self) -> (&'static [&'static [Spec]], &'static str) {
        match self {
            Self::Root => (&[ROOT], ""),
            Self::Figure | Self::Waitbar => (&[FIGURE], UNDRAWN_OF_FIGURE),
            Self::Axes => (&[AXES, X_AXIS, Y_AXIS, Z_AXIS, FONT], UNDRAWN_OF_AXES),
            Self::Ruler => (&[RULER], "exponent fontname minortickvalues ticklabelformat"),
            Self::Annotation => (&[ANNOTATION], ""),
            Self::LegendEntry => (&[LEGEND_ENTRY], ""),
            Self::Legend => (&[LEGEND, FONT, STROKE], UNDRAWN_OF_KEY),
            Self::Colorbar => (&[COLORBAR, FONT, STROKE], UNDRAWN_OF_KEY),
            Self::Line => (&[LINE, SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Text => (&[TEXT, FONT, STROKE], UNDRAWN_OF_TEXT),
            Self::Patch => (&[PATCH, MESH, FACE, STROKE, MARKER], UNDRAWN_OF_FACES),
            Self::Surface => (&[SURFACE, MESH, FACE, STROKE, MARKER], UNDRAWN_OF_FACES),
            Self::Image => (&[IMAGE], "alphadatamapping interpolation"),
            Self::Rectangle => (&[RECTANGLE, FACE, STROKE], "alignvertexcenters"),
            Self::Scatter => (&[SCATTER, SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Bar => (&[BAR, BASE, SERIES, FACE, STROKE], UNDRAWN_OF_SERIES),
            Self::Histogram => (&[HISTOGRAM, FACE, STROKE], UNDRAWN_OF_SERIES),
            Self::Stem => (&[STEM, BASE, SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Stair => (&[SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Area => (&[BASE, SERIES, FACE, STROKE], UNDRAWN_OF_SERIES),
            Self::ErrorBar => (&[ERROR_BAR, SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Quiver => (&[QUIVER, SERIES, STROKE, MARKER], UNDRAWN_OF_SERIES),
            Self::Contour => {
                (&[CONTOUR, MESH, STROKE], "labelspacing labelformat labelcolor textstep facealpha")
            }
            Self::ConstantLine => (&[CONSTANT_LINE, FONT, STROKE], UNDRAWN_OF_TEXT),
        }
    }

    /// The properties that have an effect.
    pub(super) fn specs(self) -> impl Iterator<Item = &'static Spec> {
        self.table()
            .0
            .iter()
            .copied()
            .chain([COMMON])
            .chain(self.has_legend_key().then_some(KEYED))
            .flatten()
    }

    /// Whether every kind has this property.
    pub(super) fn is_common(name: &str) -> bool {
        COMMON.iter().any(|spec| spec.name == name)
    }

    pub(super) fn spec(self, name: &str) -> Option<&'static Spec> {
        self.specs().find(|spec| spec.name == name)
    }

    /// Every property that a script may name.
    pub(super) fn all_specs(self) -> impl Iterator<Item = Spec> {
        let listed =
            |names: &'static str, kind| names.split_whitespace().map(move |name| empty(name, kind));
        let without_effect =
            if matches!(self, Self::Figure | Self::Waitbar) { WINDOW_DRESSING } else { "" };
        let kept = listed(INTERACTION, Type::Any).chain(listed(without_effect, Type::Any));
        self.specs().copied().chain(kept).chain(listed(self.table().1, Type::Undrawn))
    }
}

const fn word(name: &'static str, kind: Type, initial: &'static str) -> Spec {
    Spec { name, kind, initial: Initial::Text(initial) }
}

const fn numbers(name: &'static str, kind: Type, initial: &'static [f64]) -> Spec {
    Spec { name, kind, initial: Initial::Numbers(initial) }
}

const fn empty(name: &'static str, kind: Type) -> Spec {
    numbers(name, kind, &[])
}

const fn automatic(name: &'static str, kind: Type) -> Spec {
    Spec { name, kind, initial: Initial::Automatic }
}

/// One of some words, at first the first.
const fn choice(name: &'static str, words: &'static [&'static str]) -> Spec {
    word(name, Type::Choice(words), words[0])
}

const fn on(name: &'static str) -> Spec {
    word(name, Type::Switch, "on")
}

const fn off(name: &'static str) -> Spec {
    word(name, Type::Switch, "off")
}

const fn size(name: &'static str, initial: &'static [f64]) -> Spec {
    numbers(name, Type::Size, initial)
}

const PAINT: Type = Type::Color(&["none"]);
const DATA_PAINT: Type = Type::Color(&["none", "auto", "flat", "interp", "texturemap"]);
const NUMBER: Type = Type::Finite(1);
const BLACK: &[f64] = &[0.0; 3];
const INK: &[f64] = &[0.15; 3];
const WHITE: &[f64] = &[1.0; 3];
const LINE_STYLES: &[&str] = &["-", "--", ":", "-.", "none"];
const INTERPRETERS: &[&str] = &["tex", "latex", "none"];
const FONT_WEIGHTS: &[&str] = &["normal", "bold", "light", "demi"];
const TICK_DIRECTIONS: &[&str] = &["out", "in", "both", "none"];
const UNITS: Type = Type::Choice(&["pixels", "normalized", "inches", "centimeters", "points"]);
#[rustfmt::skip]
const MARKERS: Type = Type::Choice(&[
    "none", "+", "o", "*", ".", "x", "|", "_", "s", "square", "d", "diamond", "^", "v", ">", "<", "p", "pentagram", "h",
    "hexagram",
]);
#[rustfmt::skip]
const LEGEND_LOCATIONS: &[&str] = &[
    "best", "north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest", "bestoutside",
    "northoutside", "southoutside", "eastoutside", "westoutside", "northeastoutside", "northwestoutside",
    "southeastoutside", "southwestoutside", "none",
];

const COMMON: &[Spec] = &[
    empty("type", Type::ReadOnly),
    empty("parent", Type::Row),
    empty("children", Type::Row),
    word("tag", Type::Text, ""),
    word("displayname", Type::Text, ""),
    empty("userdata", Type::Any),
    on("visible"),
    on("clipping"),
    choice("handlevisibility", &["on", "off", "callback"]),
];

const KEYED: &[Spec] = &[empty("annotation", Type::ReadOnly)];
const ANNOTATION: &[Spec] = &[empty("legendinformation", Type::ReadOnly)];
const LEGEND_ENTRY: &[Spec] = &[choice("icondisplaystyle", &["on", "off", "children"])];

const ROOT: &[Spec] = &[
    empty("currentfigure", Type::Row),
    numbers("screensize", Type::ReadOnly, &[1.0, 1.0, super::SCREEN[0], super::SCREEN[1]]),
    numbers("monitorpositions", Type::ReadOnly, &[1.0, 1.0, super::SCREEN[0], super::SCREEN[1]]),
    numbers("screenpixelsperinch", Type::ReadOnly, &[super::PIXELS_PER_INCH]),
    choice("units", &["pixels"]),
];

const FIGURE: &[Spec] = &[
    word("name", Type::Text, ""),
    on("numbertitle"),
    empty("number", Type::ReadOnly),
    empty("currentaxes", Type::Row),
    numbers("color", PAINT, WHITE),
    empty("colormap", Type::Colors),
    numbers("position", Type::Finite(4), &[300.0, 200.0, 560.0, 420.0]),
    word("units", UNITS, "pixels"),
    automatic("paperposition", Type::Finite(4)),
    word("paperunits", UNITS, "inches"),
    choice("nextplot", &["add", "new", "replace", "replacechildren"]),
];

const AXES: &[Spec] = &[
    numbers("position", Type::Finite(4), &[0.13, 0.11, 0.775, 0.815]),
    numbers("outerposition", Type::Finite(4), &[0.0, 0.0, 1.0, 1.0]),
    numbers("tightinset", Type::ReadOnly, &[0.08, 0.09, 0.02, 0.06]),
    word("units", UNITS, "normalized"),
    numbers("color", PAINT, WHITE),
    off("box"),
    choice("layer", &["bottom", "top"]),
    choice("nextplot", &["replace", "add", "replacechildren", "replaceall", "new"]),
    numbers("view", Type::Finite(2), &[0.0, 90.0]),
    automatic("clim", Type::Limits),
    automatic("dataaspectratio", Type::Finite(3)),
    automatic("plotboxaspectratio", Type::Finite(3)),
    empty("colormap", Type::Colors),
    choice("colorscale", &["linear", "log"]),
    empty("colororder", Type::Colors),
    size("colororderindex", &[1.0]),
    size("linewidth", &[0.5]),
    choice("tickdir", TICK_DIRECTIONS),
    numbers("ticklength", Type::Finite(2), &[0.01, 0.025]),
    choice("ticklabelinterpreter", INTERPRETERS),
    numbers("gridcolor", PAINT, INK),
    size("gridalpha", &[0.15]),
    choice("gridlinestyle", LINE_STYLES),
    numbers("minorgridcolor", PAINT, INK),
    size("minorgridalpha", &[0.25]),
    word("minorgridlinestyle", Type::Choice(LINE_STYLES), ":"),
    size("labelfontsizemultiplier", &[1.1]),
    size("titlefontsizemultiplier", &[1.1]),
    choice("titlefontweight", &["bold", "normal"]),
    choice("xaxislocation", &["bottom", "top", "origin"]),
    choice("yaxislocation", &["left", "right", "origin"]),
    empty("title", Type::Lines),
    empty("subtitle", Type::Lines),
    empty("legend", Type::ReadOnly),
    automatic("rtick", Type::Row),
    automatic("rlim", Type::Limits),
    empty("thetatick", Type::Row),
    choice("thetadir", &["counterclockwise", "clockwise"]),
    choice("thetazerolocation", &["right", "top", "left", "bottom"]),
];

macro_rules! axis_properties {
    ($axis:literal) => {
        &[
            automatic(concat!($axis, "lim"), Type::Limits),
            automatic(concat!($axis, "tick"), Type::Row),
            automatic(concat!($axis, "ticklabel"), Type::Lines),
            numbers(concat!($axis, "ticklabelrotation"), NUMBER, &[0.0]),
            choice(concat!($axis, "limitmethod"), &["tickaligned", "tight", "padded"]),
            choice(concat!($axis, "scale"), &["linear", "log"]),
            choice(concat!($axis, "dir"), &["normal", "reverse"]),
            numbers(concat!($axis, "color"), PAINT, INK),
            off(concat!($axis, "grid")),
            off(concat!($axis, "minorgrid")),
            off(concat!($axis, "minortick")),
            empty(concat!($axis, "label"), Type::Lines),
            empty(concat!($axis, "axis"), Type::ReadOnly),
        ]
    };
}

const X_AXIS: &[Spec] = axis_properties!("x");
const Y_AXIS: &[Spec] = axis_properties!("y");
const Z_AXIS: &[Spec] = axis_properties!("z");

/// What one axis may set for itself in place of the property of its axes.
const RULER: &[Spec] = &[
    size("fontsize", &[10.0]),
    choice("fontweight", FONT_WEIGHTS),
    size("linewidth", &[0.5]),
    choice("tickdir", TICK_DIRECTIONS),
    numbers("ticklength", Type::Finite(2), &[0.01, 0.025]),
    choice("ticklabelinterpreter", INTERPRETERS),
];

const FONT: &[Spec] = &[
    size("fontsize", &[10.0]),
    choice("fontweight", FONT_WEIGHTS),
    choice("fontangle", &["normal", "italic", "oblique"]),
    choice("interpreter", INTERPRETERS),
];

const STROKE: &[Spec] = &[choice("linestyle", LINE_STYLES), size("linewidth", &[0.5])];

const MARKER: &[Spec] = &[
    word("marker", MARKERS, "none"),
    size("markersize", &[6.0]),
    word("markeredgecolor", DATA_PAINT, "auto"),
    word("markerfacecolor", DATA_PAINT, "none"),
];

const FACE: &[Spec] = &[
    word("facecolor", DATA_PAINT, "flat"),
    numbers("edgecolor", DATA_PAINT, BLACK),
    size("facealpha", &[1.0]),
    size("edgealpha", &[1.0]),
];

const SERIES: &[Spec] = &[
    empty("xdata", Type::Row),
    empty("ydata", Type::Row),
    empty("zdata", Type::Row),
    numbers("color", PAINT, BLACK),
];

const MESH: &[Spec] = &[
    empty("xdata", Type::Matrix),
    empty("ydata", Type::Matrix),
    empty("zdata", Type::Matrix),
    empty("cdata", Type::Matrix),
    choice("cdatamapping", &["scaled", "direct"]),
];

const LINE: &[Spec] =
    &[automatic("markerindices", Type::Row), empty("maximumnumpoints", Type::Row)];

const TEXT: &[Spec] = &[
    word("string", Type::Lines, ""),
    numbers("position", Type::Point, &[0.0; 3]),
    choice("units", &["data", "normalized", "pixels", "inches", "centimeters", "points"]),
    numbers("color", PAINT, BLACK),
    word("backgroundcolor", PAINT, "none"),
    word("edgecolor", PAINT, "none"),
    size("margin", &[3.0]),
    empty("extent", Type::ReadOnly),
    numbers("rotation", NUMBER, &[0.0]),
    choice("horizontalalignment", &["left", "center", "right"]),
    choice("verticalalignment", &["middle", "top", "cap", "baseline", "bottom"]),
    off("clipping"),
];

const PATCH: &[Spec] = &[
    numbers("facecolor", DATA_PAINT, BLACK),
    empty("faces", Type::Matrix),
    empty("vertices", Type::Matrix),
    empty("facevertexcdata", Type::Matrix),
];

const SURFACE: &[Spec] = &[choice("meshstyle", &["both", "row", "column"])];

const IMAGE: &[Spec] = &[
    empty("cdata", Type::Matrix),
    choice("cdatamapping", &["direct", "scaled"]),
    numbers("alphadata", Type::Matrix, &[1.0]),
    empty("xdata", Type::Row),
    empty("ydata", Type::Row),
];

const RECTANGLE: &[Spec] = &[
    numbers("position", Type::Finite(4), &[0.0, 0.0, 1.0, 1.0]),
    numbers("curvature", Type::Row, &[0.0, 0.0]),
    word("facecolor", PAINT, "none"),
];

const SCATTER: &[Spec] = &[
    word("marker", MARKERS, "o"),
    word("markeredgecolor", DATA_PAINT, "flat"),
    numbers("sizedata", Type::Row, &[36.0]),
    empty("cdata", Type::Matrix),
    size("markerfacealpha", &[1.0]),
    size("markeredgealpha", &[1.0]),
];

const BASE: &[Spec] = &[numbers("basevalue", NUMBER, &[0.0]), on("showbaseline")];

const BAR: &[Spec] = &[
    size("barwidth", &[0.8]),
    off("horizontal"),
    word("barlayout", Type::ReadOnly, "grouped"),
    empty("cdata", Type::Matrix),
    empty("xendpoints", Type::ReadOnly),
    empty("yendpoints", Type::ReadOnly),
];

const HISTOGRAM: &[Spec] = &[
    empty("data", Type::ReadOnly),
    empty("binedges", Type::ReadOnly),
    empty("bincounts", Type::ReadOnly),
    empty("values", Type::ReadOnly),
    empty("numbins", Type::ReadOnly),
    empty("binwidth", Type::ReadOnly),
    empty("binlimits", Type::ReadOnly),
    choice(
        "normalization",
        &["count", "probability", "percentage", "countdensity", "pdf", "cumcount", "cdf"],
    ),
    choice("displaystyle", &["bar", "stairs"]),
    choice("orientation", &["vertical", "horizontal"]),
    size("facealpha", &[0.6]),
];

const STEM: &[Spec] = &[word("marker", MARKERS, "o")];

const ERROR_BAR: &[Spec] = &[
    empty("ldata", Type::Row),
    empty("udata", Type::Row),
    empty("xldata", Type::Row),
    empty("xudata", Type::Row),
    size("capsize", &[6.0]),
];

const QUIVER: &[Spec] = &[
    empty("udata", Type::Row),
    empty("vdata", Type::Row),
    empty("wdata", Type::Row),
    on("autoscale"),
    size("autoscalefactor", &[0.9]),
    on("showarrowhead"),
    size("maxheadsize", &[0.2]),
];

const CONTOUR: &[Spec] = &[
    empty("levellist", Type::Row),
    empty("contourmatrix", Type::ReadOnly),
    off("fill"),
    word("linecolor", DATA_PAINT, "auto"),
    off("showtext"),
    empty("textlist", Type::Row),
    choice("zlevelmode", &["none", "auto", "floor"]),
];

const CONSTANT_LINE: &[Spec] = &[
    numbers("value", NUMBER, &[0.0]),
    choice("interceptaxis", &["x", "y"]),
    numbers("color", PAINT, INK),
    size("alpha", &[0.7]),
    word("label", Type::Lines, ""),
    choice("labelhorizontalalignment", &["right", "center", "left"]),
    choice("labelverticalalignment", &["top", "middle", "bottom"]),
    choice("labelorientation", &["aligned", "horizontal"]),
];

const LEGEND: &[Spec] = &[
    word("tag", Type::Text, "legend"),
    empty("string", Type::Lines),
    empty("title", Type::Lines),
    choice("location", LEGEND_LOCATIONS),
    numbers("position", Type::Finite(4), &[0.72, 0.78, 0.17, 0.12]),
    choice("units", &["normalized"]),
    choice("orientation", &["vertical", "horizontal"]),
    size("numcolumns", &[1.0]),
    size("fontsize", &[9.0]),
    on("box"),
    on("autoupdate"),
    numbers("color", PAINT, WHITE),
    numbers("edgecolor", PAINT, &[0.75; 3]),
    numbers("textcolor", PAINT, BLACK),
];

const COLORBAR: &[Spec] = &[
    word("tag", Type::Text, "colorbar"),
    choice(
        "location",
        &[
            "eastoutside",
            "westoutside",
            "northoutside",
            "southoutside",
            "east",
            "west",
            "north",
            "south",
        ],
    ),
    automatic("ticks", Type::Row),
    automatic("ticklabels", Type::Lines),
    automatic("limits", Type::Limits),
    choice("direction", &["normal", "reverse"]),
    numbers("color", PAINT, INK),
    empty("label", Type::Lines),
    empty("title", Type::Lines),
];

/// Properties for a mouse and a keyboard, which a picture has no use for.
const INTERACTION: &str = "beingdeleted busyaction buttondownfcn contextmenu uicontextmenu \
                           createfcn deletefcn hittest interruptible pickableparts selected \
                           selectionhighlight erasemode";

const WINDOW_DRESSING: &str = "menubar toolbar dockcontrols renderer renderermode doublebuffer \
                               backingstore resize windowstyle windowstate integerhandle filename \
                               graphicssmoothing inverthardcopy pointer papersize papertype \
                               paperorientation currentcharacter currentobject currentpoint \
                               selectiontype";

const UNDRAWN_OF_FIGURE: &str = "alphamap closerequestfcn keypressfcn keyreleasefcn resizefcn \
                                 sizechangedfcn windowbuttondownfcn windowbuttonmotionfcn \
                                 windowbuttonupfcn windowkeypressfcn windowkeyreleasefcn \
                                 windowscrollwheelfcn pointershapecdata pointershapehotspot";

const UNDRAWN_OF_AXES: &str = "fontname fontunits fontsmoothing fontsizemode alim alimmode alphamap alphascale \
     ambientlightcolor boxstyle cameraposition camerapositionmode cameratarget cameratargetmode \
     cameraupvector cameraupvectormode cameraviewangle cameraviewanglemode clippingstyle \
     currentpoint gridalphamode gridcolormode gridlinewidth minorgridlinewidth minorgridalphamode \
     minorgridcolormode interactions layout linestyleorder linestyleorderindex nextseriesindex \
     positionconstraint activepositionproperty looseinset projection sortmethod drawmode \
     tickdirmode titlehorizontalalignment toolbar xcolormode ycolormode zcolormode";

const UNDRAWN_OF_KEY: &str = "fontname fontunits itemtokensize iconcolumnwidth textposition \
                              backgroundalpha position units box axislocation tickdirection \
                              ticklength ticklabelinterpreter layout";

const UNDRAWN_OF_TEXT: &str = "fontname fontunits fontsmoothing editing";

const UNDRAWN_OF_SERIES: &str = "linejoin linesmoothing alignvertexcenters seriesindex \
                                 xdatasource ydatasource zdatasource cdatasource sizedatasource \
                                 alphadata alphadatamapping baseline jitter jitteramount";

const UNDRAWN_OF_FACES: &str = "alphadata alphadatamapping facevertexalphadata ambientstrength backfacelighting \
     diffusestrength edgelighting facelighting facenormals facenormalsmode \
     specularcolorreflectance specularexponent specularstrength vertexnormals vertexnormalsmode \
     linejoin alignvertexcenters xdatasource ydatasource zdatasource cdatasource";
