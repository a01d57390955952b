//! Schemas: their readers, the embedded tables, and the one that a project uses.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod embedded;
mod majors;
mod project;
mod python;
mod readers;
#[path = "../support/mod.rs"]
mod sandbox;
mod support;
