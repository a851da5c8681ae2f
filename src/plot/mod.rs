//! Figures: a model, a scene of shapes, and the ways to show it.
