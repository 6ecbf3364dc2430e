#!/usr/bin/env bash
# The body of `./dev test`: test.sh LIBRARY [--slow | PHPT...]
#
# DRIVERS names the drivers to run php-tests/ on: pocl, rusticl, or system for what the environment selects.
# EXCLUDE is a regular expression for the paths of tests to leave out, and PATIENCE the seconds that each may take.
set -uo pipefail

export OPENCL_TEST_EXTENSION=$1
shift
cd "$(dirname "$0")/.." || exit 1
# Most of their time goes into compiling kernels, and real-models/ downloads a model.
slow='(standard/sampled|real-models|examples|layers|worker/(fpm|pcntl))/|safety/(fuzzer|replay-in-c)'
slow+='|arrays/(oclgrind/|products-|kernels-|numpy-unfused|long-loop|accuracy|reductions-of)|habits/conversions'
slow+='|arrays/(scans|groups-large|sparse-and-medium)|worker/(endless|lost)|arrays/(npy-mapped|seams)|models/(bert|gpt2|resnet|search)|standard/long-|release/manual'
slow="^php-tests/($slow|.*(-gpu|examples?)\.phpt)"
passed=0 failed=0 skipped=0
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Adds up the numbers that a pattern finds in the log.
count() {
  grep -aoP "$1" "$log" | awk '{ total += $1 } END { print total + 0 }'
}

# Counts a suite's tests. A suite that fails without naming a test, or runs none, is one failure.
suite() {
  local passes=$1 failures=$2 skips=$3 status
  shift 3
  "$@" 2>&1 | tee "$log"
  status=$?
  passes=$(count "$passes") failures=$(count "$failures") skips=$(count "$skips")
  ((failures == 0 && (status != 0 || passes == 0))) && failures=1
  ((passed += passes, failed += failures, skipped += skips))
}

php_tests() {
  local driver=$1 selection=()
  shift
  case $driver in
    pocl) selection=(OCL_ICD_VENDORS=pocl.icd) ;;
    rusticl) selection=(OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe) ;;
  esac
  echo "== php-tests on $driver, PHP $("$PHP_CONFIG" --version)"
  # The runner writes beside itself, so it runs from a copy. That hands out one test at a time: in batches of 32, one
  # worker is left with minutes of work.
  local runner=${OPENCL_TEST_EXTENSION%/*}/run-tests.php original
  original=$(find "$("$PHP_CONFIG" --extension-dir)/build" "$("$PHP_CONFIG" --prefix)/lib/php/build" \
    -name run-tests.php 2>/dev/null | head -n 1)
  sed 's/maxBatchSize = .*/maxBatchSize = 0;/' "$original" >"$runner"
  suite '^Tests passed\s*:\s*\K\d+' '^Tests (failed|borked|leaked|warned)\s*:\s*\K\d+' '^Tests skipped\s*:\s*\K\d+' \
    env "${selection[@]}" NO_INTERACTION=1 TEST_PHP_EXECUTABLE="$PHP" \
    "$PHP" "$runner" -q --no-color --show-diff -g FAIL,BORK,LEAK,WARN,SKIP -j"$(nproc)" --set-timeout "${PATIENCE:-240}" \
    --show-slow 15000 "$@"
  # A debug build of PHP reports leaks on stderr, which not every test captures.
  ((failed += $(grep -ac 'memory leaks detected' "$log")))
}

wanted=^
if (($# == 0)); then
  suite '\d+(?= passed;)' '\d+(?= failed;)' '\d+(?= ignored;)' \
    cargo test --release --locked --package opencl --quiet --config=profile.release.package.opencl.opt-level=0
  wanted="^(?!$slow)"
elif [[ $* == --slow ]]; then
  wanted=$slow
  shift
fi
mapfile -t tests < <(find "${@:-php-tests}" -name '*.phpt' | grep -P "$wanted" | grep -Pv "${EXCLUDE:-^$}" | sort)
if ((${#tests[@]} == 0)) || ! ls -d "${@:-php-tests}" >/dev/null; then
  echo "No such tests: $*" >&2
  exit 2
fi
for driver in ${DRIVERS:-pocl}; do
  php_tests "$driver" "${tests[@]}"
done

echo "$passed passed, $failed failed$( ((skipped)) && echo ", $skipped skipped")"
((failed == 0))
