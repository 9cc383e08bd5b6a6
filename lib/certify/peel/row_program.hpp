// A stage as the GPU searches it: a row at a time, so that the row's sums stay with one warp.
//
// The row's image u is fixed first, and narrows the prefix and the leaves that are still tied to
// it. The warp then walks down the prefix together, and shares out its last two slots among the
// lanes. In the first stage, where every value is 1, one more slot is counted and not listed.
#pragma once

#include <cstdint>

#include "certify/peel/stage.hpp"

namespace camelot::detail {

struct RowProgram {
  static constexpr unsigned kSlots = Pattern::kMaxCliqueVertices;
  // Slots differ by more than their moduli only in patterns of up to 9, and at most 16 have one.
  static constexpr unsigned kMostTracks = 24;
  static constexpr std::uint8_t kNone = 0xFF;

  // A set of candidates that one or more slots use. Planes and starts are as in FrameLayout.
  struct Track {
    std::uint8_t start;
    std::uint8_t with_row;        // The plane whose row u narrows it, or kNone.
    bool sliced;                  // Whether it keeps only the task's share.
    bool from_row;                // Whether it keeps only the members from u on.
    std::uint8_t until;           // The slots before this one narrow it,
    std::uint8_t planes[kSlots];  // each by its row of this plane.
  };

  // Each row is split among `slices` tasks, a power of two up to 32, if it has a prefix to split.
  [[nodiscard]] static RowProgram of(const PeelInstance& instance, const PeelStage& stage,
                                     unsigned slices);

  unsigned slices = 1;
  unsigned first = 0, stop = 0;  // The warp fills the slots from `first` up to `stop`.
  std::uint8_t lane_slots[2] = {kNone, kNone};
  // The slot that is counted, and the plane that gives its candidates for each column.
  std::uint8_t counted_slot = kNone, counted_plane = 0;
  std::uint8_t row_start = 0, column_track = 0;
  // As is_mirrored() says.
  bool mirrored = false;
  unsigned track_count = 0, leaf_count = 0;
  std::uint8_t slot_tracks[kSlots]{}, leaf_tracks[kSlots]{};
  Track tracks[kMostTracks]{};
};

}  // namespace camelot::detail
