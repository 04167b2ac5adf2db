#!/bin/sh
# Makes the fixtures that Go cannot encode. Needs vips, exiftool and the WebP tools.
#
# Upright, each is in quarters, red, green / blue, yellow, and is 128x96 unless
# its name gives a size. In those named "alpha" the yellow is transparent. The
# word SECRET is in the metadata of all.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

quarters() {
	name=$1
	shift
	vips black "$work/black.v" 64 48
	for i in 1 2 3 4; do
		vips linear "$work/black.v" "$work/$i.v" 1 "$1" --uchar
		shift
	done
	vips arrayjoin "$work/1.v $work/2.v $work/3.v $work/4.v" "$work/joined.v" --across 2
	vips copy "$work/joined.v" "$work/$name.png[strip]" --interpretation srgb
}
quarters opaque "220 30 30" "30 180 60" "30 60 220" "240 220 40"
quarters alpha "220 30 30 255" "30 180 60 255" "30 60 220 255" "240 220 40 0"
vips rot "$work/opaque.png" "$work/sideways.png[strip]" d270
vips flip "$work/alpha.png" "$work/second.png[strip]" horizontal
vips flip "$work/opaque.png" "$work/flipped.png[strip]" horizontal

vips copy "$work/opaque.png" "restart.jpg[strip,interlace,restart-interval=7,subsample-mode=on]"
vips copy "$work/opaque.png" "progressive.jpg[strip,interlace]"
vips icc_transform "$work/opaque.png" "p3.jpg[Q=95]" p3 --input-profile srgb
vips icc_transform "$work/sideways.png" "p3-sideways.tif[compression=deflate]" p3 --input-profile srgb
vips copy "$work/opaque.png" "jpeg.tif[compression=jpeg]"
vips copy "$work/opaque.png" "still.heic[Q=80,bitdepth=8]"
vips copy "$work/opaque.png" "deep.heic[Q=80,bitdepth=10]"
vips resize "$work/opaque.png" "large.heic[bitdepth=8]" 6
vips resize "$work/opaque.png" "narrow.heic[bitdepth=8]" 0.5
vips copy "$work/opaque.png" "still.avif[Q=80,bitdepth=8]"
vips copy "$work/alpha.png" "alpha.avif[Q=80,bitdepth=8]"
cwebp -quiet -q 90 "$work/sideways.png" -o sideways.webp
cwebp -quiet -q 90 "$work/alpha.png" -o alpha.webp
cwebp -quiet -lossless "$work/opaque.png" -o lossless.webp
img2webp -lossy -q 90 "$work/opaque.png" "$work/flipped.png" -o animated.webp 2>/dev/null
img2webp "$work/alpha.png" "$work/second.png" -o animated-alpha.webp 2>/dev/null

exiftool -quiet -overwrite_original -Orientation#=6 p3-sideways.tif sideways.webp
exiftool -quiet -overwrite_original -EXIF:Artist=SECRET -XMP:City=SECRET -GPSLatitude=1 -GPSLongitude=2 \
	-EXIF:DateTimeOriginal="2021:03:04 05:06:07" -OffsetTimeOriginal=+02:00 ./*.jpg ./*.tif ./*.webp ./*.heic ./*.avif
