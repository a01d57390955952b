#!/usr/bin/env bash
# Annotates the code and writes the job summary, whose file is the output `report`. It fails if pulint does.
set -euo pipefail

flags=("--base=$BASE")
[ -z "$FAIL_ON" ] || flags+=("--fail-on=$FAIL_ON")
report=$(mktemp "$RUNNER_TEMP/pulint-report.XXXXXX")
planned=0 checked=0
"$PULINT" plan --format markdown "${flags[@]}" -- "$FOLDER" >"$report" || planned=$?
"$PULINT" check --format github "${flags[@]}" -- "$FOLDER" || checked=$?
if ((planned > 1 || checked > 1)); then
    echo "::error title=pulint::pulint could not run. The log says why."
    exit 2
fi
# A plan leaves ignored paths alone.
if ((checked > planned)); then
    printf '\n**The job fails all the same**, for findings that are not about edits. See its annotations.\n' >>"$report"
fi
cat "$report" >>"$GITHUB_STEP_SUMMARY"
echo "report=$report" >>"$GITHUB_OUTPUT"
exit $((planned || checked))
