#!/usr/bin/env bash
# check.sh BUILD [quick]: uses gouraud outside the checkout in each way that it is handed out, and
# requires the same pixels from all. It installs nothing on the system. `quick` omits FetchContent.
set -euo pipefail

build=$(realpath "$1")
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Shows a step's output only if it fails.
quietly() { "$@" >log 2>&1 || { cat log >&2 && return 1; }; }

same_pixels() {
  quietly "$build/gouraud" compare expected.png "$1.png"
  echo "$1: same pixels"
}

# serves_page COMMAND: it finds its viewer, which starts and prints an address.
serves_page() {
  local address
  coproc viewer { exec "$1" view --no-open --quiet; }
  local process=$!
  read -r -t 60 address <&"${viewer[0]}" || true
  kill "$process"
  [[ $address == http://127.0.0.1:* ]]
  echo "$1 view: $address"
}

# use_from_cmake NAME CMAKE_ARGUMENT...
use_from_cmake() {
  quietly cmake -S consumer -B "$1" -G Ninja "${@:2}"
  quietly cmake --build "$1"
  "$1/consumer" model.obj "$1.png"
  same_pixels "$1"

  # Its golden test fails until the reference is written.
  rm -rf consumer/reference_images
  ctest --test-dir "$1" --output-on-failure >log 2>&1 || true
  grep -q 'there is no reference' log
  quietly cmake --build "$1" --target golden_update
  quietly ctest --test-dir "$1" --no-tests=error
  cp consumer/reference_images/model.png "$1-golden.png"
  same_pixels "$1-golden"
}

cp -r "$root/tests/package/consumer" .
printf 'P6 1 2 255\n\377\100\001\001\100\377' >paint.ppm
printf '%s\n' 'newmtl paint' 'map_Kd paint.ppm' >model.mtl
printf '%s\n' 'mtllib model.mtl' 'usemtl paint' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'vt 1 0' \
  'vt 0 1' 'f 1/1 2/2 3/3' >model.obj
"$build/gouraud" render model.obj --strict -o expected.png
quietly "$build/gouraud" init model.obj -o consumer/scenes/model.toml

quietly cmake --install "$build" --prefix "$work/prefix"
prefix/bin/gouraud render model.obj -o installed.png
same_pixels installed
serves_page prefix/bin/gouraud

quietly cpack --config "$build/CPackConfig.cmake" -G DEB -B "$work/packages"
dpkg-deb --field packages/gouraud_*.deb Depends | grep libtbb | grep libcpp-httplib | grep libassimp
dpkg-deb --extract packages/gouraud_*.deb unpacked
gzip -dc unpacked/usr/share/man/man1/gouraud.1.gz | grep '^.SS render' >/dev/null
for notice in fonts-dejavu-core libeigen3-dev libstb-dev libtinyobjloader-dev; do
  grep -qi copyright "unpacked/usr/share/doc/gouraud/third-party/$notice.txt"
done
unpacked/usr/bin/gouraud render model.obj -o deb.png
same_pixels deb
serves_page unpacked/usr/bin/gouraud
printf 'xof 0303txt 0032\nMesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;; }\n' >model.x
unpacked/usr/bin/gouraud info model.x | grep -x 'triangles 1'
read -ra thumbnailer < <(sed -n 's/^Exec=//; T; s/%i/model.obj/; s/%o/thumbnail.png/; s/%s/128/; p' \
  unpacked/usr/share/thumbnailers/gouraud.thumbnailer)
PATH=$work/unpacked/usr/bin "${thumbnailer[@]}"
file thumbnail.png | grep '128 x 128'
use_from_cmake find_package -DCMAKE_PREFIX_PATH="$work/unpacked/usr"

cp packages/gouraud_*.deb "$build"
echo "built" "$build"/gouraud_*.deb
[[ ${2:-} != quick ]] || exit 0

# A repository of the working tree, so that changes not yet committed are checked too.
git init --quiet --initial-branch=main repository
snapshot=(git -C "$root" --git-dir="$work/repository/.git" --work-tree="$root")
"${snapshot[@]}" add --all
"${snapshot[@]}" -c user.name=check -c user.email=check@localhost commit --quiet -m Snapshot
# This compiles everything again, which is quickest with no optimisation and no debug information.
use_from_cmake fetch_content -DGOURAUD_URL="file://$work/repository" -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG=-O0
