# shellcheck shell=sh
# bindgen takes the newest libclang, which fails on the headers of an older clang. This picks clang's own.

if [ -z "${LIBCLANG_PATH:-}" ] && clang_path=$(command -v clang); then
  clang_libraries=$(dirname "$(readlink -f "$clang_path")")/../lib
  if [ -e "$clang_libraries/libclang.so" ]; then
    LIBCLANG_PATH=$(readlink -f "$clang_libraries")
    export LIBCLANG_PATH
  fi
fi
