name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  release:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check that the tag is the version in PulumiPolicy.yaml
        run: |
          grep --fixed-strings --line-regexp "version: ${GITHUB_REF_NAME#v}" PulumiPolicy.yaml
      - run: make dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*.*
        env:
          GH_TOKEN: ${{ github.token }}
