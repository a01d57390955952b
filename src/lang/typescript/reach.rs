//! Which of JavaScript's functions, and of its common packages, may declare resources.

use crate::ir::{Name, PULUMI_SDK, Reach};
use crate::lang::sdk_reach::{self, lists};

const PLAIN_GLOBALS: &str = "AbortController AbortSignal AggregateError BigInt Boolean Buffer Date Error Intl JSON Math
    Number RangeError RegExp String Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array
    __dirname __filename atob btoa clearInterval clearTimeout crypto decodeURI decodeURIComponent encodeURI
    encodeURIComponent escape fetch isFinite isNaN parseFloat parseInt performance process typeof unescape";
const CONTAINER_GLOBALS: &str = "Array Map Object Promise Set WeakMap WeakSet queueMicrotask setImmediate setInterval
    setTimeout structuredClone $app $concat $interpolate $jsonParse $jsonStringify $output $resolve";
/// Node's own modules, and packages that parse, format, check or fetch.
const PLAIN_PACKAGES: &str = "assert buffer child_process crypto dns fs http https net os path perf_hooks process
    querystring readline stream string_decoder timers url util zlib
    adm-zip ajv archiver aws-sdk axios bcrypt bcryptjs chalk change-case cidr-tools crypto-js date-fns dayjs debug dedent
    ejs esbuild execa fast-glob fs-extra glob globby googleapis got handlebars ini ip ip-address ip-cidr ip-num
    ipaddr.js joi js-yaml json5 jsonc-parser jsonwebtoken luxon mime mime-types minimatch moment mustache nanoid
    netmask node-fetch node-forge nunjucks object-hash octokit pino semver simple-git slugify smol-toml toml ts-dedent
    undici uuid valibot winston yaml yup zod";
const PLAIN_SCOPES: &str = "@aws-sdk @azure @google-cloud @iarna @kubernetes @octokit @smithy";
const CONTAINER_PACKAGES: &str =
    "deepmerge deepmerge-ts lodash lodash-es ramda remeda ts-deepmerge underscore";
const STATE: &str = "process.chdir chdir process.loadEnvFile";

const PLAIN_METHODS: &str = "apply at catch charAt charCodeAt concat debug digest endsWith entries error every exec
    filter finally find findIndex findLast flat flatMap forEach includes indexOf info join json keys lastIndexOf
    localeCompare log map match matchAll normalize padEnd padStart pop push reduce registerOutputs repeat replace
    replaceAll reverse search set shift slice some sort splice split startsWith substr substring test text then trim
    trimEnd trimStart unshift valueOf values warn";

pub fn reach_of(package: &str, path: &[Name]) -> Reach {
    let package = package.trim_start_matches("node:");
    let (scope, name) = package.split_once('/').unwrap_or(("", package));
    let first = path.first().map_or("", |first| first);
    let dotted = path.join(".");
    match package {
        PULUMI_SDK => sdk_reach::of_core(path),
        _ if matches!(scope, "@pulumi" | "@pulumiverse") => sdk_reach::of_provider(name, path),
        // To leave early is to declare less.
        "" | "process" if matches!(&*dotted, "process.exit" | "exit") => Reach::Resources,
        "" | "process" if lists(STATE, &dotted) => Reach::State,
        "dotenv" => Reach::State,
        "" if first == "console" => Reach::Log,
        "" if first == "eval" => Reach::Variables,
        "" if lists(PLAIN_GLOBALS, first) || dotted == "require.resolve" => Reach::Result,
        "" if lists(CONTAINER_GLOBALS, first) => Reach::Container,
        _ if lists(PLAIN_PACKAGES, package) || lists(PLAIN_SCOPES, scope) => {
            sdk_reach::of_plain_package(path)
        }
        _ if lists(CONTAINER_PACKAGES, package) || package.starts_with("lodash.") => {
            Reach::Container
        }
        _ => Reach::Resources,
    }
}

pub fn is_plain_method(name: &str) -> bool {
    sdk_reach::is_getter(name) || lists(PLAIN_METHODS, name)
}

pub fn is_changing_method(name: &str) -> bool {
    lists(
        "delete next pop push reverse shift sort splice unshift",
        name,
    )
}
