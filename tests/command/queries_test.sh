#!/usr/bin/env bash
# Plans, several patterns, maps, weights and limits of time, as a user meets them.
# shellcheck source=tests/command/check.sh
source "$(dirname "$0")/check.sh"

count() { camelot count --device "$device" "$@"; }

printf 'from,to,hours\nAnn,Bob,100000.1\nBob,Cy,0.5\nCy,Dee,0.5\nDee,Ann,0.5\nAnn,Cy,-2\n' >mail.csv
printf 'name,team\nAnn,red\nBob,red\nCy,blue\nDee,red\n' >teams.csv

run 0 count mail.csv --pattern C4 --pattern triangle
prints $'1\n2'
printf 'Cl\nBw\n' >two.g6
run 0 count mail.csv --pattern two.g6 --per vertex
shows $'vertex\ttwo.g6#1\ttwo.g6#2\nAnn\t1\t2'
run 0 count mail.csv --pattern C4 --pattern triangle --json
shows '{"patterns":[{"count":"1","pattern":"Cl","induced":false},{"count":"2",'
refuses 2 "count them apart" count mail.csv --pattern '0>1' --pattern P3
refuses 2 "one pattern" camelot prove mail.csv --pattern two.g6 -o two.cert

run 0 count mail.csv --pattern C4 --maps
prints 8
run 0 count mail.csv --pattern C4 --homomorphisms
prints 50
run 0 count mail.csv --pattern C4 --maps --weights hours --json
shows '{"counted":"maps","weighted":true,"count":"100000.1",'
refuses 2 "--induced" count mail.csv --pattern C4 --homomorphisms --induced

run 0 count mail.csv --pattern C4 --pattern triangle --weights hours
prints $'12500.0125\n-100000.6'
run 0 count mail.csv --pattern '0>1,1>2,2>0' --weights 3
prints -0.5
run 0 count mail.csv --pattern triangle --weights hours --per edge
shows $'Ann\tDee\t-0.5'
refuses 2 "hours" count mail.csv --pattern C4 --weights minutes

for method in eliminate search pivot; do
  run 0 count mail.csv --pattern triangle --method "$method"
  prints 2
  run 0 count mail.csv --pattern triangle --method "$method" --explain
  shows "$method on the ${device^^}"
  shows "forecast: "
done
refuses 2 "--method auto" count mail.csv --pattern C4 --method pivot
refuses 2 "only elimination" count mail.csv --pattern C4 --weights hours --method search
run 0 camelot motifs mail.csv --size 3 --explain --json
shows '"seconds":'

run 0 camelot census mail.csv --size 3 --colours teams.csv --connected --device "$device"
shows $'Bw\t2\tblue\tred\tred'
run 0 camelot orbits mail.csv --size 3 --directed --device "$device"
shows $'\to32\nAnn\t2\t1\t0\t'
run 0 camelot orbits mail.csv --size 6 --device "$device"
shows $'\to479'

# The graphs before a fault are answered, and so is each one that a pipe waits on.
printf 'Bw\nC~\n!\n' >broken.g6
run 2 count broken.g6 --each --pattern triangle --pattern K2
prints $'1\t3\n4\t6'
coproc asker { count - --each --format g6 --pattern triangle 2>err; }
for graph in 'C~:4' 'Bw:1'; do
  echo "${graph%:*}" >&"${asker[1]}"
  read -r -t 20 answer <&"${asker[0]}"
  [[ $answer == "${graph#*:}" ]] || fail "a pipe got $answer"
done
pipe=${asker[1]}
exec {pipe}>&-

awk 'BEGIN { for (u = 0; u < 300; u++) for (v = 0; v < u; v++) if ((u * u + 7 * v * v + u * v) % 11 < 7) print u, v }' >dense.txt
refuses 3 "forecast to take" camelot motifs dense.txt --size 6 --samples 100000 --max-seconds 30
refuses 3 "--max-seconds" count dense.txt --pattern C9 --induced --each --max-seconds 0.3
refuses 3 "--max-seconds" camelot info - --max-seconds 0.3 < <(sleep 3)
