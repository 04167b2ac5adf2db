#!/bin/sh
# Makes the fixtures that Go cannot encode. Needs vips, heif-enc, avifenc, exiftool and the WebP tools.
#
# Upright, each is in quarters, red, green / blue, yellow, and is 128x96 unless
# its name gives a size. In those named "alpha" the yellow is transparent. The
# word SECRET is in the metadata of all.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

quarters() {
	name=$1 depth=$2 space=$3
	shift 3
	vips black "$work/black.v" 64 48
	for i in 1 2 3 4; do
		vips linear "$work/black.v" "$work/float.v" 1 "$1"
		vips cast "$work/float.v" "$work/$i.v" "$depth"
		shift
	done
	vips arrayjoin "$work/1.v $work/2.v $work/3.v $work/4.v" "$work/joined.v" --across 2
	vips copy "$work/joined.v" "$work/$name.png[strip]" --interpretation "$space"
}
quarters opaque uchar srgb "220 30 30" "30 180 60" "30 60 220" "240 220 40"
quarters alpha uchar srgb "220 30 30 255" "30 180 60 255" "30 60 220 255" "240 220 40 0"
# The same colours in BT.2020 with white at 203 nits, coded by ITU-R BT.2100. HLG is for a display of 1,000 nits.
quarters pq ushort rgb16 "32760 20809 16220" "26235 32271 22291" "20120 19780 35087" "36392 35810 23266"
quarters hlg ushort rgb16 "42689 16860 10640" "25642 39974 18204" "16643 16109 48746" "46745 45606 18674"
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
vips copy "$work/alpha.png" "alpha.heic[Q=80,bitdepth=8]"
vips copy "$work/alpha.png" "deep-alpha.heic[Q=80,bitdepth=10]"
# Such a HEIC names its colours only in its stream, and such an AVIF in its container.
hdr() {
	heif-enc -q 100 -b 10 --matrix_coefficients 9 -p x265:colorprim=9 -p "x265:transfer=$2" "$work/$1.png" -o "$1.heic"
	avifenc --min 0 --max 4 --depth 10 --cicp "9/$2/9" "$work/$1.png" "$1.avif" >/dev/null
}
hdr pq 16
hdr hlg 18
cwebp -quiet -q 90 "$work/sideways.png" -o sideways.webp
cwebp -quiet -q 90 "$work/alpha.png" -o alpha.webp
cwebp -quiet -lossless "$work/opaque.png" -o lossless.webp
img2webp -lossy -q 90 "$work/opaque.png" "$work/flipped.png" -o animated.webp 2>/dev/null
img2webp "$work/alpha.png" "$work/second.png" -o animated-alpha.webp 2>/dev/null

exiftool -quiet -overwrite_original -Orientation#=6 p3-sideways.tif sideways.webp
exiftool -quiet -overwrite_original -EXIF:Artist=SECRET -XMP:City=SECRET -GPSLatitude=1 -GPSLongitude=2 \
	-EXIF:DateTimeOriginal="2021:03:04 05:06:07" -OffsetTimeOriginal=+02:00 ./*.jpg ./*.tif ./*.webp ./*.heic ./*.avif
