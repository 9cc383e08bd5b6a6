#!/usr/bin/env bash
# Counts that two and three MPI ranks share, on this machine.
# shellcheck source=tests/command/check.sh
source "$(dirname "$0")/../command/check.sh"

# Open MPI's settings: CI may be root, and may have one core. The ranks talk only on loopback.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
export ASAN_OPTIONS=detect_leaks=0 # Open MPI does not free all that it allocates.

run 0 mpirun -n 3 --bind-to none shared_count_test "$device"
prints ok

awk 'BEGIN { for (u = 0; u < 300; u++) for (v = 0; v < u; v++) if ((u * u + 3 * v * v + u * v) % 101 < 20) print u, v }' >g.txt
for asked in "2 count g.txt --pattern C6 --json" "3 census g.txt --size 5" "2 orbits g.txt --size 5" "3 cliques g.txt"; do
  read -r ranks words <<<"$asked"
  read -ra words <<<"$words"
  camelot "${words[@]}" --device cpu >alone 2>err
  [[ ${words[0]} == cliques ]] || words+=(--device "$device")
  run 0 mpirun -n "$ranks" camelot-mpi "${words[@]}"
  same out alone
  (($(grep -c '^graph:' err) == 1)) || fail "more than one rank speaks"
done

for flag in --each --largest --directed; do
  refuses 2 "$flag does not apply" camelot-mpi cliques g.txt "$flag"
done
refuses 2 "--explain does not apply" camelot-mpi census g.txt --size 3 --explain
refuses 2 "--gpus does not apply" camelot-mpi census g.txt --size 3 --gpus 2
refuses 2 "must be a file" camelot-mpi count - --pattern K3

# A rank is killed once the count has begun. The others end, and no part of a count is printed.
# shellcheck disable=SC2016  # Each rank's shell expands it.
mpirun -n 3 sh -c 'echo $$ >"pid$OMPI_COMM_WORLD_RANK"; exec camelot-mpi "$@"' sh \
  count g.txt --pattern C9 --induced --method search --device "$device" >out 2>err &
until grep -q '^counting' err; do
  kill -0 $! || fail "the long count ended"
  sleep 0.05
done
kill -KILL "$(<pid1)"
! wait $! || fail "the count went on without a rank"
! grep -qx '[0-9]\+' out || fail "a count was printed"

# A job loses a rank of three, and then one of two. One process alone ends it.
long=(count g.txt --pattern C6 --induced --method search --device "$device")
[[ $device == cpu ]] || long[3]=C8
camelot "${long[@]}" >alone 2>err
saved() { cksum long.job/shards/*-1.partial 2>/dev/null || true; }
for ranks in 3 2; do
  before=$(saved)
  # shellcheck disable=SC2016  # Each rank's shell expands it.
  mpirun -n "$ranks" sh -c 'echo $$ >"pid$OMPI_COMM_WORLD_RANK"; exec camelot-mpi "$@"' sh \
    "${long[@]}" --job long.job --save-every 0 >out 2>err &
  while [[ $(saved) == "$before" ]]; do
    kill -0 $! || fail "the job ended before it was killed"
    sleep 0.02
  done
  kill -KILL "$(<"pid$((ranks - 2))")"
  ! wait $! || fail "the job went on without a rank"
done
run 0 camelot info long.job
shows "finished: false"
run 0 camelot "${long[@]}" --job long.job
same out alone
run 0 mpirun -n 2 camelot-mpi "${long[@]}" --job long.job
same out alone
camelot cliques g.txt >alone 2>err
run 0 mpirun -n 2 camelot-mpi cliques g.txt --job cliques.job --save-every 0.01
same out alone
refuses 2 "another question" camelot census g.txt --size 4 --job long.job
refuses 2 "the job of a count" camelot work long.job
