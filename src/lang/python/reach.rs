//! Which of Python's functions, and of its common packages, may declare resources.

use super::BUILTINS;
use crate::ir::{Name, PULUMI_SDK, Reach};
use crate::lang::sdk_reach::{self, lists};

const PLAIN_BUILTINS: &str = "abs all any ascii bin bool bytearray bytes callable chr complex dir
    divmod float format hasattr hash hex id input int isinstance issubclass len oct open ord pow print range repr round
    str contains delete";
const CONTAINER_BUILTINS: &str =
    "delattr dict enumerate filter frozenset getattr iter list map max min
    next object reversed set setattr slice sorted sum super tuple type vars zip";
/// The standard library, and packages that parse, format, check or fetch.
const PLAIN_PACKAGES: &str = "__future__ abc argparse array ast base64 binascii bisect calendar codecs configparser csv
    datetime decimal difflib email enum errno fnmatch fractions getpass glob gzip hashlib hmac html http inspect io
    ipaddress json math mimetypes os pathlib platform posixpath pprint random re secrets shlex shutil socket
    ssl statistics string struct subprocess sys tarfile tempfile textwrap time tomllib traceback unicodedata urllib
    uuid xml zipfile zlib zoneinfo
    aiohttp azure bcrypt boto3 botocore cerberus certifi chevron colorama cryptography dateutil dns git github google
    httpx hvac inflection jinja2 jmespath jsonschema jwt kubernetes mako netaddr numpy packaging pandas paramiko
    parliament passlib pendulum psycopg psycopg2 pymysql pytz requests rich ruamel semver slugify structlog tabulate
    termcolor toml tomli tomlkit urllib3 xmltodict yaml";
const CONTAINER_PACKAGES: &str = "asyncio attr attrs collections concurrent contextlib copy dataclasses deepmerge
    functools heapq itertools mergedeep operator pydantic pydantic_settings queue threading types typing
    typing_extensions";
const STATE: &str = "os.chdir os.environ.pop os.environ.setdefault os.environ.update os.putenv os.unsetenv random.seed
    random.setstate dotenv.load_dotenv";
/// To leave early is to declare less.
const EXITS: &str = "os._exit sys.exit";

const PLAIN_METHODS: &str = "append apply capitalize casefold copy count debug decode dict digest encode endswith
    error exception exists extend find format hexdigest index info insert isalnum isalpha isdigit items join joinpath
    json keys ljust lower lstrip model_copy model_dump model_dump_json partition pop read read_bytes read_text
    register_outputs remove removeprefix removesuffix replace resolve rfind rjust rpartition rsplit rstrip setdefault
    sort split splitlines startswith strftime strip title update upper values warn warning zfill";

pub fn reach_of(package: &str, path: &[Name]) -> Reach {
    let first = path.first().map_or("", |first| first);
    let dotted = format!("{package}.{}", path.join("."));
    let provider = package
        .strip_prefix("pulumi_")
        .or(package.strip_prefix("pulumiverse_"));
    if let Some(provider) = provider {
        return sdk_reach::of_provider(provider, path);
    }
    let is_error = ["Error", "Exception", "Exit", "Warning"]
        .iter()
        .any(|end| first.ends_with(end));
    match package {
        PULUMI_SDK => sdk_reach::of_core(path),
        BUILTINS if first == "print" => Reach::Log,
        "logging" | "loguru" | "warnings" => Reach::Log,
        BUILTINS if matches!(first, "eval" | "exec" | "globals" | "locals") => Reach::Variables,
        BUILTINS if is_error || lists(PLAIN_BUILTINS, first) => Reach::Result,
        BUILTINS if path.is_empty() || lists(CONTAINER_BUILTINS, first) => Reach::Container,
        _ if lists(EXITS, &dotted) => Reach::Resources,
        _ if lists(STATE, &dotted) => Reach::State,
        "importlib" if matches!(first, "metadata" | "resources") => Reach::Result,
        _ if lists(PLAIN_PACKAGES, package) => sdk_reach::of_plain_package(path),
        _ if lists(CONTAINER_PACKAGES, package) => Reach::Container,
        _ => Reach::Resources,
    }
}

pub fn is_plain_method(name: &str) -> bool {
    sdk_reach::is_getter(name) || lists(PLAIN_METHODS, name)
}

pub fn is_changing_method(name: &str) -> bool {
    matches!(
        name,
        "__next__" | "pop" | "popitem" | "popleft" | "read" | "readline" | "setdefault"
    )
}
