#!/usr/bin/env bash
# Cross-builds the extension, and runs tests on Debian 12's arm64 PHP and PoCL under qemu: arm64.sh PATH...
# It needs root, Linux 6.7, and a cargo that has the target aarch64-unknown-linux-gnu. QEMU_PAGESIZE sets a page's size.
set -euo pipefail

cd "$(dirname "$0")/../.."
# shellcheck source=tools/packages.sh
. tools/packages.sh
work=$(realpath -m "${CARGO_TARGET_DIR:-target}")
system=$work/arm64

if [[ -z ${IS_ISOLATED:-} ]]; then
  need_build_tools
  need_python_packages "$work/python"
  install_packages mmdebstrap qemu-user-static gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  [[ -d $system ]] || mmdebstrap --variant=extract --architectures=arm64 \
    --include=php8.2-cli,php8.2-dev,pocl-opencl-icd,ocl-icd-libopencl1 bookworm "$system"
  # The tests start programs of both kinds. Only this namespace learns to run Arm's.
  IS_ISOLATED=1 exec unshare --user --map-root-user --mount bench/checks/arm64.sh "$@"
fi
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
export QEMU_LD_PREFIX=$system QEMU_CPU=${QEMU_CPU:-neoverse-n1}

export PHP=$system/usr/bin/php8.2 PHP_CONFIG=$system/php-config PHP_INI_SCAN_DIR=$system/ini
sed "s|\"/usr|\"$system/usr|" "$system/usr/bin/php-config8.2" | install /dev/stdin "$PHP_CONFIG"
# shellcheck source=tools/libclang.sh
. tools/libclang.sh
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
  BINDGEN_EXTRA_CLANG_ARGS=--sysroot=/usr/aarch64-linux-gnu \
  cargo build --release --locked --target aarch64-unknown-linux-gnu

library=$work/aarch64-unknown-linux-gnu/release/libopencl.so
mkdir -p "$PHP_INI_SCAN_DIR"
printf 'extension=%s\n' ctype ffi posix tokenizer "\"$library\"" >"$PHP_INI_SCAN_DIR/all.ini"
# PoCL looks for its files beside itself, with calls that qemu does not redirect.
export LD_LIBRARY_PATH=$system/usr/lib/aarch64-linux-gnu
# Its compiler, and the tests that bring C of their own, get the cross tools.
mkdir -p "$system/tools"
ln -sf "$(command -v aarch64-linux-gnu-ld)" "$system/tools/aarch64-unknown-linux-gnu-ld"
ln -sf "$(command -v aarch64-linux-gnu-gcc)" "$system/tools/cc"
ln -sf "$LD_LIBRARY_PATH/libOpenCL.so.1" "$system/tools/"
runtime=$(aarch64-linux-gnu-gcc -print-libgcc-file-name)
export PATH=$system/tools:$PATH LIBRARY_PATH=$system/tools:${runtime%/*}:/usr/aarch64-linux-gnu/lib
# These need the host's own programs, or make so many builds that qemu runs out of memory: it keeps 6 MB for each stack.
left_out='clinfo|oclgrind|context-reports|worker/fpm|release-cycles|many-shapes|fuzzer|replay-in-c'
export EXCLUDE="$left_out${EXCLUDE:+|$EXCLUDE}"
POCL_CACHE_DIR=$system/cache PATIENCE=3000 exec tools/test.sh "$library" "$@"
