#!/usr/bin/env bash
# Compares a preview of a stack with its deployed state, and exits with the worst status of the checks.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 2
}

# GitHub does not enforce a required input.
[[ $GATE_STACK == */*/* ]] || fail "the input 'stack' must be ORG/PROJECT/STACK; on a file backend, ORG is the word organization"
[[ -n $GATE_CONFIG ]] || fail "the input 'config' is empty"

reports=$(mktemp -d "$RUNNER_TEMP/plumbline.XXXXXX")
# Secrets are encrypted in the export and masked in the preview, and neither file outlives this step.
saved=$(mktemp -d "$RUNNER_TEMP/plumbline-state.XXXXXX")
trap 'rm -rf "$saved"' EXIT

plumbline config check "$GATE_CONFIG"
stack=(--non-interactive --cwd "$GATE_WORK_DIR" --stack "$GATE_STACK")
pulumi stack export "${stack[@]}" >"$saved/state.json" || fail "the stack could not be exported"
pulumi stack tag ls --json "${stack[@]}" >"$saved/tags.json" || fail "the stack's tags could not be listed"

worst=0
run() { "$@" || worst=$(($? > worst ? $? : worst)); }

if ! pulumi preview --json --show-sames "${stack[@]}" >"$saved/preview.json"; then
  echo "error: the preview failed; 'pulumi preview' says why" >&2
  worst=2
fi

shared=(--config "$GATE_CONFIG" --organization "${GATE_STACK%%/*}" --stack-tags "$saved/tags.json")
audit=(plumbline audit "${shared[@]}" --project-dir "$GATE_WORK_DIR" --base "$saved/state.json" "$saved/preview.json")
run "${audit[@]}"
run "${audit[@]}" --format markdown >"$reports/report.md" 2>/dev/null
run "${audit[@]}" --format sarif >"$reports/report.sarif" 2>/dev/null

if [[ -n $GATE_PREVIOUS_CONFIG ]]; then
  plan=(plumbline plan "${shared[@]}" --from "$GATE_PREVIOUS_CONFIG" --fail-on-disruption "$saved/state.json")
  run "${plan[@]}"
  echo >>"$reports/report.md"
  run "${plan[@]}" --format markdown >>"$reports/report.md" 2>/dev/null
fi

cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
printf 'markdown=%s\nsarif=%s\n' "$reports/report.md" "$reports/report.sarif" >>"$GITHUB_OUTPUT"
exit "$worst"
