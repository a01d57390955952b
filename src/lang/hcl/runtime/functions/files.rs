//! Functions that read files, and templates.

use std::rc::Rc;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use globset::GlobBuilder;

use super::call::{Call, Function, Outcome, Stop};
use super::encoding::hash;
use crate::eval::files::{self, names};
use crate::eval::{V, Val};
use crate::ir::Stmt;
use crate::lang::hcl::lower::lower_template;
use crate::lang::hcl::runtime::here::Here;
use crate::lang::hcl::runtime::sets::known_fields;
use crate::source::EntryKind;

const STEPS_PER_NESTED_TEMPLATE: usize = 2_000;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "file" => |call| Ok(files::read_text(call.machine, call.arg(0)?, call.span)),
        "fileexists" => |call| {
            let kind = Some(EntryKind::File);
            Ok(files::exists(call.machine, call.arg(0)?, kind, call.span))
        },
        "filebase64" => |call| {
            let text = files::read_text(call.machine, call.arg(0)?, call.span);
            match text.as_str() {
                Some(text) => call.string(STANDARD.encode(text.as_bytes())),
                None => Ok(call.machine.derive(call.name, [&text], call.span)),
            }
        },
        "filemd5" | "filesha1" | "filesha256" | "filesha512" | "filebase64sha256"
        | "filebase64sha512" => file_hash,
        "fileset" => |call| file_set(call).or_else(|_| unread_set(call)),
        "templatefile" => |call| {
            let text = files::read_text(call.machine, call.arg(0)?, call.span);
            rendered(call, &text)
        },
        "templatestring" => |call| rendered(call, call.arg(0)?),
        "abspath" => |call| {
            call.text(0)?;
            Ok(names::absolute(call.machine, call.args, call.span))
        },
        "pathexpand" => |call| match call.text(0)? {
            path if path.starts_with('~') => Err(Stop::Unknown),
            path => call.string(path),
        },
        _ => return None,
    })
}

fn file_hash(call: &mut Call<'_, '_>) -> Outcome {
    let name = call.arg(0)?;
    if let Some(bytes) = files::read_bytes(call.machine, name) {
        return call.string(hash(call.name.trim_start_matches("file"), &bytes));
    }
    let content = files::unread(call.machine, name, call.span);
    Ok(call.machine.derive(call.name, [&content], call.span))
}

fn file_set(call: &mut Call<'_, '_>) -> Outcome {
    let pattern = call.text(1)?;
    // Only the folder that the pattern starts with is listed.
    let fixed = pattern
        .split(['*', '?', '[', '{', '\\'])
        .next()
        .unwrap_or_default();
    let (start, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |at| at + 1));
    if start.split('/').any(|step| step == "..") || start.starts_with('/') {
        return Err(Stop::Unknown);
    }
    let glob = GlobBuilder::new(rest).literal_separator(true).build();
    let set =
        globset::GlobSet::new([glob.map_err(|_| Stop::Unknown)?]).map_err(|_| Stop::Unknown)?;
    let parts = [call.arg(0)?.clone(), Val::string(start, call.span)];
    let folder = names::join(call.machine, &parts, false, call.span);
    let is_recursive = rest.contains('/') || rest.contains("**");
    let listed = files::list(call.machine, &folder, is_recursive).ok_or(Stop::Unknown)?;
    let mut found = Vec::new();
    for (name, kind) in listed {
        if kind == EntryKind::File && set.is_match(&name) {
            found.push(call.string(format!("{}{name}", start.trim_start_matches("./")))?);
        }
    }
    call.set(found)
}

fn unread_set(call: &mut Call<'_, '_>) -> Outcome {
    let (folder, pattern) = (call.arg(0)?, call.arg(1)?);
    let fixed = pattern
        .as_str()
        .and_then(|text| text.split(['*', '?', '[', '{']).next());
    let start = fixed
        .and_then(|fixed| fixed.rsplit_once('/'))
        .unwrap_or_default()
        .0;
    let parts = [folder.clone(), Val::string(start, call.span)];
    let folder = names::join(call.machine, &parts, false, call.span);
    let content = files::unread(call.machine, &folder, call.span);
    Ok(call
        .machine
        .derive(call.name, [&content, pattern], call.span))
}

fn rendered(call: &mut Call<'_, '_>, text: &Val) -> Outcome {
    let variables = call.arg(1)?;
    Ok(match render(call, text, variables) {
        // Its parts lie in a file that only stood in for the template.
        Some(result) if matches!(result.kind, V::List(_) | V::Object(_) | V::Choice(_)) => {
            call.machine.derive("template", [&result], call.span)
        }
        Some(result) => Val::new(result.kind, call.span),
        None => call
            .machine
            .derive("template", [text, variables], call.span),
    })
}

fn render(call: &mut Call<'_, '_>, text: &Val, variables: &Val) -> Option<Val> {
    let names = known_fields(call.machine, variables)?;
    let names = names.into_iter().map(|(name, _)| name).collect();
    // A template may read itself, and parsing takes far longer than a step does.
    let is_nested = call.machine.module().facts.is_none();
    let extra = if is_nested {
        STEPS_PER_NESTED_TEMPLATE
    } else {
        0
    };
    call.spend(text.as_str()?.len() / 8 + extra).ok()?;
    let module = Arc::new(lower_template(text.as_str()?, names, call.span.path())?);
    let [Stmt::Expr(function)] = &module.body[..] else {
        return None;
    };
    let scope = match Here::of(call.machine) {
        Some(here) => call.machine.open_shared_scope(Rc::new(here)),
        None => call.machine.open_shared_scope(Rc::new(())),
    };
    let span = call.span;
    Some(call.machine.in_frame(&module, scope, |machine| {
        let function = machine.eval(function);
        machine.call_with(&function, [variables.clone()], span)
    }))
}
