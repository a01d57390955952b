# Functions that install a tool under target/tools and put it on PATH. Sourced from the repository's root.
# shellcheck shell=bash
tools=$PWD/target/tools

step() { printf '\n== %s\n' "$1"; }

from_conda() {
    local prefix=$tools/conda-${1%%=*}
    if [ ! -d "$prefix/bin" ]; then
        command -v micromamba >/dev/null || { echo "install micromamba, or put ${1%%=*} on PATH" >&2; return 1; }
        micromamba create -q -y -p "$prefix" -c conda-forge "$@"
    fi
    PATH=$prefix/bin:$PATH
}

# from_pypi NAME REQUIREMENT...
from_pypi() {
    local prefix=$tools/python-$1
    shift
    [ -d "$prefix" ] || python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$prefix/bin:$PATH
}

need_npm() { command -v npm >/dev/null || from_conda nodejs; }

# The release that dist-workspace.toml names.
need_dist() {
    local version
    version=$(sed -n 's/^cargo-dist-version = "\(.*\)"/\1/p' dist-workspace.toml)
    cargo install -q --locked --debug --root "$tools/cargo-dist" "cargo-dist@$version"
    PATH=$tools/cargo-dist/bin:$PATH
}

# Exports CHROMIUM, the path of the browser. This one comes from Debian, so it is installed for the whole system.
need_chromium() {
    if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq -y --no-install-recommends chromium
    fi
    export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
}

# Exports PULINT, the absolute path of the binary to test: a debug build, unless it is set already.
need_pulint() {
    [ -n "${PULINT:-}" ] || cargo build --locked --package pulint
    PULINT=$(realpath "${PULINT:-target/debug/pulint}")
    export PULINT
}

fail() { echo "FAILED: $*" >&2; exit 1; }
