#!/usr/bin/env bash
# The body of `./dev package`: package.sh LIBRARY FOLDER
set -euo pipefail
umask 022

library=$1 dist=$2
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
. tools/packages.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ask_php() { "$PHP" -n -d "extension=$work/opencl.so" -r "echo $1;"; }

# Named as PIE looks for a pre-packaged binary.
pie_archive() {
  local machine libc=glibc build archive
  machine=$(uname -m)
  [[ $(ldd "$library") != *musl* ]] || libc=musl
  build=$(ask_php 'PHP_DEBUG ? "debug-" : "", PHP_ZTS ? "zts" : "nts"')
  archive=$dist/php_opencl-${version}_php$php_version-${machine/aarch64/arm64}-linux-$libc-$build.tgz
  tar -czf "$archive" --owner=0 --group=0 -C "$work" opencl.so
  echo "$archive"
}

# For a Composer repository of the type "artifact", which reads the version from composer.json.
composer_archive() {
  local archive=$dist/php-opencl-ml-$version.tar.gz
  mkdir "$work/ml"
  cp -r LICENSE packages/ml/{autoload.php,src} "$work/ml/"
  sed "1a\\    \"version\": \"$version\"," packages/ml/composer.json >"$work/ml/composer.json"
  tar -czf "$archive" --owner=0 --group=0 -C "$work" ml
  echo "$archive"
}

debian_package() {
  local name=php$php_version-opencl tree=$work/debian/tree extensions libraries script
  extensions=$("$PHP_CONFIG" --extension-dir)
  install -D -m 644 -t "$tree$extensions" "$work/opencl.so"
  install -D -m 644 -t "$tree/etc/php/$php_version/mods-available" packaging/opencl.ini
  install -D -m 644 -t "$tree/usr/share/$name/stubs" stubs/*
  install -D -m 644 LICENSE "$tree/usr/share/doc/$name/copyright"
  cp -r --no-preserve=mode --parents examples packages/ml/{autoload.php,composer.json,src} "$tree/usr/share/$name/"

  mkdir "$tree/DEBIAN"
  # dpkg-shlibdeps insists on a source package's control file.
  touch "$work/debian/control"
  libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$tree$extensions/opencl.so")
  for script in control conffiles postinst postrm; do
    sed -e "s/@PHP@/$php_version/g; s/@API@/$("$PHP_CONFIG" --phpapi)/; s/@VERSION@/$version/" \
      -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/; s/@LIBRARIES@/${libraries#*=}/" \
      -e "s/@SIZE@/$(du -sk "$tree" | cut -f 1)/" "packaging/debian/$script" >"$tree/DEBIAN/$script"
  done
  chmod +x "$tree"/DEBIAN/post*
  dpkg-deb --root-owner-group --build "$tree" "$dist"
}

strip --strip-unneeded -o "$work/opencl.so" "$library"
version=$(ask_php 'phpversion("opencl")')
php_version=$(ask_php 'PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION')
mkdir -p "$dist"
pie_archive
composer_archive
if debian_php >/dev/null; then
  debian_package
fi
