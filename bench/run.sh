#!/usr/bin/env bash
# The body of `./dev bench`: run.sh LIBRARY [NAME...], where each bench/NAME.php prints rows of one Markdown table.
#
# PHP must already load LIBRARY. BENCH_BASELINE names a build of baseline.c, for a host that cannot compile it.
set -euo pipefail

export OPENCL_TEST_EXTENSION=$1
shift
bench=$(dirname "$(readlink -f "$0")")
php=("${PHP:-php}" -d memory_limit=-1 -d ffi.enable=1 -d display_errors=stderr -d log_errors=0)

# works.php takes minutes, vector-index.php takes 5 GB, and chat.php, models.php and programs.php need PyTorch.
# Run them by name: ./dev run bench/works.php
mapfile -t known < <(basename -s .php "$bench"/*.php | grep -Evx "works|vector-index|chat|models|onnx|programs")
(($#)) || set -- "${known[@]}"
for name; do
  [[ -f $bench/$name.php ]] || {
    echo "bench: there is no benchmark \"$name\"; choose from: ${known[*]}" >&2
    exit 2
  }
done

if [[ -z ${BENCH_BASELINE:-} ]]; then
  export BENCH_BASELINE=${OPENCL_TEST_EXTENSION%/*}/baseline
  [[ $BENCH_BASELINE -nt $bench/baseline.c ]] || "${CC:-cc}" -O2 -Wall -o "$BENCH_BASELINE" "$bench/baseline.c" -lOpenCL
fi

"${php[@]}" "$bench/lib/heading.php"
status=0
for name; do
  "${php[@]}" "$bench/$name.php" || status=1
done
exit $status
