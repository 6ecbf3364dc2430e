#!/bin/sh
# The steps of the Dockerfiles, for Debian and Alpine. They need no Docker, so they can be tried in any such system.
#
#   steps.sh tools            installs what a build needs, but for Rust
#   steps.sh build FOLDER     builds the checkout, and leaves the packages in FOLDER; FEATURES chooses optional parts
#   steps.sh install FOLDER   installs and enables what `build` has left there
#   steps.sh driver NAME      installs what the driver needs: pocl or nvidia
set -eu

fail() {
  echo "steps.sh: $*" >&2
  exit 2
}

is_alpine() { [ -e /etc/alpine-release ]; }

apt_install() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  rm -rf /var/lib/apt/lists/*
}

install_tools() {
  if is_alpine; then
    apk add --no-cache autoconf bash build-base clang clang-dev
  else
    apt_install autoconf build-essential clang libclang-dev
  fi
}

build() {
  mkdir -p "$1/share/packages/ml"
  out=$(realpath "$1")
  cd "$(dirname "$0")/../.."
  phpize
  ./configure --quiet "--with-opencl-features=${FEATURES:-yes}"
  make
  packaging/package.sh modules/opencl.so "$out/dist"
  cp -r examples stubs "$out/share/"
  cp -r packages/ml/autoload.php packages/ml/composer.json packages/ml/src "$out/share/packages/ml/"
}

install_extension() {
  share=/usr/local/share/php-opencl
  extensions=$(php-config --extension-dir)
  settings=$(php -n -r 'echo PHP_CONFIG_FILE_SCAN_DIR;')
  [ -n "$settings" ] || fail "this PHP has no folder for .ini files"
  # Rust's code unwinds with this library, which Alpine does not have by default.
  ! is_alpine || apk add --no-cache libgcc
  mkdir -p "$share" "$extensions" "$settings"
  cp -r "$1"/share/* "$1"/dist/php-opencl-ml-*.tar.gz "$share/"
  tar -xzf "$1"/dist/php_opencl-*.tgz -C "$share"
  mv "$share/opencl.so" "$extensions/"
  echo extension=opencl.so >"$settings/20-opencl.ini"
  php --ri opencl
}

install_driver() {
  ! is_alpine || fail "there is no recipe for a driver on Alpine; use the Debian image"
  case $1 in
    pocl) apt_install ocl-icd-libopencl1 pocl-opencl-icd ;;
    nvidia)
      # NVIDIA's container toolkit brings the library when the container starts, but not the file that names it.
      apt_install ocl-icd-libopencl1
      mkdir -p /etc/OpenCL/vendors
      echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd
      ;;
    *) fail "the driver is pocl or nvidia, not $1" ;;
  esac
}

case ${1:-}:$# in
  tools:1) install_tools ;;
  build:2) build "$2" ;;
  install:2) install_extension "$2" ;;
  driver:2) install_driver "$2" ;;
  *) fail "the step is one of: tools, build FOLDER, install FOLDER, driver NAME" ;;
esac
