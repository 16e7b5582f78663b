#!/usr/bin/env bash
# Puts takeover on the PATH of a GitHub Actions job.
set -euo pipefail

fail() {
  echo "::error::$*"
  exit 1
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

download() {
  local os arch format=tar.gz archive file want
  case $RUNNER_OS in
    Linux) os=linux ;;
    macOS) os=darwin ;;
    Windows) os=windows format=zip ;;
    *) fail "No release is built for $RUNNER_OS: set version to source." ;;
  esac
  case $RUNNER_ARCH in
    X64) arch=amd64 ;;
    ARM64) arch=arm64 ;;
    *) fail "No release is built for $RUNNER_ARCH: set version to source." ;;
  esac
  archive=takeover_${INPUT_VERSION#v}_${os}_$arch.$format
  for file in checksums.txt "$archive"; do
    curl --fail --silent --show-error --location --proto-redir =https --retry 3 --max-time 300 \
      --output "$file" --url "$INPUT_DOWNLOAD_URL/$INPUT_VERSION/$file" ||
      fail "Cannot download $file of $INPUT_VERSION: check that the release exists."
  done
  want=$(awk -v name="$archive" '$2 == name { print $1 }' checksums.txt)
  [[ -n $want && $(sha256 <"$archive") == "$want" ]] || fail "$archive does not match checksums.txt, so it was not installed."
  if [[ $format == zip ]]; then unzip -q "$archive" takeover.exe -d bin; else tar -xzf "$archive" -C bin takeover; fi
}

home=$(mktemp -d "$RUNNER_TEMP/takeover.XXXXXX")
mkdir "$home/bin"
cd "$home"
bin=$PWD/bin
[[ $RUNNER_OS != Windows ]] || bin=$(cygpath -w "$bin")

if [[ $INPUT_VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  download
elif [[ $INPUT_VERSION == source ]]; then
  command -v go >/dev/null || fail "Building takeover needs Go: run actions/setup-go first."
  GOBIN=$bin go install -C "$GITHUB_ACTION_PATH" ./cmd/takeover
else
  fail "Set the input version to a release, such as v1.2.3, or to source."
fi
bin/takeover --version
echo "$bin" >>"$GITHUB_PATH"
