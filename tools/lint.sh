#!/usr/bin/env bash
# The body of `./dev lint`.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
passed=0 failed=0

check() {
  echo "== $*"
  if "$@"; then ((++passed)); else ((++failed)); fi
}

check cargo fmt --all --check
check cargo clippy --release --locked --all-targets --quiet -- -D warnings
check cargo clippy --release --locked --no-default-features --quiet -- -D warnings
mapfile -t scripts < <(git ls-files dev .ci/run "*.sh" "packaging/debian/post*")
check shellcheck -x "${scripts[@]}"
check phpcs -q
check python3 -m ruff check --quiet --no-cache --line-length 120 bench packages php-tests
check python3 -m mypy --cache-dir /dev/null --ignore-missing-imports --disallow-untyped-defs --no-error-summary bench

echo "$passed passed, $failed failed"
((failed == 0))
