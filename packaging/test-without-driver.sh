#!/bin/sh
# Tests an installed extension where `./dev test` cannot run, as in a container or on macOS. These tests need only PHP:
# no driver, no Python and nothing that is Linux's alone.
set -eu
cd "$(dirname "$0")/../php-tests"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The runner writes beside itself, so it runs from a copy.
find "$(php-config --extension-dir)/build" "$(php-config --prefix)/lib/php/build" -name run-tests.php \
  -exec cp {} "$work/" \; 2>/dev/null || true

TEST_PHP_EXECUTABLE=$(command -v php) NO_INTERACTION=1 php "$work/run-tests.php" -q --no-color --show-diff \
  -g FAIL,BORK,LEAK,WARN,SKIP -j2 --set-timeout 240 -d opencl.array_backend=host \
  arrays/order.phpt gradients/functions.phpt \
  release/arrays.phpt release/comparison.phpt release/names.phpt release/search.phpt release/sets.phpt \
  release/types.phpt standard/long-quantiles.phpt text types/pack-array-kinds.phpt types/pack-errors.phpt \
  types/pack-numbers.phpt types/refusals.phpt types/serialize-*.phpt
