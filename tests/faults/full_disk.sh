#!/bin/sh
# full_disk.sh FOLDER PAGES COMMAND...
# In a mount namespace of its own, runs COMMAND while FOLDER is on a disk with only so many pages free.
set -eu
folder=$1 pages=$2 aside=$1.aside here=$PWD
shift 2
mv "$folder" "$aside"
mkdir "$folder"
mount -t tmpfs -o size=8m tmpfs "$folder"
cp -a "$aside/." "$folder"
rm -rf "$aside"
head -c $((pages * 4096)) /dev/zero > "$folder/spare"
if cat /dev/zero > "$folder/filler" 2> /dev/null; then exit 99; fi
rm "$folder/spare"
cd "$here"
"$@" && code=0 || code=$?
cd /
rm "$folder/filler"
cp -a "$folder" "$aside"
umount "$folder"
rmdir "$folder"
mv "$aside" "$folder"
exit "$code"
