//! Showing, hiding and filling the legend of an axes, for `legend` and for plots with labels.

use crate::plot::model::{Graphics, Handle, Kind, Property};

/// Carries out a command such as `off` or `boxon`. Returns whether `command` is one.
pub fn run_command(graphics: &mut Graphics, axes: Handle, command: &str) -> bool {
    let existing = graphics[axes].part("legend");
    let (name, is_on) = match command {
        "off" => {
            existing.into_iter().for_each(|legend| graphics.delete(legend));
            return true;
        }
        "show" | "on" | "hide" => (Property::Visible, command != "hide"),
        "toggle" => (
            Property::Visible,
            !existing.is_some_and(|legend| graphics[legend].is_on(Property::Visible)),
        ),
        "boxon" | "boxoff" => (Property::Box, command == "boxon"),
        _ => return false,
    };
    let legend = graphics.part(axes, "legend", Kind::Legend);
    if existing.is_none() {
        name_plots(graphics, legend, graphics.legend_candidates(axes), Vec::new());
    }
    graphics.edit(legend).put(name, is_on);
    true
}

/// Lists plots in a legend. Without labels they keep their names, or are numbered if none has one.
pub fn name_plots(
    graphics: &mut Graphics,
    legend: Handle,
    mut plots: Vec<Handle>,
    mut labels: Vec<String>,
) {
    if labels.is_empty()
        && plots.iter().all(|&plot| graphics[plot].word(Property::DisplayName).is_empty())
    {
        labels = (1..=plots.len()).map(|k| format!("data{k}")).collect();
    }
    if !labels.is_empty() {
        plots.truncate(labels.len());
    }
    for (&plot, label) in plots.iter().zip(labels) {
        graphics.edit(plot).put(Property::DisplayName, label.as_str());
    }
    graphics.set_legend_entries(legend, plots);
}

/// Gives an axes a legend of its named plots, unless it has one.
pub fn show_named(graphics: &mut Graphics, axes: Handle) {
    if graphics[axes].part("legend").is_none() {
        run_command(graphics, axes, "show");
    }
}
