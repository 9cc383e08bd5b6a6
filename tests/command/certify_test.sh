#!/usr/bin/env bash
# Sumcheck certificates and jobs through the camelot command, and the checker in Python.
# shellcheck source-path=SCRIPTDIR
checker=$(realpath "$(dirname "$0")/../../tools/checker/check_certificate.py")
source "$(dirname "$0")/check.sh"

cp "$fixtures/version1/petersen.txt" .
on=(--device "$device")
c6=(petersen.txt --pattern C6 --induced)

run 0 camelot certify "${c6[@]}" -o c6.cert "${on[@]}"
prints 10
says "certifying: 1 part"
run 0 camelot certify "${c6[@]}" -o cpu.cert --device cpu
same c6.cert cpu.cert
run 0 camelot verify <(sort -r petersen.txt) <(cat c6.cert) --pattern C6 --induced
prints 10
says "SHA-256"
run 0 camelot info c6.cert --json
shows '"kind":"certificate","version":2,"count":"10"'
shows '"scheme":"sumcheck"'

run 0 camelot certify "${c6[@]}" --parts 8 -o eight.cert --device cpu
run 0 camelot plan "${c6[@]}" --scheme sumcheck --shards 4 --parts 7 -o job
run 0 camelot work job "${on[@]}"
lie job 0
lie job 3
rm job/shards/1.shard
run 1 camelot assemble job -o job.cert --json
shows '"wrong":[0,3],"missing":[1]'
absent job.cert
run 0 camelot work job --json "${on[@]}"
prints '{"finished":[0,1,3]}'
run 0 camelot assemble job -o job.cert
prints 10
same job.cert eight.cert
[[ $device == gpu ]] && exit 0

run 1 camelot verify petersen.txt c6.cert --pattern C6 --json
shows '"rejection":"other_mode"'
refuses 1 "cut short" camelot verify "${c6[@]}" <(head -c 300 c6.cert)
refuses 1 "a job's shard" camelot verify "${c6[@]}" "$fixtures/version1/job/shards/0.shard"
refuses 2 "no tolerance" camelot plan "${c6[@]}" --scheme sumcheck --shards 4 --tolerate 1 -o x
refuses 2 "dense scheme" camelot certify --form "$fixtures/version1/weights.instance" -o x
refuses 2 "3 to 9" camelot prove petersen.txt --pattern K10 -o x
refuses 2 "also an input" camelot certify "${c6[@]}" -o petersen.txt
refuses 3 "pass --max-seconds" camelot verify "${c6[@]}" c6.cert --max-seconds 0
seq 3000 | sed 's/^/0 /' >hub.txt
refuses 3 "days" camelot certify hub.txt --pattern star9 --method search -o x
absent x

# Whatever can be counted is certified, and printed again as it was counted.
printf 'from,to,w,kind\na,b,2,x\nb,c,-3,y\na,c,5,x\nc,d,7,x\nd,a,1,y\n' >marked.csv
again() {
  local counted=$1
  shift
  # shellcheck disable=SC2086
  camelot $counted >counted.txt 2>/dev/null
  run 0 camelot certify "$@" -o any.cert
  same out counted.txt
  run 0 camelot verify "$@" any.cert
  same out counted.txt
}
again "census petersen.txt --size 5" petersen.txt --census 5
again "orbits petersen.txt --size 4 --edges" petersen.txt --orbits 4 --edges
for flags in "P3 --per vertex" "C4 --homomorphisms" "K3 --weights w" "P3 --pattern K3 --maps" \
  "0>1:x,1>2 --edge-colours kind --per edge" "star9"; do
  # shellcheck disable=SC2086
  again "count marked.csv --pattern $flags" marked.csv --pattern $flags
done
refuses 1 "rejected" camelot verify marked.csv any.cert --census 4
refuses 2 "polynomial" camelot plan petersen.txt --census 4 --shards 2 -o x

# The terms of a table are a job's shards, and a faulty one is named.
run 0 camelot plan marked.csv --pattern C4 --per vertex --weights w --scheme sumcheck --shards 5 -o table
run 0 camelot work table
lie table 2
run 1 camelot assemble table -o table.cert --json
shows '"wrong":[2]'
run 0 camelot work table
run 0 camelot assemble table -o table.cert
run 0 camelot verify marked.csv table.cert --pattern C4 --per vertex --weights w
shows "-42"

# The checker agrees, and refuses a file that it might misread.
check=(python3 "$checker")
(($(wc -l <"$checker") <= 400)) || fail "the checker is too long to read"
run 0 "${check[@]}" "${c6[@]}" job.cert
prints 10
refuses 1 "induced" "${check[@]}" petersen.txt c6.cert --pattern C6
refuses 1 "another pattern" "${check[@]}" petersen.txt c6.cert --pattern P6 --induced
refuses 1 "another graph" "${check[@]}" <(head -n -1 petersen.txt) c6.cert --pattern C6 --induced
for offset in 46 117 133 $(($(wc -c <c6.cert) - 16)); do
  cp c6.cert changed.cert
  flip changed.cert "$offset"
  refuses 1 "rejected" "${check[@]}" "${c6[@]}" changed.cert
  refuses 1 "rejected" camelot verify "${c6[@]}" changed.cert
done
for line in "source target" "1 2 3" "01 2" "1,2" "% bip"; do
  refuses 2 "not an edge" "${check[@]}" <(echo "$line" && cat petersen.txt) c6.cert --pattern C6
done
refuses 2 "colours" "${check[@]}" petersen.txt "$fixtures/sumcheck1/arcs_and_colours.cert" --pattern P3
printf 'c two are isolated\np edge 5 3\ne 1 2\ne 2 3\ne 1 3\n' | gzip >small.clq.gz
run 0 camelot certify small.clq.gz --pattern 0-1,2 -o small.cert
run 0 "${check[@]}" small.clq.gz small.cert --pattern 2-1,0
prints 9

# Arcs, and colours.
printf '1 2\n2 1\n2 3\n1 3\n4 3\n4 2\n' >arcs.txt
run 0 camelot certify arcs.txt --pattern '0>1,1>2,0>2' --induced -o arcs.cert
prints 1
run 0 "${check[@]}" arcs.txt arcs.cert --pattern '2>1,1>0,2>0' --induced
prints 1
refuses 1 "another pattern" camelot verify arcs.txt arcs.cert --pattern '0>1,1>2,2>0' --induced
refuses 2 "neither arcs" camelot prove arcs.txt --pattern '0>1,1>2' -o x
printf '1 red\n2 red\n3 blue\n4 red\n' >colours.txt
red=(arcs.txt --pattern K2 --colours colours.txt --pattern-colours)
run 0 camelot certify "${red[@]}" red,blue -o red.cert
prints 3
run 0 camelot verify "${red[@]}" blue,red red.cert
refuses 1 "another pattern" camelot verify "${red[@]}" red,red red.cert

# A pattern's file keeps its arcs as a graph's does.
printf '1 2\n2 3\n3 1\n' >cycle.txt
run 0 camelot count cycle.txt --pattern cycle.txt --directed
prints 1

# A certificate on standard output has it to itself.
camelot certify cycle.txt --pattern K3 -o /dev/stdout >streamed.cert 2>err
run 0 camelot verify cycle.txt streamed.cert --pattern K3
prints 1

# Thousands of terms are forecast from a few, and scheduled only when the work starts.
printf '%s\n' source,target,weight 0,1,2 1,2,3 2,3,5 0,4,7 3,5,1 5,3,2 >many.csv
many=(--pattern '0>1,1>2,2>3' --pattern '0>1,0>2,2>3' --induced --per edge --weights weight)
run 0 camelot count many.csv "${many[@]}"
cp out counted
run 0 camelot certify many.csv "${many[@]}" -o many.cert --device cpu
says "3186 terms"
same out counted
