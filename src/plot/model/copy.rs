//! Deep copies of graphics objects, for `copyobj`.

use rustc_hash::FxHashMap;

use super::{Graphics, Handle, Kind, Property};
use crate::error::{Result, bail};

impl Graphics {
    /// Copies objects into `parent`. Links among them are kept, and those to anything else are
    /// dropped.
    pub fn copy(&mut self, originals: &[Handle], parent: Handle) -> Result<Vec<Handle>> {
        // An object whose ancestor is also listed, such as a legend with its axes, is copied as
        // part of that ancestor.
        let is_top = |&original: &Handle| {
            !self.self_and_ancestors(original).skip(1).any(|above| originals.contains(&above))
        };
        let mut tops: Vec<Handle> = originals.iter().copied().filter(is_top).collect();
        tops.sort_unstable_by(|a, b| b.cmp(a));
        tops.dedup();
        for &top in &tops {
            let kind = self[top].kind;
            let holder = &self[self[top].parent];
            if !holder.children.contains(&top) || kind == Kind::Waitbar {
                bail!("copyobj: this {} object cannot be copied on its own", kind.name());
            } else if holder.kind != self[parent].kind {
                bail!(
                    "copyobj: the parent of {} objects must be of type {}",
                    kind.name(),
                    holder.kind.name()
                );
            }
        }

        let mut members = tops.clone();
        let mut next = 0;
        while let Some(object) = members.get(next).map(|&member| &self[member]) {
            members.extend(object.children.iter().copied().chain(object.parts()));
            next += 1;
        }
        // Legends list plots by age, so the copies are made in that order.
        members.sort_unstable_by(|a, b| b.cmp(a));
        let mut copies = FxHashMap::default();
        for &member in &members {
            let copy = match self[member].kind {
                Kind::Figure => self.select_figure(None),
                kind => self.insert_unnumbered(kind, parent),
            };
            copies.insert(member, copy);
        }
        for &member in &members {
            let mut object = self[member].clone();
            if object.kind == Kind::Legend {
                object
                    .link("entries", self.legend_plots(member))
                    .put(Property::Newest, self.last_id as f64);
            }
            object.parent = copies.get(&object.parent).copied().unwrap_or(parent);
            object.children.iter_mut().for_each(|child| *child = copies[child]);
            object.parts.iter_mut().for_each(|part| part.1 = copies[&part.1]);
            object
                .links
                .retain_mut(|link| copies.get(&link.1).map(|&copy| link.1 = copy).is_some());
            object.changed = true;
            self.objects.insert(copies[&member], object);
        }
        if parent != Handle::ROOT {
            self.edit(parent).children.extend(tops.iter().map(|top| copies[top]));
        }
        Ok(originals.iter().map(|original| copies[original]).collect())
    }
}
