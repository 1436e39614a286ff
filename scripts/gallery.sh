#!/usr/bin/env bash
# Makes the manual's pictures and video again: scripts/gallery.sh [NAME...]. It needs ubaid and ffmpeg.
# looms.jpg is the last command of the tutorial, and visitor.jpg and board_game.jpg were framed by eye.
set -euo pipefail
cd "$(dirname "$0")/../docs"
wanted=" $* "
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

is_wanted() { [[ $wanted == "  " || $wanted == *" $1 "* ]]; }

picture() {
    local name=$1
    shift
    is_wanted "$name" || return 0
    ubaid "$@" --out "$scratch/$name.png"
    ffmpeg -v error -y -i "$scratch/$name.png" -vf 'scale=min(2000\,iw):-1' -q:v 4 "gallery/$name.jpg"
}

view() { picture "$1" shot --quality high --size 1440x810 --view "$@"; }
sheet() { picture "$1" portraits --quality high "${@:2}"; }

view aerial --seed 2 --at 16:50
view landing --seed 4
for name in bakery shrine interior; do view $name --seed 3; done
for name in lane pottery pasture night; do view $name --seed 7; done
view reed_house
picture panel shot --panel --view villager:12 --at 09:20 --quality medium --size 1440x810

sheet faces --faces
sheet figures --count 18
sheet family --family 18
sheet poses --poses
sheet walk --pose walk --size 1600x800

if is_wanted demo; then
    ubaid record --tour overview --seconds 30 --fps 24 --size 854x480 --bitrate 1100 --quality low --seed 3 --force --out demo.mp4
fi
