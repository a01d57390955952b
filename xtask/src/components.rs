//! Gives a packaged component the facts of the children that its inputs reach.

use anyhow::{Context, Result, ensure};
use pulint::schema::facts::{self, Passing};
use pulint::schema::{Package, Replacement, Shape};

use crate::terraform::is_within;

pub fn add_facts(package: &mut Package, children: &Package) -> Result<()> {
    for resource in &mut package.resources {
        let Shape::Object(inputs) = resource.inputs else {
            continue;
        };
        let inputs = &package.objects[inputs as usize].properties;
        let passings = facts::passings(&resource.token);
        let is_listed = |name: &str| passings.iter().any(|other| is_within(other.input, name));
        for passing in &passings {
            let child = children
                .resources
                .iter()
                .find(|child| child.token == passing.child);
            let child = &child
                .with_context(|| format!("no type {}", passing.child))?
                .replacement;
            if passing.input == "*" {
                for input in inputs.iter().filter(|input| !is_listed(&input.name)) {
                    copy(&mut resource.replacement, child, &input.name, &input.name);
                }
                continue;
            }
            let Passing { input, reaches, .. } = *passing;
            let is_input = inputs.iter().any(|own| is_within(input, &own.name));
            ensure!(is_input, "{} has no input {input}", resource.token);
            copy(&mut resource.replacement, child, input, reaches);
        }
    }
    Ok(())
}

/// Defaults stay behind, since a component has its own.
fn copy(own: &mut Replacement, child: &Replacement, input: &str, reaches: &str) {
    for (own, known) in [
        (&mut own.by_provider, &child.by_provider),
        (&mut own.sometimes_by_provider, &child.sometimes_by_provider),
        (&mut own.in_place, &child.in_place),
        (&mut own.when_added, &child.when_added),
        (&mut own.when_removed, &child.when_removed),
    ] {
        for path in known {
            if is_within(path, reaches) {
                own.push(format!("{input}{}", &path[reaches.len()..]));
            } else if is_within(reaches, path) && child.in_place.contains(path) {
                own.push(input.to_owned());
            }
        }
    }
}
