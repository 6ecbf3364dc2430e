#!/usr/bin/env bash
# A linker for rustc that binds to the symbols of glibc $GLIBC, whichever this machine has.
exec cargo-zigbuild zig cc -- -target "$HOSTTYPE-linux-gnu.$GLIBC" "$@"
