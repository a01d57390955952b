//! Node's own modules and the common packages, by their names.

use super::files;
use crate::eval::files::{names, reach};
use crate::eval::intrinsics::{encoding, unstable};
use crate::eval::{Args, External, Machine, Val};

pub fn call(
    machine: &mut Machine<'_>,
    function: &Val,
    external: &External,
    args: &Args,
) -> Option<Val> {
    let name = external.path.last().map_or("", |name| name);
    match (external.package.trim_start_matches("node:"), name) {
        ("fs" | "fs-extra", _) => files::of_fs(machine, function, name, args),
        ("path" | "url", _) => files::of_path(machine, name, args),
        ("yaml" | "js-yaml", _) => files::of_parser(machine, name, args),
        ("child_process", _) => Some(reach::call_command(machine, function, args)),
        ("process", "cwd") => Some(names::working_folder(machine, &args.span)),
        ("crypto", "createHash") => {
            let algorithm = machine.arg(args, 0);
            Some(encoding::new_hasher(
                machine,
                algorithm.as_str()?,
                &args.span,
            ))
        }
        ("crypto", "randomUUID" | "randomBytes")
        | ("uuid", "v1" | "v4" | "v7")
        | ("nanoid", "nanoid") => Some(unstable::random(machine, name, args)),
        ("crypto", "randomInt") => Some(unstable::random_among_few(machine, name, args)),
        _ => None,
    }
}
