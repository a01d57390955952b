#!/usr/bin/env bash
# Keeps one comment on the pull request for each folder that is checked. Lacking the right to is no failure.
set -euo pipefail
give_up() { echo "::notice title=pulint::No comment was written: $1. The plan is in the job summary."; exit 0; }
pick() { jq -r "$@" | tr -d '\r'; }

number=$(pick '.pull_request.number // empty' "$GITHUB_EVENT_PATH")
[ -n "$number" ] || exit 0
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
api() {
    curl --fail --silent --header @<(printf 'Authorization: Bearer %s' "$TOKEN") \
        --header 'Accept: application/vnd.github+json' "$@"
}

marker='<!-- pulint -->'
[ "$FOLDER" = . ] || marker="<!-- pulint $(printf %s "$FOLDER" | git hash-object --stdin) -->"
body=$(mktemp "$RUNNER_TEMP/pulint-comment.XXXXXX")
{
    echo "$marker"
    if [ -n "$REPORT" ]; then
        tail -n +2 "$REPORT"
    else
        printf '### pulint: could not run\n\nNothing was checked. The log of the job says why.\n'
    fi
} | jq --raw-input --slurp '{body: .}' >"$body"

# Anyone can write the marker, so the author counts too. Only a person's token has a user.
user=$(api "$GITHUB_API_URL/user" | pick .login) || user=
own=
for ((page = 1; ; page++)); do
    comments=$(api "$issues/$number/comments?per_page=100&page=$page") || give_up "the comments cannot be read"
    # shellcheck disable=SC2016
    own=$(pick --arg marker "$marker" --arg user "$user" '
        map(select((.body | startswith($marker)) and (.user.type == "Bot" or .user.login == $user))) | .[0].id // empty
    ' <<<"$comments")
    [[ -z $own && $(pick length <<<"$comments") == 100 ]] || break
done
if [ -n "$own" ]; then
    request=(--request PATCH "$issues/comments/$own")
else
    request=("$issues/$number/comments")
fi
api --output /dev/null --header 'Content-Type: application/json' --data-binary "@$body" "${request[@]}" ||
    give_up "the token may not write to pull requests, as on one from a fork"
