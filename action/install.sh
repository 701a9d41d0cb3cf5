#!/usr/bin/env bash
# Puts a release of plumbline on the job's PATH. It is downloaded only if the runner's tool cache lacks it.
set -euo pipefail

fail() {
  echo "error: $1" >&2
  exit 2
}

version=${PLUMBLINE_VERSION:-$(sed -n 's/^version: //p' "$GITHUB_ACTION_PATH/PulumiPolicy.yaml" | tr -d '\r')}
version=${version#v}
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$ ]] || fail "the input 'version' must be a release's number, such as 1.2.3"

case $RUNNER_OS in
  Linux) os=linux extension=tar.gz ;;
  macOS) os=darwin extension=tar.gz ;;
  Windows) os=windows extension=zip ;;
  *) fail "there is no release for $RUNNER_OS" ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) fail "there is no release for $RUNNER_ARCH" ;;
esac

[[ $PLUMBLINE_REPOSITORY =~ ^[A-Za-z0-9_-]+/[A-Za-z0-9._-]+$ ]] || fail "the input 'repository' must be OWNER/NAME"
name=plumbline-$version-$os-$arch
# A fork's release of the same number is another program.
cache=$RUNNER_TOOL_CACHE/plumbline/$PLUMBLINE_REPOSITORY

if [[ ! -d $cache/$name ]]; then
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/.download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  archive=$name.$extension
  gh release download "v$version" --repo "$PLUMBLINE_REPOSITORY" --pattern "$archive" --pattern checksums.txt --dir "$download"
  if [[ $os == darwin ]]; then sum=(shasum -a 256); else sum=(sha256sum); fi
  digest=$("${sum[@]}" <"$download/$archive")
  grep -qxF "${digest%% *}  $archive" "$download/checksums.txt" || fail "$archive does not match the release's checksums.txt"
  if [[ $extension == zip ]]; then (cd "$download" && unzip -q "$archive"); else (cd "$download" && tar -xzf "$archive"); fi
  # Another job on this runner may have got there first.
  mv "$download/$name" "$cache/" || [[ -d $cache/$name ]]
fi

echo "$cache/$name" >>"$GITHUB_PATH"
