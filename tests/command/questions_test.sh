#!/usr/bin/env bash
# The commands that count with no proof, end to end.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/check.sh"

# table ROW...: standard output is these rows, in which a bar stands for a tab.
table() { prints "$(printf '%s\n' "$@" | tr '|' '\t')"; }
quiet_on() { ! grep -qF -- "$1" err || fail "standard error has: $1"; }

on=(--device "$device")
printf '%s\n' from,to Ann,Bob Bob,Cy Ann,Cy Cy,Dee >paw.csv
printf '%s\n' name,team Ann,red Bob,red Cy,blue Dee,red >teams.csv

# Each vertex and each edge.
run 0 camelot count paw.csv --pattern triangle --per vertex "${on[@]}"
table 'vertex|count' 'Ann|1' 'Bob|1' 'Cy|1' 'Dee|0'
run 0 camelot count paw.csv --pattern P3 --induced --per edge "${on[@]}"
table 'source|target|count' 'Ann|Bob|0' 'Ann|Cy|1' 'Bob|Cy|1' 'Cy|Dee|2'
run 0 camelot count paw.csv --pattern K3 --per vertex --json "${on[@]}"
prints '{"pattern":"Bw","induced":false,"columns":["vertex","count"],"rows":[["Ann","1"],["Bob","1"],["Cy","1"],["Dee","0"]]}'

# Arcs and colours.
run 0 camelot count paw.csv --pattern '0>1,1>2,0>2' --json "${on[@]}"
prints '{"count":"1","pattern":"0>1,0>2,1>2","induced":false}'
run 0 camelot count paw.csv --pattern '0>1,1>2,2>0' "${on[@]}"
prints 0
coloured=(paw.csv --colours teams.csv --pattern P3)
run 0 camelot count "${coloured[@]}" --pattern-colours 'red,blue,*' --json "${on[@]}"
shows '"count":"6"'
shows '"colours":["red","blue","*"]'
[[ $device == gpu ]] && exit 0

run 0 camelot count paw.csv --pattern triangle --directed
prints 0
says "each edge of the pattern is a mutual pair"
run 0 camelot count "${coloured[@]}" --pattern-colors red,green,red
prints 0
says 'no vertex has the colour "green"'
refuses 2 "has 2 colours, but the pattern has 3" camelot count "${coloured[@]}" --pattern-colours red,red
refuses 2 "from --colours" camelot count paw.csv --pattern P3 --pattern-colours red,red,red
run 0 camelot certify "${coloured[@]}" --pattern-colours red,blue,red -o coloured.cert
prints 3
run 0 camelot verify "${coloured[@]}" --pattern-colours red,blue,red coloured.cert
run 1 camelot verify "${coloured[@]}" --pattern-colours red,red,blue coloured.cert
run 0 camelot certify paw.csv --pattern '0>1,1>2' -o arcs.cert
prints 3
run 0 camelot verify paw.csv --pattern '0>1,1>2' arcs.cert
run 0 camelot count paw.csv --pattern 0-1,2-3
says "not connected"
run 0 camelot count paw.csv --pattern 0-1,2-3 --induced
quiet_on "not connected"
refuses 2 "need a graph" camelot count --form "$fixtures/version1/weights.instance" --per vertex

# Cliques and orbits.
run 0 camelot cliques paw.csv
table '1|4' '2|4' '3|1'
run 0 camelot cliques paw.csv --json
prints '{"counts":{"1":"4","2":"4","3":"1"}}'
run 0 camelot orbits paw.csv --size 3
table 'vertex|o0|o1|o2|o3' 'Ann|2|1|0|1' 'Bob|2|1|0|1' 'Cy|3|0|2|1' 'Dee|1|2|0|0'
run 0 camelot orbits paw.csv --size 3 --edges --json
shows '{"size":3,"columns":["source","target","o0","o1"],"rows":[["Ann","Bob","0","1"],'
refuses 2 "from 2 to 6, got 7" camelot orbits paw.csv --size 7
seq 146000 | sed 's/$/ 0/' >star.txt
run 0 camelot orbits star.txt --size 5
[[ $(sed -n 2,3p out | cut -f25 | xargs) == "18931382642436463500 0" ]] || fail "a count past 2^64 is wrong"

# Names stay text.
printf '%s\n' from,to '=1+1,"a""b"' $'"tab\there","two\nlines"' $'-7,Jos\xe9' '\x41,@me' >names.csv
run 0 camelot orbits names.csv --size 2 --labels text
table 'vertex|o0' '-7|1' "'=1+1|1" "'@me|1" 'Jos\xe9|1' '\x5cx41|1' '"a""b"|1' 'tab\x09here|1' 'two\x0alines|1'
says "some names are escaped"
run 0 camelot orbits names.csv --size 2 --labels text --json
shows '["=1+1","1"],["@me","1"],["Jos\\xe9","1"],["\\x41","1"],["a\"b","1"],["tab\there","1"],["two\nlines","1"]'

# Censuses.
run 0 camelot census paw.csv --size 3
table 'B?|0' 'B_|1' 'Bo|2' 'Bw|1'
run 0 camelot census paw.csv --size 3 --json
prints '{"size":3,"counts":{"B?":"0","B_":"1","Bo":"2","Bw":"1"}}'
cp paw.csv '<a&b>.csv'
run 0 camelot census '<a&b>.csv' --size 3 --connected --names --svg census.svg
table 'pattern|count|name|edges' 'Bo|2|P3|0-1,0-2' 'Bw|1|triangle|0-1,0-2,1-2'
grep -qF '&lt;a&amp;b&gt;.csv' census.svg || fail "the chart has no title"
refuses 2 "also an input" camelot census paw.csv --size 3 --svg paw.csv
run 0 camelot census paw.csv --size 3 --directed
[[ $(awk '$2 != 0 { print $3, $2 }' out | xargs) == "012 1 021C 2 030T 1" ]] || fail "the triads are wrong"
refuses 2 "size 3 or 4" camelot census paw.csv --size 5 --directed

# Motifs.
petersen=("$fixtures/version1/petersen.txt" --size 4 --samples 20)
run 0 camelot motifs "${petersen[@]}" --threads 1 --svg motifs.svg
shows $'pattern\tcount\tmean\tdeviation\tz\tp'
[[ $(wc -l <out) == 7 && -s motifs.svg ]] || fail "there are not six motifs and a chart"
mv out first
run 0 camelot motifs "${petersen[@]}" --threads 3
same out first
run 0 camelot motifs "${petersen[@]}" --seed 1
cmp -s out first && fail "the seed changes nothing"
run 0 camelot motifs paw.csv --size 3 --json
shows '{"pattern":"Bw","count":"1","mean":1.0,"deviation":0.0,"z":null,"p":1.0,'
says "no z-scores"
refuses 2 "samples, got 1" camelot motifs paw.csv --size 3 --samples 1

# Files of many graphs.
printf '%s\n' Bw Bo 'C~' >three.g6
run 0 camelot count - --each --pattern K3 <three.g6
table 1 0 4
says "3 graphs"
run 0 camelot count three.g6 --each --pattern K3 --json
[[ $(tail -n 1 out) == '{"graph":3,"count":"4","pattern":"Bw","induced":false}' ]] || fail "the last object is wrong"
run 0 camelot census three.g6 --each --size 3 --connected
table '1|Bo|0' '1|Bw|1' '2|Bo|1' '2|Bw|0' '3|Bo|0' '3|Bw|4'
run 0 camelot orbits - --each --size 2 <<<$'A_\nA?'
table 'graph|vertex|o0' '1|0|1' '1|1|1' '2|0|0' '2|1|0'
run 2 camelot count - --each --pattern K3 <<<$'Bw\nBw\nB'
table 1 1
refuses 2 "cannot go with --each" camelot census three.g6 --each --size 3 --svg each.svg
