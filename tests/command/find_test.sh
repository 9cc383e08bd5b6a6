#!/usr/bin/env bash
# Listing, edge colours and large patterns, as a user meets them.
# shellcheck source=tests/command/check.sh
source "$(dirname "$0")/check.sh"

printf 'pre,post,type\nAVA,AVB,chem\nAVA,AVB,gap\nAVB,=PVC,chem\nAVB,"D\tB",gap\nAVA,"D\tB",chem\n' >worm.csv
worm() { camelot "$1" worm.csv --edge-colours type "${@:2}"; }

run 0 worm find --pattern 'A>B:chem,B>C,no A>C'
prints $'A\tB\tC\nAVA\tAVB\t\'=PVC'
run 0 worm find --pattern 'X>Y:gap,X>Y:chem,Y>Z:gap|none'
prints $'X\tY\tZ\nAVA\tAVB\tD\\x09B'
says 'no edge has the colour "none"'
run 0 worm find --pattern 'X>Y:gap' --through AVA --json
prints '{"columns":["X","Y"],"rows":[["AVA","AVB"]]}'
run 0 worm find --pattern triangle --pattern '0-1:gap' --limit 1 --json
shows '{"columns":["pattern","0","1","2"],"rows":[[1,"AV'
shows ',null]]}'
run 0 worm count --pattern '0-1:gap,1-2:chem,0-2:chem' --per vertex
shows $'AVB\t1'
printf 'from,to,type\nx,y,gap\n' >typed.csv
run 0 worm count --pattern typed.csv --directed
prints 2
refuses 2 "the graph's have no colours" camelot count worm.csv --directed --pattern typed.csv
refuses 2 "--edge-colours SOURCE" camelot find worm.csv --pattern '0-1:gap'
refuses 2 "contradicts itself" worm find --pattern 'A>B,no A>B'
refuses 2 "1 to 64 vertices, got 65" worm find --pattern C65
refuses 2 "no vertex has the name" worm find --pattern P3 --through nobody
refuses 2 "no GPU can be used" worm find --pattern P3 --device gpu

printf 'name,kind\nAVA,a|b\nAVB,a\n=PVC,b\n"D\tB",c\n' >kinds.csv
run 0 camelot count worm.csv --colours kinds.csv --pattern K1 --pattern-colours 'b|a|c'
prints 3
run 0 camelot count worm.csv --colours kinds.csv --pattern K1 --pattern-colours 'a|b'
prints 1

petersen=$fixtures/version1/petersen.txt
run 0 camelot count "$petersen" --pattern petersen --maps
prints 120
run 0 camelot count "$petersen" --pattern C10 --pattern P10
prints $'0\n120'
run 0 camelot cliques worm.csv --largest
prints $'AVA\nAVB\nD\\x09B'

# A reader that leaves ends a listing of 10^14 rows, quietly.
awk 'BEGIN { for (u = 0; u < 70; u++) for (v = 0; v < u; v++) print u, v }' >k70.txt
camelot find k70.txt --pattern P8 2>err | head -n 3 >out
[[ $(wc -l <out) == 3 ]] || fail "not three rows"
! grep -q "camelot:" err || fail "a closed pipe gave an error"
for threads in 1 4; do camelot find k70.txt --pattern C4 --limit 200000 --threads $threads >"$threads.tsv" 2>err; done
same 1.tsv 4.tsv
