#!/usr/bin/env bash
# Runs the released yurtgate of this checkout's version, which it fetches and verifies once.
# The GitHub Action and the pre-commit hook use it. YURTGATE_REPOSITORY is the address that has the releases.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^const Pack = "\(.*\)"/\1/p' "$root/internal/version/version.go")

# Exit code 1 would mean findings.
fail() {
  echo "yurtgate: $1" >&2
  exit 2
}

repository=${YURTGATE_REPOSITORY:-$(git config --file "$root/.git/config" remote.origin.url)} ||
  fail "set YURTGATE_REPOSITORY to the address of the repository that has the releases"
repository=$(sed -E 's#^(ssh://)?git@([^:/]+)[:/]#https://\2/#; s#(\.git)?/?$##' <<<"$repository")

case $(uname -s) in
  Linux) os=linux ;;
  Darwin) os=darwin ;;
  *) fail "this script runs on Linux and macOS" ;;
esac
arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
archive=yurtgate_${version}_${os}_$arch.tar.gz
folder=${XDG_CACHE_HOME:-$HOME/.cache}/yurtgate/releases/${repository//[^A-Za-z0-9.-]/_}/$version-$os-$arch

if [[ ! -x $folder/yurtgate ]]; then
  mkdir -p "$folder"
  scratch=$(mktemp -d "$folder/fetch.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  for file in checksums.txt "$archive"; do
    url=$repository/releases/download/v$version/$file
    curl --fail --silent --show-error --location --retry 3 --output "$scratch/$file" "$url" || fail "cannot fetch $url"
  done
  sum=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$scratch/$archive")
  grep -qxF "${sum%% *}  $archive" "$scratch/checksums.txt" || fail "$archive does not have the sum that checksums.txt gives it"
  tar -xzf "$scratch/$archive" -C "$scratch" yurtgate
  mv "$scratch/yurtgate" "$folder/yurtgate"
  rm -rf "$scratch"
fi
exec "$folder/yurtgate" "$@"
