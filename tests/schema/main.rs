//! Schemas: their readers, the embedded tables, and the one that a project uses.

#![cfg(test)]

mod embedded;
mod project;
mod python;
mod readers;
mod support;
