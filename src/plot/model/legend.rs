//! Which plots a legend lists, and the objects through which a script restyles its entries.

use super::{Graphics, Handle, Kind, Object, Property};

impl Graphics {
    /// The plots that a legend lists, with their labels.
    pub fn legend_entries(&self, legend: Handle) -> Vec<(Handle, String)> {
        let entries = self
            .legend_plots(legend)
            .into_iter()
            .map(|plot| (plot, self[plot].word(Property::DisplayName).into()));
        entries.filter(|entry: &(_, String)| !entry.1.is_empty()).collect()
    }

    /// The plots that were given to a legend, and the named ones made since.
    pub(super) fn legend_plots(&self, legend: Handle) -> Vec<Handle> {
        let axes = self[legend].parent;
        let mut plots: Vec<Handle> = self.linked(legend, "entries").collect();
        if self[legend].is_on(Property::AutoUpdate) {
            let later = self
                .legend_candidates(axes)
                .into_iter()
                .filter(|plot| *plot < Handle(self[legend].number(Property::Newest) as i64));
            plots.extend(later.filter(|&plot| !self[plot].word(Property::DisplayName).is_empty()));
        }
        plots.retain(|&plot| !self.is_hidden_from_legends(plot));
        plots
    }

    fn is_hidden_from_legends(&self, plot: Handle) -> bool {
        let entry = self[plot]
            .part("annotation")
            .and_then(|annotation| self[annotation].part("legendinformation"));
        entry.is_some_and(|entry| self[entry].word(Property::IconDisplayStyle) == "off")
    }

    /// Makes a legend list these plots, and any named plots that are created later.
    pub fn set_legend_entries(&mut self, legend: Handle, plots: Vec<Handle>) {
        self.clear(legend);
        let newest = self.last_id as f64;
        self.edit(legend).link("entries", plots).put(Property::Newest, newest);
    }

    /// The plots of an axes and its twin that a legend can list, the oldest first.
    pub fn legend_candidates(&self, axes: Handle) -> Vec<Handle> {
        let all = self
            .linked(axes, "twin")
            .chain([axes])
            .flat_map(|axes| self[axes].children.iter().copied());
        let is_listed =
            |plot: &Object| plot.kind.has_legend_key() && plot.is_on(Property::HandleVisibility);
        let mut plots: Vec<Handle> = all
            .filter(|&plot| is_listed(&self[plot]) && !self.is_hidden_from_legends(plot))
            .collect();
        plots.sort_by(|a, b| b.cmp(a));
        plots
    }

    /// Creates a text object and a sample line or patch for each entry. Properties set on these
    /// change the legend but not the plot.
    pub fn add_legend_samples(&mut self, legend: Handle) -> Vec<Handle> {
        self.clear(legend);
        for (plot, _) in self.legend_entries(legend) {
            let has_faces = self[plot].kind.spec(Property::FaceColor).is_some();
            for kind in [Kind::Text, if has_faces { Kind::Patch } else { Kind::Line }] {
                let sample = self.add(kind, legend);
                self.edit_silently(sample).props.clear();
                self.edit_silently(sample)
                    .put(Property::HandleVisibility, "off")
                    .link("entries", [plot]);
            }
        }
        self[legend].children.clone()
    }

    /// The plot that a text or a sample in a legend stands for.
    pub(super) fn sampled_plot(&self, sample: Handle) -> Option<Handle> {
        let is_in = |handle: Handle, kind: Kind| self[self[handle].parent].kind == kind;
        self.linked(sample, "entries")
            .next()
            .filter(|&plot| is_in(sample, Kind::Legend) && is_in(plot, Kind::Axes))
    }

    /// A copy of a plot with its sample's overrides applied, and the text object of its label if it
    /// has one.
    pub fn legend_look(&self, legend: Handle, plot: Handle) -> (Object, Option<&Object>) {
        let mut look = self[plot].clone();
        let mut text = None;
        for &sample in
            self[legend].children.iter().filter(|&&sample| self.sampled_plot(sample) == Some(plot))
        {
            match self[sample].kind {
                Kind::Text => text = Some(&self[sample]),
                _ if !self[sample].is_on(Property::Visible) => {
                    [Property::LineStyle, Property::Marker, Property::FaceColor]
                        .into_iter()
                        .for_each(|name| _ = look.put(name, "none"));
                }
                _ => look
                    .put(Property::SizedForLegend, self[sample].is_set(Property::MarkerSize))
                    .props
                    .extend(self[sample].props.clone()),
            }
        }
        (look, text)
    }
}
