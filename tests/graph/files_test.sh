#!/usr/bin/env bash
# The command's reading of graph files, and its care for its inputs.
# shellcheck source=tests/command/check.sh
source "$(dirname "$0")/../command/check.sh"

# A refusal shows the rows, and names flags that work.
printf '0,11,12\n1,12,13\n2,13,11\n' >indexed.csv
refuses 2 'pass --columns 2,3 if line 3 joins "13" and "11"' camelot count indexed.csv --pattern K3
says 'line 1: "0" "11" "12"'
run 0 camelot count indexed.csv --pattern K3 --columns 2,3
prints 1
refuses 2 "two names or numbers" camelot info indexed.csv --columns 2

printf 'n,from,to,weight\n1,a,b,2\n2,b,NA,3\n' >missing.csv
refuses 2 "--labels values" camelot info missing.csv
run 0 camelot info missing.csv --labels values
says "2 vertices, 1 edge; 0 loops dropped, 0 repeats merged; columns 2 and 3 (from, to); directions and weights dropped"
printf 'a;red\nb;blue\nNA;red\n' >colours.csv
run 0 camelot info missing.csv --labels text --directed --colors colours.csv --separator comma
says "2 edges of 2 arcs, 2 colours"
run 0 camelot info indexed.csv --columns 2,3 --bipartite
shows "vertices: 6"
refuses 2 "has no attributes" camelot info "$fixtures/graphs/kite.txt" --colours club
printf 'A pp B C\nB pp C\nD\n' >network.sif
run 0 camelot info network.sif
says "sif, 4 vertices, 3 edges"

# The labels of a t/v/e file bind the random graphs only if they are asked for.
printf '%s\n' '0 1' '1 2' '2 0' '2 3' '3 4' '4 5' '5 6' '6 7' '7 5' >ring.txt
{ echo 't 8 9' && printf 'v %s %s\n' 0 a 1 a 2 a 3 b 4 b 5 c 6 c 7 c && sed 's/^/e /' ring.txt; } >ring.tve
run 0 camelot motifs ring.txt --size 3
cp out unlabelled
run 0 camelot motifs ring.tve --size 3
same out unlabelled
run 0 camelot motifs ring.tve --size 3 --colours label
[[ $(<out) != "$(<unlabelled)" ]] || fail "the colours were ignored"
{ head -1 ring.tve && tail -n +2 ring.tve | tac; } >backwards.graph
run 0 camelot motifs backwards.graph --size 3
same out unlabelled

# An output never replaces an input, however the two are spelled.
printf 'Bw\nC~\n' >two.g6
printf 'Bw\n' >pattern.g6
cp two.g6 kept
ln -s two.g6 link
ln two.g6 hard
for output in two.g6 ./link hard; do
  refuses 2 "also an input" camelot prove 'two.g6#2' --pattern K3 -o "$output"
  refuses 2 "also an input" camelot certify 'two.g6#2' --pattern K3 -o "$output"
  refuses 2 "also an input" camelot prove pattern.g6 --pattern 'two.g6#1' -o "$output"
  refuses 2 "also an input" camelot prove - --index 2 --pattern K3 -o "$output" <two.g6
done
same two.g6 kept
refuses 2 "also an input" camelot prove missing.csv --colours colours.csv#2 --pattern K3 -o colours.csv
run 0 camelot plan 'two.g6#2' --pattern K3 --shards 2 --tolerate 0 -o job
run 0 camelot work job
ln job/shards/1.shard shard
for output in job/job job/shards/0.shard shard; do
  refuses 2 "also an input" camelot assemble job -o "$output"
done
run 0 camelot assemble job -o job/proof.cert
prints 4

# Control characters in names never reach the terminal.
printf 'from\xc2\x9b,to\x9b\n1,2\n' >$'e\e[2J.csv'
run 0 camelot info $'e\e[2J.csv'
says 'from\xc2\x9b, to\x9b'
refuses 2 'absent\x1b[2J\x0a\xc2\x85' camelot info $'absent\e[2J\n\xc2\x85'
run 2 camelot info --json $'absent\xc2\x9b'
shows 'absent\u009b'

# Converting loses and replaces nothing by default, and every command reads the binary form.
printf 'source,target,weight,kind\na,b,2,x\nb,c,3,y\nc,a,0.5,x\n' >rich.csv
refuses 2 "its directions, which --directed keeps" camelot convert rich.csv -o rich.cgraph
says "its weights"
says 'attribute "kind"'
absent rich.cgraph
# Mutual arcs are edges, unless their colours may differ. A repeat is no reverse.
for far in 2 5000; do
  printf '# Directed graph\n0 1\n1 0\n1 %s\n' $far >mutual.txt
  seq 10 $far | awk '{ print $1, $1 + 1; print $1 + 1, $1 }' >>mutual.txt
  cp mutual.txt repeated.txt
  echo "$far 1" >>mutual.txt
  echo "1 $far" >>repeated.txt
  run 0 camelot convert mutual.txt -o mutual$far.cgraph
  refuses 2 "its directions" camelot convert repeated.txt -o repeated.cgraph
done
printf '%%%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n1 2\n' >repeated.mtx
refuses 2 "its directions" camelot convert repeated.mtx -o repeated.cgraph
printf 'source,target,kind\na,b,x\nb,a,y\n' >kinds.csv
refuses 2 "its directions" camelot convert kinds.csv --edge-colours kind -o kinds.cgraph
keep=(--directed --weights weight --edge-colours kind)
run 0 camelot convert rich.csv "${keep[@]}" -o rich.cgraph
run 0 camelot count rich.cgraph --pattern '0>1:x,1>2,2>0:y' "${keep[@]}"
prints 3
run 0 camelot count - --pattern K3 < <(gzip <rich.cgraph)
prints 1
refuses 2 --force camelot convert rich.csv --lossy -o rich.cgraph
refuses 2 "also an input" camelot convert rich.cgraph --lossy --force -o rich.cgraph
refuses 2 "its vertices' names" camelot convert rich.cgraph "${keep[@]}" -o rich.mtx
run 0 camelot convert rich.cgraph "${keep[@]}" -o back.csv
[[ $(<back.csv) == "$(sed 1s/kind/colour/ rich.csv)" ]] || fail "the table changed"
run 0 camelot convert rich.csv --lossy --to metis -o /dev/stdout
prints $'3 3\n2 3\n1 3\n1 2'
flip rich.cgraph 60
refuses 2 "checksum is wrong" camelot info rich.cgraph
