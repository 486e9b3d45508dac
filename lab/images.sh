# Builds images from folders and imports them into the cluster's containerd.

REGATTA_IMAGE=lab.local/regatta
# The release line that the Dockerfile ships.
NODE_LTS=26
SHIPPED_NODE=$TOOLS/node-$NODE_LTS/bin/node
NODE_PROGRAM=$(realpath -m "${LAB_NODE:-$SHIPPED_NODE}")

new_layout() {
  umoci init --layout "$1"
  umoci new --image "$1:image"
}

# pack LAYOUT TAG DIR CMD...: lays DIR over the layout's image and writes the result to standard output.
pack() {
  local layout=$1 tag=$2 root=$3 entry=()
  shift 3
  for word; do entry+=(--config.entrypoint "$word"); done
  umoci insert --image "$layout:image" "$root" /
  umoci config --image "$layout:image" --tag "$tag" --config.user 65532:65532 "${entry[@]}"
  umoci rm --image "$layout:image"
  tar -C "$layout" -c .
}

# load_image NAME DIR CMD..., from inside the cluster.
load_image() (
  work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
  new_layout "$work/oci"
  pack "$work/oci" "${1##*:}" "${@:2}" | ctr -n k8s.io images import --base-name "${1%:*}" - >/dev/null
)

# Prints the path of an image that holds only Node.js. It is kept, since compressing it takes seconds.
node_layout() (
  layout=$TOOLS/images/node-$(stat -c '%n %s %Y' "$NODE_PROGRAM" | cksum | cut -d' ' -f1)
  if [[ ! -d $layout ]]; then
    mkdir -p "$TOOLS/images"
    work=$(mktemp -d -p "$TOOLS/images") && trap 'rm -rf "$work"' EXIT
    mkdir -p "$work"/root/{tmp,opt/bin,opt/lib} && chmod 1777 "$work/root/tmp"
    cp "$NODE_PROGRAM" "$work/root/opt/bin/node"
    # The system's libraries keep their paths. conda-forge's are looked for in ../lib, beside the program.
    ldd "$NODE_PROGRAM" | grep -o '/[^ ]*' | while read -r library; do
      if [[ $library =~ ^(/usr)?/lib ]]; then cp -L --parents "$library" "$work/root"; else cp -L "$library" "$work/root/opt/lib"; fi
    done
    chmod -R a+rX "$work/root"
    new_layout "$work/oci"
    umoci insert --image "$work/oci:image" "$work/root" /
    umoci config --image "$work/oci:image" --config.env PATH=/opt/bin --config.workingdir /app
    mv -T "$work/oci" "$layout" 2>/dev/null || [[ -d $layout ]]
  fi
  echo "$layout"
)

# load_node_image NAME WORK CMD...: WORK/root over Node.js.
load_node_image() {
  local name=$1 work=$2 base
  base=$(node_layout)
  cp -r "$base" "$work/oci"
  chmod -R a+rX "$work/root"
  pack "$work/oci" "${name##*:}" "$work/root" "${@:3}" |
    inside ctr -n k8s.io images import --base-name "${name%:*}" - >/dev/null
}

# Prints the tag, which follows the content, so that Helm rolls the Pods exactly when the code has changed.
load_regatta() (
  work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/root/app"
  cp -r "$ROOT/package.json" "$ROOT/dist" "$work/root/app"
  tag=$(cd "$work/root" && find . -type f | sort | xargs sha256sum "$NODE_PROGRAM" | sha256sum | cut -c1-12)
  load_node_image "$REGATTA_IMAGE:$tag" "$work" node /app/dist/regatta.js
  echo "$tag"
)

load_example_game() (
  work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
  "$ROOT/node_modules/.bin/esbuild" "$ROOT"/{examples,test/support}/game.js --outbase="$ROOT" --outdir="$work/root/app" \
    --bundle --platform=node --format=esm --log-level=error \
    --banner:js='import { createRequire } from "node:module"; const require = createRequire(import.meta.url);'
  echo '{ "type": "module" }' >"$work/root/app/package.json"
  load_node_image docker.io/library/regatta-example-game:latest "$work" node examples/game.js
)
