//! The properties that come in threes, one for each axis.

/// The names of the properties that each of x, y and z has.
pub struct AxisNames {
    pub letter: &'static str,
    pub data: &'static str,
    pub limits: &'static str,
    pub limit_method: &'static str,
    pub ticks: &'static str,
    pub labels: &'static str,
    pub rotation: &'static str,
    pub scale: &'static str,
    pub direction: &'static str,
    pub color: &'static str,
    pub grid: &'static str,
    pub minor_grid: &'static str,
    pub minor_ticks: &'static str,
    pub label: &'static str,
}

macro_rules! axis_names {
    ($axis:literal) => {
        AxisNames {
            letter: $axis,
            data: concat!($axis, "data"),
            limits: concat!($axis, "lim"),
            limit_method: concat!($axis, "limitmethod"),
            ticks: concat!($axis, "tick"),
            labels: concat!($axis, "ticklabel"),
            rotation: concat!($axis, "ticklabelrotation"),
            scale: concat!($axis, "scale"),
            direction: concat!($axis, "dir"),
            color: concat!($axis, "color"),
            grid: concat!($axis, "grid"),
            minor_grid: concat!($axis, "minorgrid"),
            minor_ticks: concat!($axis, "minortick"),
            label: concat!($axis, "label"),
        }
    };
}

pub const AXES: [AxisNames; 3] = [axis_names!("x"), axis_names!("y"), axis_names!("z")];
