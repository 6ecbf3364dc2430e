#!/usr/bin/env bash
# Runs remote.php against two PoCL-Remote servers, each in a network namespace of its own. It needs root, iproute2,
# and a PoCL with both its CPU driver and its remote one: remote.sh PREFIX [ARG...]
set -euo pipefail

prefix=$(realpath "${1:?Name the folder in which PoCL is installed}")
shift
cd "$(dirname "$0")/../.."
# The client gets a namespace too, so the machine's own network is never touched.
if [[ -z ${IS_ISOLATED:-} ]]; then
  ./dev build
  IS_ISOLATED=1 exec unshare --net bench/checks/remote.sh "$prefix" "$@"
fi

servers=()
trap 'kill -KILL "${servers[@]}" 2>/dev/null || true' EXIT
export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors
ip link set lo up
# The servers also talk to each other.
echo 1 >/proc/sys/net/ipv4/ip_forward

for n in 0 1; do
  unshare --net sleep infinity &
  holder=$!
  servers+=("$holder")
  until [[ $(readlink "/proc/$holder/ns/net") != "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.05; done
  ip link add "to$n" type veth peer name wire netns "$holder"
  ip address add "198.18.$n.1/24" dev "to$n"
  ip link set "to$n" up
  # With a default route, pocld would wait for a name server that is not there.
  printf '%s\n' 'link set lo up' "address add 198.18.$n.2/24 dev wire" 'link set wire up' \
    "route add 198.18.0.0/16 via 198.18.$n.1" | nsenter --net --target "$holder" ip -batch -
  POCL_DEVICES=cpu nsenter --net --target "$holder" "$prefix/bin/pocld" -a "198.18.$n.2" -p 10998 &>/dev/null &
  servers+=($!)
  disown -a
  until nsenter --net --target "$holder" ss -Hltn | grep -q :10999; do sleep 0.05; done
  export "POCL_REMOTE${n}_PARAMETERS=198.18.$n.2:10998/0"
done

POCL_DEVICES="remote remote" LAST_SERVER=${servers[-1]} ./dev run bench/checks/remote.php "$@"
