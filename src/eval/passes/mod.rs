//! The passes that drive the machine: which files to run, uncalled code, and transforms.

pub mod costly;
pub mod demand;
pub mod libraries;
pub mod repeats;
pub mod sweep;
pub mod transforms;
