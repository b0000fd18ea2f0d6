#!/bin/sh
# C-Vise's test: asks the running `clverdict reduce` about kernel.cl in this folder.
rm -f reply && mkfifo reply || exit
exec 3<>reply
pwd >"$CLVERDICT_REQUESTS"
read -r verdict <&3
rm reply
[ "$verdict" = yes ]
