#include "certify/peel/row_program.hpp"

#include <algorithm>

namespace camelot::detail {

RowProgram RowProgram::of(const PeelInstance& instance, const PeelStage& stage, unsigned slices) {
  const unsigned j = stage.row_slot, a = stage.column_slot;
  RowProgram program;
  program.first = instance.is_rooted() ? 1 : 0;
  program.slices = j > program.first ? slices : 1;
  program.mirrored = is_mirrored(instance, stage);
  program.row_start = instance.set_of(1, j);

  unsigned listed = j;
  if (j + 2 == instance.slots() && j > program.first) {
    program.counted_slot = --listed;
    program.counted_plane = 2 * instance.rule_index(listed, a) + 1;
  }
  program.stop = std::max(program.first + 2, listed) - 2;
  for (unsigned slot = program.stop; slot < listed; ++slot)
    program.lane_slots[slot - program.stop] = slot;

  // From the last slot down, so that a track is made by the slot that needs it longest.
  for (unsigned slot = instance.slots(); slot-- > program.first;) {
    if (slot == j) continue;
    Track track{};
    track.start = slot == 0 ? instance.sets(1).size() : instance.set_of(1, slot);
    track.with_row = slot < j   ? 2 * instance.rule_index(slot, j) + 1
                     : slot < a ? 2 * instance.rule_index(j, slot)
                                : kNone;
    track.sliced = slot == program.first && program.slices > 1;
    track.from_row = slot == a && program.mirrored;
    track.until = std::min(slot, j);
    for (unsigned i = program.first; i < track.until; ++i)
      track.planes[i] = 2 * instance.rule_index(i, slot);
    const auto serves = [&](const Track& other) {
      return other.start == track.start && other.with_row == track.with_row &&
             other.sliced == track.sliced && other.from_row == track.from_row &&
             std::equal(track.planes, track.planes + track.until, other.planes);
    };
    const unsigned index =
        std::find_if(program.tracks, program.tracks + program.track_count, serves) - program.tracks;
    if (index == program.track_count) program.tracks[program.track_count++] = track;
    program.slot_tracks[slot] = index;
  }
  program.column_track = program.slot_tracks[a];
  for (unsigned slot = j + 1; slot < instance.slots(); ++slot) {
    if (slot != a) program.leaf_tracks[program.leaf_count++] = program.slot_tracks[slot];
  }
  return program;
}

}  // namespace camelot::detail
