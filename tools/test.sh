#!/usr/bin/env bash
# The body of `./dev test`: test.sh LIBRARY [--slow | PHPT...]
#
# DRIVERS names the drivers to run php-tests/ on: pocl, rusticl, system for what the environment selects, or none.
# EXCLUDE is a regular expression for the paths of tests to leave out, and PATIENCE the seconds that each may take.
set -uo pipefail

# ./dev has installed the tools, so no test may skip for want of one.
export OPENCL_TEST_EXTENSION=$1 OPENCL_TEST_HAS_TOOLS=1
shift
cd "$(dirname "$0")/.." || exit 1
# Most of their time goes into compiling kernels, and real-models/ downloads a model.
slow='(standard/sampled|real-models|examples|worker/(fpm|pcntl))/|safety/(fuzzer|replay-in-c)|host/numpy-crossing'
slow+='|arrays/(oclgrind/|products-|kernels-|numpy-|long-loop|seams)|worker/(endless|lost)|release/manual'
slow="^php-tests/($slow|.*(-gpu|examples?)\.phpt)"
# These are quick on the host, and are run again among the slow ones for the device's sake.
on_both_sides='^php-tests/(arrays|defaults|habits|layers|models|standard|gradients/functions|onnx/running)'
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

# Makes a folder whose OpenCL loader cannot be loaded, and so hides the machine's own.
broken_loader() {
  local folder=${OPENCL_TEST_EXTENSION%/*}/no-loader
  mkdir -p "$folder"
  echo 'no library' | tee "$folder/libOpenCL.so" >"$folder/libOpenCL.so.1"
  echo "$folder"
}

php_tests() {
  local driver=$1 selection=()
  shift
  case $driver in
    pocl) selection=(OCL_ICD_VENDORS=pocl.icd) ;;
    none) selection=(LD_LIBRARY_PATH="$(broken_loader)${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}") ;;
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

# PHPUnit's total includes the tests that failed.
package_tests() {
  local before=$failed
  echo "== packages/ml"
  suite '^(OK \(|Tests: )\K\d+' '(Errors|Failures): \K\d+' 'Skipped: \K\d+' \
    env OCL_ICD_VENDORS=pocl.icd "$PHP" "$(command -v phpunit)" --configuration packages/ml/phpunit.xml
  ((passed -= failed - before))
}

wanted=^
if (($# == 0)); then
  suite '\d+(?= passed;)' '\d+(?= failed;)' '\d+(?= ignored;)' \
    cargo test --release --locked --lib --quiet --package opencl --package host-kernels --package host-threads \
    --config=profile.release.package.opencl.opt-level=0
  package_tests
  wanted="^(?!$slow)"
elif [[ $* == --slow ]]; then
  package_tests
  wanted="$slow|$on_both_sides"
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
