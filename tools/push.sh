#!/usr/bin/env bash
# Pushes what `make dist` built: the images, the bundle and the chart to a registry, and the catalog to a Git branch.
set -euo pipefail
usage="Usage: make push REGISTRY=HOST/PATH [CATALOG_REMOTE=GIT_URL]"
version=${1:?$usage} registry=${2:?$usage} remote=${3:-}
cd "$(dirname "$0")/.."
dist=$PWD/dist
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for archive in "$dist"/*_"$version"_oci.tar; do
  name=$(basename "$archive" "_${version}_oci.tar")
  mkdir "$scratch/$name"
  tar -xf "$archive" -C "$scratch/$name"
  go tool -modfile=tools/go.mod crane push "$scratch/$name" "$registry/$name:$version"
done

# crane knows by itself that a registry on loopback has no certificate.
plain=false
[[ $registry =~ ^(localhost|127\.0\.0\.1)(:|/|$) ]] && plain=true
helm push --plain-http="$plain" "$dist/yurtgate-$version.tgz" "oci://$registry/charts"

if [[ -n $remote ]]; then
  git init -q "$scratch/catalog"
  cd "$scratch/catalog"
  # Earlier releases stay, since Artifact Hub lists the versions that it finds.
  branch=$(git ls-remote "$remote" refs/heads/catalog)
  if [[ -n $branch ]]; then
    git pull -q --depth 1 "$remote" refs/heads/catalog
  fi
  tar -xzf "$dist/yurtgate-catalog_$version.tar.gz"
  git add -A
  git diff --cached --quiet || git commit -qm "List $version"
  git push -q "$remote" HEAD:refs/heads/catalog
fi
