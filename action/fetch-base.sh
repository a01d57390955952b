#!/usr/bin/env bash
# Fetches as much history as the merge base needs, and gives the base's name as the output `base`.
set -euo pipefail
fail() { echo "::error title=pulint::$1"; exit 1; }
event() { jq -r "$1 // empty" "$GITHUB_EVENT_PATH" | tr -d '\r'; }

head=$(git rev-parse HEAD) || fail "There is no checkout. Put actions/checkout before this step."
wanted=${BASE:-${GITHUB_BASE_REF:-$(event '.merge_group.base_sha // .before')}}
# The push that starts a branch has nothing before it.
[[ ! $wanted =~ ^0+$ ]] || wanted=$(event .repository.default_branch)
[ -n "$wanted" ] || fail "The event $GITHUB_EVENT_NAME has no base. Give one as the input 'base'."
if [[ $wanted =~ ^[0-9a-f]{40,64}$ ]]; then
    base=$wanted source=$wanted
else
    base=origin/${wanted#origin/} source=+refs/heads/${wanted#origin/}:refs/remotes/origin/${wanted#origin/}
fi
proposed=$(event .pull_request.head.sha)

# An empty value drops the header that the checkout may have left, which would be sent beside this one.
header=http.$GITHUB_SERVER_URL/.extraheader
export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$header
GIT_CONFIG_VALUE_1="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
export GIT_CONFIG_VALUE_1

fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" || fail "Cannot fetch the base."; }
is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
has_proposal() { [ -z "$proposed" ] || git merge-base --is-ancestor "$proposed" HEAD 2>/dev/null; }

if is_shallow; then
    fetch --depth=50 origin "$source" "$head"
    if is_shallow && ! { git merge-base "$base" HEAD >/dev/null && has_proposal; }; then
        fetch --unshallow origin "$source" "$head"
    fi
else
    fetch origin "$source"
fi
# On pull_request_target the default checkout is the base itself, which would plan as no change.
has_proposal || fail "The checkout does not hold the pull request. Run on pull_request, or check out its head."
echo "base=$base" >>"$GITHUB_OUTPUT"
