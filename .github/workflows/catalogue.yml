name: Refresh the catalogue

on:
  schedule:
    - cron: "17 5 3 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  refresh:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/add-latest-releases
      - run: make generate
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: catalogue-${{ github.run_id }}
        run: |
          if git diff --quiet; then exit 0; fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create "$BRANCH"
          git commit --all --message "Refresh the catalogue" --message "The AWS providers have new releases."
          git push origin "$BRANCH"
          gh pr create --fill --head "$BRANCH"
          # A pull request made with the workflow's token starts no workflow by itself.
          gh workflow run ci.yml --ref "$BRANCH"
