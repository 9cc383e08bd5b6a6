// The machine's profile: every timing constant, grouped by layer, and the rule that picks a device.
//
// Times are in seconds, on one Zen 3 core or one H100. They size tasks, choose among methods and
// make forecasts; no result depends on them. Include this from source files only, so that a new
// measurement rebuilds little.
#pragma once

namespace camelot::detail {

struct Profile {
  struct Cpu {
    double task = 1e-3;         // Less work than this is not shared among threads.
    double later_thread = 0.4;  // What each thread past the second adds, sharing cores and memory.
  } cpu;

  struct Gpu {
    double start = 0.4;          // Starting CUDA, once for each process and GPU.
    double call = 2e-4;          // Allocating, launching and waiting, for the smallest work.
    double copy_word = 6e-10;    // Four bytes to or from ordinary host memory.
    double round = 0.03;         // The host waits this often, for progress and cancellation.
    double least_points = 4096;  // A proof's algebra on fewer would only wait on launches.
  } gpu;

  struct Field {
    double word_product = 0.5e-9;
    double wide_product = 10e-9;  // And `word_pair` for each pair of the factors' words.
    double word_pair = 0.3e-9;
    double gpu_share = 0.005;   // The GPU's time for products, over one core's.
    double limb_mac = 0.25e-9;  // A term of a matrix product modulo a prime of 33 to 64 bits.
  } field;

  struct Poly {
    double word = 22e-9;             // For each word of a product's result.
    double gpu_word = 1.1e-9;        // The same, with the copies.
    double gpu_call = 1e-3;          // The many launches of a tree or of Euclid's algorithm.
    double butterfly_word = 0.3e-9;  // For each word of each butterfly of a transform.
  } poly;

  struct Matrix {
    double mac = 0.07e-9;
    double thin_entry = 6e-9;  // An entry of a product whose inner side is tiny, as in Yates.
    double gpu_mac = 1.35e-14;
    double gpu_entry = 5e-12;  // Writing a factor's entry, or reading the result's.
    double gpu_thin_entry = 5e-11;
  } matrix;

  struct Count {
    double step = 1e-9;  // Of a search's own measure of its work. A long sample times it anew.
    double ordered_word = 8e-9;  // Ordering the graph, for each end of an edge.
    double threaded_from = 5e-5;
    // The model may be far off, but only work that it thinks this short goes unsampled.
    double sampled_from = 8e-3;
    double more_orders_from = 0.03, gpu_more_orders_from = 0.2;
    double order_plan = 5e-5;  // Planning one more kind of search.
    double choice = 2e-5;      // What trying one more order must be able to save.
    // The cost model of backtracking.
    double cached_visit = 20e-9;  // Starting on a vertex's list.
    double uncached_visit = 80e-9;
    double scan = 1.5e-9;
    double node = 10e-9;
    double last_row = 1.5e-9;
    double word = 0.35e-9;  // Of a row of bits. Past four words, vectors take a third of that.
    double direct_set = 5e-9;
    double hashed_set = 20e-9;
    // By the pattern's size: planning its formula, and its cluster expansion.
    double formula_plan[13] = {0, 0, 0, 2e-5, 5e-5, 2e-4, 1e-3, 5e-3, 0.03, 0.2, 0.3, 1, 5};
    double clusters[10] = {0, 0, 0, 1e-5, 3e-5, 2e-4, 2e-3, 0.02, 0.2, 1};
    double combined = 4e-10;  // A summand of a formula, in one row.
    double prime_pass = 2.5;  // Elimination modulo a prime, over that modulo 2^64.
    double gpu_eliminated_share = 0.03;
    double gpu_setup = 5e-4;
    double gpu_ordered_from = 1000;  // Vertices and arcs. The host orders fewer sooner.
    double gpu_share = 0.01;         // The GPU's time over one core's, for a search with no sample.
    double gpu_clock_share = 0.05;   // Generously, the same over the time of all cores.
    double gpu_task = 1e-8;  // The least share of a search that repays taking it from the queue.
    double gpu_fine_slices_from = 0.03;
    // The GPU's time for each step and each node of a sample of the CPU's search.
    struct GpuSearch {
      double step, node;
    };
    GpuSearch gpu_cliques{7e-13, 1e-9};
    GpuSearch gpu_wedges{1e-11, 0};
    GpuSearch gpu_bits{3e-12, 8e-10};
    GpuSearch gpu_lists{1e-11, 1e-9};
  } count;

  // The parts of elimination, on one device.
  struct Elimination {
    double look;       // At one link, while the spaces of a batch are found.
    double term;       // Of a step.
    double wide_link;  // The same, for a group of lanes.
    double wide_cell;
    double call;  // Any of them, however small.
  };
  Elimination cpu_elimination{2e-9, 1.2e-9, 1.2e-9, 3e-9, 4e-8};
  Elimination gpu_elimination{4e-11, 1.5e-11, 8e-11, 2e-10, 6e-6};

  struct Sumcheck {
    double verify_step = 3e-9;  // One vertex or edge, for one pair of the pattern.
  } sumcheck;

  // Certifying terms.
  struct Terms {
    double step = 1e-9;    // An element that is gathered into a sum.
    double vertex = 2e-7;  // In one stage's vectors and rounds.
    double stage = 5e-5;
    double gpu_share = 0.015;  // The GPU's time for loops over rows, over one core's.
    double gpu_loop = 1e-3;    // What each takes on the host.
  } terms;

  struct Peel {
    double word = 0.5e-9;   // A word of a set of candidates, narrowed or scanned.
    double node = 6e-9;     // A vertex placed, or a value made ready for a row.
    double term = 1.5e-9;   // An element added to a sum.
    double product = 5e-9;  // Of two elements.
    double gpu_node = 3.5e-11;
    double gpu_term = 1e-10;  // Added to a table in global memory.
    double gpu_cell = 1e-9;   // Sorting a table's cell, and all its rounds.
    double gpu_round = 3e-5;
  } peel;

  // What the dense and tuple schemes share.
  struct Scheme {
    double interpolated_point = 1e-6;
    double node = 20e-9;      // Strassen's coefficients, for each node and group of points.
    double gpu_node = 7e-12;  // For each node and point.
  } scheme;

  struct Dense {
    double entry = 3e-9;  // Reducing, weighting and packing.
    double block = 3e-7;
    double table_word = 5e-9;
    double gpu_thin_mac = 5e-14;
  } dense;

  struct Tuples {
    double list_step = 4e-9;  // A candidate tried while listing tuples, in each of two passes.
    double matrix_byte = 1.5e-9;
    double table_entry = 3e-9;
    double word = 0.8e-9;
    double piece = 7e-9;
    double entry = 6e-9;
    double dense_entry = 1e-9;
    double near_product = 1e-9;  // Of two entries, from a cache of `cache_bytes`.
    double far_product = 3e-9;
    double cache_bytes = 16e6;
    double gpu_word = 2e-13;
  } tuples;

  // How many times faster than one thread these are.
  [[nodiscard]] constexpr double speedup(unsigned threads) const {
    return threads <= 2 ? threads : 2 + cpu.later_thread * (threads - 2);
  }

  // The one rule behind Device::automatic. Both times are on the clock, and leave out CUDA's start.
  [[nodiscard]] constexpr bool gpu_repays(double cpu_seconds, double gpu_seconds,
                                          bool started) const {
    return (started ? 0 : gpu.start) + gpu.call + gpu_seconds < cpu_seconds;
  }
};

inline constexpr Profile kProfile;

}  // namespace camelot::detail
