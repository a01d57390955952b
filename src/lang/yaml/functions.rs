//! The `fn::` built-ins that are worked out while the program is evaluated.

use crate::eval::files::{self, assets, names};
use crate::eval::intrinsics::{encoding, json};
use crate::eval::{Args, Machine, Val, sdk};
use crate::source::Span;

/// The package of the built-ins, which no program can name.
pub const BUILTINS: &str = "fn::";

/// By its name in lower case, without the prefix.
pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let (span, given) = (&args.span, machine.arg(args, 0));
    match name {
        "readfile" => Some(files::read_text(machine, &given, span)),
        "tobase64" => Some(encoding::to_base64(machine, &given, span)),
        "frombase64" => encoding::from_base64(machine, &given, span),
        "tojson" => {
            let layout = json::Layout {
                sorts_keys: true,
                ..json::Layout::compact()
            };
            Some(json::write(machine, &given, &layout, span))
        }
        _ => assets::new(machine, name, &given, span),
    }
}

/// A member of the variable `pulumi`.
pub fn of_pulumi(machine: &mut Machine<'_>, name: &str, span: &Span) -> Option<Val> {
    match name {
        "project" => sdk::project_name(machine, span),
        "stack" => Some(sdk::stack_name(machine, span)),
        "cwd" => Some(names::working_folder(machine, span)),
        _ => None,
    }
}
