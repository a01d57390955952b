//! What the schema says of one location, in Markdown.

use crate::model::{Answer, CliVersion, OptionName, PathEntry, Resource};
use crate::path::PropertyPath;
use crate::plan::{Consequence, Extent, Requester, consequence_of};
use crate::schema::facts::{Outcome, Way};
use crate::schema::{Fit, Found, facts};

pub fn describe(resource: &Resource, path: &PropertyPath, cli: &CliVersion) -> String {
    // The names come from files, and must not close the code span that shows them.
    let code = |text: &str| {
        format!(
            "`` {} ``",
            text.replace("``", "` `").replace(char::is_control, " ")
        )
    };
    let (name, token) = (code(&resource.spell(path)), code(resource.token()));
    let found = match &resource.type_info.schema {
        Ok(found) => found,
        Err(why) => {
            return format!(
                "{name} of {token} is not checked: {}",
                code(&why.to_string())
            );
        }
    };
    let schema = &found.schema;
    let kind = |root| {
        schema
            .walk(root, path)
            .ok()
            .and_then(|trail| trail.end)
            .map_or("any".into(), |shape| shape.to_string())
    };
    let facts = match schema.fit(path) {
        Fit::Input(trail) => {
            let secret = if trail.is_secret { "secret " } else { "" };
            format!(
                "{name}: {}, {secret}input of {token}\n\n{}",
                kind(&schema.inputs),
                effect(resource, found, path, cli)
            )
        }
        Fit::OutputOnly => {
            format!(
                "{name}: {}, output of {token}\n\nThe provider computes it; the program cannot set it.",
                kind(&schema.outputs)
            )
        }
        Fit::Miss(_) => format!("{name} matches no property of {token}."),
    };
    let caveat = match &found.project_version {
        _ if found.exact => String::new(),
        Some(own) => format!("; the project uses {}", code(own)),
        None => "; the project's version is not known".into(),
    };
    format!(
        "{facts}\n\nSchema: {}{caveat}",
        code(&format!("{} {}", found.provider, found.version))
    )
}

fn effect(resource: &Resource, found: &Found, path: &PropertyPath, cli: &CliVersion) -> String {
    let unignored = effect_unless_ignored(resource, found, path, cli);
    let ignoring = resource.options.paths.iter().filter(|entry| {
        entry.option == OptionName::IgnoreChanges
            && (entry.path.as_ref()).is_ok_and(|ignored| ignored.contains(path))
    });
    let answers: Vec<Answer> = ignoring.map(PathEntry::is_listed).collect();
    if answers.contains(&Answer::Yes) {
        format!("Its changes are ignored, so an edit is not deployed. Without that: {unignored}")
    } else if answers.contains(&Answer::Maybe) {
        format!("Its changes may be ignored. Without that: {unignored}")
    } else {
        unignored
    }
}

fn one_way(resource: &Resource, path: &PropertyPath) -> Option<String> {
    let rules = facts::one_way_rules(resource.token());
    let rule = rules.iter().find(|rule| rule.path.contains(path))?;
    let edit = match rule.way {
        Way::Lower => "Lowering it",
        Way::Off => "Turning it off",
        Way::Narrower => "Narrowing it",
        Way::Fewer => "Taking an entry out",
        Way::Any => "Changing its value",
    };
    let outcome = match rule.outcome {
        Outcome::Replaces => "replaces the resource",
        Outcome::MayReplace => "may replace the resource",
        Outcome::Refused => "fails the update",
        Outcome::MayBeRefused => "may fail the update",
    };
    Some(format!("{edit} {outcome}. Other edits update it in place."))
}

fn effect_unless_ignored(
    resource: &Resource,
    found: &Found,
    path: &PropertyPath,
    cli: &CliVersion,
) -> String {
    let consequence = consequence_of(resource, path, cli);
    if consequence.is_none()
        && let Some(words) = one_way(resource, path)
    {
        return words;
    }
    if let Some(child) = facts::child_reached_by(resource.token(), path)
        && matches!(consequence, Some((Consequence::Replaces(_), Extent::Whole)))
    {
        return format!("Editing it replaces the `{child}` inside.");
    }
    let words = match consequence {
        Some((_, Extent::Parts)) => {
            "Editing some of the values below it replaces the resource, or is refused."
        }
        Some((Consequence::Replaces(Requester::Program), _)) => {
            "Editing it replaces the resource, as `replaceOnChanges` asks."
        }
        Some((Consequence::Replaces(_), _)) => "Editing it replaces the resource.",
        Some((Consequence::MayReplace, _)) => "Editing it replaces the resource for some values.",
        Some((Consequence::Refused, _)) => {
            "It is create-only, and nothing plans a replacement: editing it fails the update."
        }
        Some((Consequence::MayBeRefused, _)) => {
            "It is create-only for some values: editing it may fail the update."
        }
        Some((Consequence::RefusedOrReplaced { from }, _)) => {
            return format!(
                "Editing it replaces the resource from Pulumi CLI 3.{from}.0, and fails the update before."
            );
        }
        None if found.schema.is_known_to_update(path) => {
            "Editing it updates the resource in place."
        }
        None => "Whether editing it replaces the resource is not known.",
    };
    let is_replaced = matches!(
        consequence,
        Some((Consequence::Replaces(_) | Consequence::MayReplace, _))
    );
    if is_replaced
        && facts::holds_data(resource.token())
        && !facts::is_replaced_routinely(resource.token())
    {
        return format!("{words} **The resource holds data.**");
    }
    words.to_owned()
}
