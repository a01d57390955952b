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

fail() { echo "FAILED: $*" >&2; exit 1; }
