#!/usr/bin/env bash
# The body of `./dev package`: package.sh LIBRARY FOLDER
# It also runs on Alpine, and on macOS, whose bash is version 3.
set -euo pipefail
umask 022

mkdir -p "$2"
library=$(realpath "$1") dist=$(realpath "$2")
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
. tools/packages.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ask_php() { "$PHP" -n -d "extension=$work/opencl.so" -r "echo $1;"; }

# archive NAME FILE...: packs files of the work folder, as root's.
archive() {
  local owner=(--owner=0 --group=0)
  [[ $system != darwin ]] || owner=(--uid 0 --gid 0)
  tar -czf "$dist/$1" "${owner[@]}" -C "$work" "${@:2}"
  echo "$dist/$1"
}

# Named as PIE looks for a pre-packaged binary.
pie_archive() {
  local machine libc=musl build
  machine=$(uname -m)
  if [[ $system == darwin ]]; then
    libc=bsdlibc
  elif [[ $(readelf -d "$library") == *'[libc.so.6]'* ]]; then
    libc=glibc
  fi
  build=$(ask_php 'PHP_DEBUG ? "debug-" : "", PHP_ZTS ? "zts" : "nts"')
  archive "php_opencl-${version}_php$php_version-${machine/aarch64/arm64}-$system-$libc-$build.tgz" \
    opencl.so LICENSE THIRD-PARTY-LICENSES
}

# For a Composer repository of the type "artifact", which reads the version from composer.json.
composer_archive() {
  mkdir "$work/ml"
  cp -r LICENSE packages/ml/{autoload.php,src} "$work/ml/"
  awk -v version="$version" '
    /"ext-opencl"/ { sub(/\*/, "^" version) }
    { print }
    /^    "name":/ { print "    \"version\": \"" version "\"," }
  ' packages/ml/composer.json >"$work/ml/composer.json"
  archive "php-opencl-ml-$version.tar.gz" ml
}

# Prints a template of packaging/debian with its blanks filled.
debian_file() {
  sed -e "s/@PHP@/$php_version/g; s/@API@/$("$PHP_CONFIG" --phpapi)/; s/@VERSION@/$version/" \
    -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/; s/@LIBRARIES@/${libraries#*=}/" \
    -e "s/@MAINTAINER@/${DEBFULLNAME:-The php-opencl contributors} <${DEBEMAIL:-nobody@example.org}>/" \
    -e "s/@DATE@/$(date -uR -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")/" \
    -e "s/@SIZE@/$(du -sk "$tree" | cut -f 1)/" "packaging/debian/$1"
}

debian_package() {
  local name=php$php_version-opencl tree=$work/debian/tree extensions libraries documents file
  extensions=$("$PHP_CONFIG" --extension-dir) documents=$tree/usr/share/doc/$name
  install -D -m 644 -t "$tree$extensions" "$work/opencl.so"
  install -D -m 644 -t "$tree/etc/php/$php_version/mods-available" packaging/opencl.ini
  install -D -m 644 -t "$tree/usr/share/$name/stubs" stubs/*
  cp -r --no-preserve=mode --parents examples packages/ml/{autoload.php,composer.json,src} "$tree/usr/share/$name/"

  mkdir -p "$tree/DEBIAN" "$documents"
  # dpkg-shlibdeps insists on a source package's control file.
  touch "$work/debian/control"
  libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$tree$extensions/opencl.so")

  cat LICENSE packaging/debian/copyright >"$documents/copyright"
  debian_file changelog >"$documents/changelog"
  cp CHANGELOG.md "$documents/NEWS"
  cp "$work/THIRD-PARTY-LICENSES" "$documents/"
  gzip -9n "$documents"/{changelog,NEWS,THIRD-PARTY-LICENSES}

  for file in control conffiles postinst postrm; do
    debian_file "$file" >"$tree/DEBIAN/$file"
  done
  chmod +x "$tree"/DEBIAN/post*
  (cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$tree" "$dist"
}

system=$(uname -s | tr '[:upper:]' '[:lower:]')
if [[ $system == darwin ]]; then
  strip -x -o "$work/opencl.so" "$library"
else
  strip --strip-unneeded --remove-section=.comment -o "$work/opencl.so" "$library"
fi
version=$(ask_php 'phpversion("opencl")')
php_version=$(ask_php 'PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION')
features=$(ask_php 'class_exists("OpenCL\OnnxModel") ? "onnx," : "", class_exists("OpenCL\Tokenizer") ? "tokenizer" : ""')
cp LICENSE "$work/"
"$PHP" -n -d display_errors=stderr packaging/licenses.php --no-default-features "--features=$features" \
  >"$work/THIRD-PARTY-LICENSES"
pie_archive
composer_archive
if debian_php >/dev/null; then
  debian_package
fi
