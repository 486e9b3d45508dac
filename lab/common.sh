# What `cluster` and `init` share.

TOOLS=${LAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/regatta-lab}
STATE=$(realpath -m "${LAB_STATE:-${TMPDIR:-/tmp}/regatta-lab}")
# Each cluster's Pods have a cgroup of their own: a kubelet removes the Pod cgroups that it does not know.
CGROUP=regatta-lab-$(cksum <<<"$STATE" | cut -d' ' -f1)
export LAB_STATE=$STATE KUBECONFIG=$STATE/super-admin.conf PATH=$TOOLS/bin:$TOOLS/prometheus/bin:$PATH:/usr/sbin

fail() {
  echo "cluster: $*" >&2
  exit 1
}

install_debs() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] ||
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; }
}

wait_for() {
  local output deadline=$((SECONDS + 180))
  until output=$("$@" 2>&1); do
    ((SECONDS < deadline)) || fail "timed out waiting for: $* (logs: $STATE/logs)"$'\n'"$output"
    sleep 0.25
  done
}
