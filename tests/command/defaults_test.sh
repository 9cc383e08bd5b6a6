#!/usr/bin/env bash
# By default no question is changed, and no file is lost.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/check.sh"

file() { printf '%s\n' "${@:2}" >"$1"; }
graphml() { file "$1" "<graphml><key id='k' attr.name='$2'/><graph edgedefault='$3'>${*:4}</graph></graphml>"; }
node() { echo "<node id='$1'>${2:+<data key='k'>$2</data>}</node>"; }
edge() { echo "<edge source='$1' target='$2'>${3:+<data key='k'>$3</data>}</edge>"; }
counts() { run 0 camelot count "${@:2}" && prints "$1"; }

# What a pattern's file says is honoured or refused.
file host '1 2' '2 3' '1 3'
file arrows 'A -> B' 'B -> C' 'C -> A'
graphml cycle.graphml unused directed "$(node a; node b; node c; edge a b; edge b c; edge c a)"
counts 0 host --pattern arrows
counts 0 host --pattern cycle.graphml
counts 0 host --pattern <(cat arrows)
file named.csv source,target a,b b,c c,a
refuses 2 "may mean arcs or edges" camelot count host --pattern named.csv
counts 0 host --pattern named.csv --directed
file loop '0 0' '0 1'
refuses 2 "loop" camelot certify host --pattern loop --directed -o x
graphml teams.graphml team undirected "$(node a red; node b red; node c blue; edge a b; edge b c; edge a c)"
graphml red.graphml team undirected "$(node a red; node b red; edge a b)"
graphml half.graphml team undirected "$(node a blue; node b; edge a b)"
counts 1 teams.graphml --colours team --pattern red.graphml
counts 2 teams.graphml --colours team --pattern half.graphml
file teams.csv name,team 1,red 2,red
counts 1 host --colours teams.csv --pattern red.graphml
file other.csv name,party 1,red 2,red 3,blue
refuses 2 '"team"' camelot count host --colours other.csv --pattern red.graphml
graphml colour.graphml colour undirected "$(node a red; node b red; edge a b)"
refuses 2 "no colours" camelot count host --pattern colour.graphml
graphml typed.graphml type undirected "$(node a; node b; edge a b gap)"
refuses 2 '"type"' camelot count host --pattern typed.graphml
file signed '0 1 -1' '1 2 1'
refuses 2 "no colours" camelot count host --pattern signed

# Every name and key of a census, typed back, gives its count.
awk 'BEGIN { srand(1); for (i = 0; i < 70; i++) print int(12 * rand()), int(12 * rand()) }' >random
for flags in "--size 3 --directed" "--size 5"; do
  read -ra flags <<<"$flags"
  run 0 camelot census random "${flags[@]}" --names
  tail -n +2 out >rows
  while IFS=$'\t' read -r key count name _; do
    counts "$count" random --pattern "$key" --induced "${flags[@]:2}"
    if ((${#flags[@]} == 3)); then counts "$count" random --pattern "$name"; else counts "$count" random --pattern "$name" --induced; fi
  done <rows
done

file arcs 'z b' 'b a' 'z a' 'a z'
run 0 camelot count arcs --pattern '0>1,1>2,0>2' --per edge
prints $'source\ttarget\tcount\na\tz\t0\nb\ta\t1\nz\ta\t1\nz\tb\t1'
run 0 camelot info arcs
says "directions dropped"
file films.csv user,item 1,1 2,2 3,3 1,2 2,3 3,1
run 0 camelot motifs films.csv --bipartite --size 3
shows $'Bw\t0\t0\t0'

# An output replaces only its own kind.
file notes 'my notes'
run 0 camelot plan host --pattern K3 --shards 2 -o job
run 0 camelot work job
for kept in notes job/job job/shards/0.shard; do
  cp $kept before
  refuses 2 "--force" camelot certify host --pattern K3 -o $kept
  refuses 2 "--force" camelot census --size 3 --svg $kept host
  refuses 2 "--force" camelot-classic create 1009 1 7 $kept
  same $kept before
done
: >made.cert
for _ in first again; do
  run 0 camelot certify host --pattern K3 -o made.cert
  run 0 camelot census host --size 3 --svg made.svg
done
refuses 2 "--force" camelot assemble job -o made.svg
run 0 camelot assemble job -o made.svg --force
refuses 2 "also an input" camelot certify host --pattern K3 -o host --force
run 0 camelot-classic create 1009 1 7 instance
run 0 camelot-classic evaluate instance 0 30 0 a.eval
run 0 camelot-classic evaluate instance 30 30 0 b.eval
cp b.eval before
refuses 2 "points that the other files lack" camelot-classic cat ./*.eval
refuses 2 "--force" camelot-classic decode 1 ./*.eval
same b.eval before
run 0 camelot-classic cat a.eval b.eval b.eval

# A certificate of a file that is now read in another way.
file sized '# Nodes: 5 Edges: 3' '1 2' '2 3' '1 3'
run 0 camelot certify host --pattern K3 -o old.cert
refuses 1 "another graph" camelot verify sized old.cert --pattern K3
run 0 camelot verify sized old.cert --pattern K3 --reading 1

refuses 2 "unknown command cuont" camelot cuont host --pattern K3
refuses 2 "unknown flag --patern for count" camelot count host --patern K3
refuses 2 "unexpected argument more" camelot cliques host more words
refuses 3 "--memory SIZE" camelot info random --memory 1kB

# With no room for threads. The limit does not bind root.
awk 'BEGIN { for (u = 0; u < 300; u++) for (v = 0; v < u; v++) if (u * v % 7 < 4) print u, v }' >dense
run 0 camelot count dense --pattern K5 --threads 1
expected=$(<out)
as_user=()
if ((EUID == 0)); then
  as_user=(setpriv --reuid 54321 --regid 54321 --clear-groups)
  chmod a+rX . dense
fi
cp "$(command -v camelot)" .
ASAN_OPTIONS=detect_leaks=0 run 0 "${as_user[@]}" prlimit --nproc=1 ./camelot count dense --pattern K5 --threads 8 --device cpu
prints "$expected"
