#!/usr/bin/env bash
# Runs takeover in a GitHub Actions job, and ends with its exit code.
set -euo pipefail

# GitHub drops a summary of over 1 MiB, and indenting can make a line five times as long.
readonly max_summary_bytes=200000

text=$(printf %s "$INPUT_ARGS" | tr -d '\r')
separators=$' \t'
[[ $text != *$'\n'* ]] || separators=$'\n'
IFS=$separators read -r -d '' -a args < <(printf '%s\0' "$text")
if ((${#args[@]} == 0)); then
  echo "::error::The input args names no command."
  exit 1
fi

printed=$(mktemp "$RUNNER_TEMP/takeover.XXXXXX")
trap 'rm -f "$printed"' EXIT

# A name in the repository or the account must not be read as a workflow command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
code=0
takeover "${args[@]}" </dev/null 2>&1 | tee "$printed" || code=$?
printf '\n::%s::\n' "$token"
echo "exit-code=$code" >>"$GITHUB_OUTPUT"

case $code in
  0) meaning="it ran" ;;
  2) meaning="something reached \`--fail-on\`, or \`--check\` found a difference" ;;
  3) meaning="something could not be read" ;;
  *) meaning="it could not run" ;;
esac
if [[ $INPUT_SUMMARY == true ]]; then
  {
    printf '### takeover exited %d: %s\n\n' "$code" "$meaning"
    # Unlike a fence, indentation cannot be closed by the text within it.
    head -c "$max_summary_bytes" "$printed" | LC_ALL=C tr -d '\r' | LC_ALL=C sed 's/^/    /'
    (($(wc -c <"$printed") <= max_summary_bytes)) || printf '\n\nThe rest is in the log.\n'
  } >>"$GITHUB_STEP_SUMMARY"
fi
exit "$code"
