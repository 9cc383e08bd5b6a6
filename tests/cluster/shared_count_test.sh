#!/usr/bin/env bash
# Counts that two and three MPI ranks share, on this machine.
# shellcheck source=tests/command/check.sh
source "$(dirname "$0")/../command/check.sh"

# Open MPI's settings: CI may be root, and may have one core. The ranks talk only on loopback.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
export ASAN_OPTIONS=detect_leaks=0 # Open MPI does not free all that it allocates.

run 0 mpirun -n 3 --bind-to none shared_count_test
prints ok

awk 'BEGIN { for (u = 0; u < 300; u++) for (v = 0; v < u; v++) if ((u * u + 3 * v * v + u * v) % 101 < 20) print u, v }' >g.txt
for asked in "2 count g.txt --pattern C6 --json" "3 census g.txt --size 5" "2 orbits g.txt --size 5" "3 cliques g.txt"; do
  read -r ranks words <<<"$asked"
  read -ra words <<<"$words"
  camelot "${words[@]}" >alone 2>err
  run 0 mpirun -n "$ranks" camelot-mpi "${words[@]}"
  same out alone
  (($(grep -c '^graph:' err) == 1)) || fail "more than one rank speaks"
done

for flag in --each --largest --directed; do
  refuses 2 "$flag does not apply" camelot-mpi cliques g.txt "$flag"
done
refuses 2 "--explain does not apply" camelot-mpi census g.txt --size 3 --explain
refuses 2 "must be a file" camelot-mpi count - --pattern K3

# A rank is killed once the count has begun. The others end, and no part of a count is printed.
# shellcheck disable=SC2016  # Each rank's shell expands it.
mpirun -n 3 sh -c 'echo $$ >"pid$OMPI_COMM_WORLD_RANK"; exec camelot-mpi "$@"' sh \
  count g.txt --pattern C9 --induced --method search >out 2>err &
until grep -q '^counting' err; do
  kill -0 $! || fail "the long count ended"
  sleep 0.05
done
kill -KILL "$(<pid1)"
! wait $! || fail "the count went on without a rank"
! grep -qx '[0-9]\+' out || fail "a count was printed"
