// Cuts text at line ends into chunks that threads parse side by side.
//
// A cut may fall inside a quoted cell. The chunk before it then ends with an open quote, and the
// text is parsed again as one chunk. So the result is always that of one pass from the start.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "parse/dialect.hpp"
#include "runtime/thread_pool.hpp"

namespace fastdhc {

inline constexpr offset_t kChunkBytes = 1 << 18;

struct Chunk {
  std::string_view text;
  offset_t first_line = 0;
  offset_t n_lines = 0;
};

offset_t count_line_ends(std::string_view text);

// Tests name a kernel, to get chunks of a few bytes.
inline offset_t chunk_bytes(const Settings& settings) {
  return settings.kernel == Kernel::automatic ? kChunkBytes : 8;
}

inline int threads_for(std::string_view text, offset_t chunk_size, const Settings& settings) {
  return static_cast<int>(
      std::clamp<offset_t>(std::ssize(text) / chunk_size, 1, settings.n_threads));
}

// Each chunk but the last has at least `size` bytes. Empty text has no chunk.
std::vector<Chunk> cut_into_chunks(std::string_view text, offset_t size, offset_t first_line,
                                   ThreadPool& pool);

// Returns parse(chunks, pool), whose `fault` must be that of the first chunk with one.
template <class Parse>
auto parse_in_chunks(std::string_view text, offset_t first_line, const Settings& settings,
                     const Parse& parse) {
  const offset_t size = chunk_bytes(settings);
  ThreadPool pool(threads_for(text, size, settings), settings.poll);
  const std::vector<Chunk> chunks = cut_into_chunks(text, size, first_line, pool);
  auto result = parse(chunks, pool);
  if (result.fault && result.fault->kind == FaultKind::open_quote && chunks.size() > 1) {
    result = parse(cut_into_chunks(text, std::ssize(text), first_line, pool), pool);
  }
  return result;
}

// Lets a worker look for a cancellation inside a chunk, which may be the whole text.
class Checkpoints {
 public:
  Checkpoints(ThreadPool& pool, int worker, const char* start)
      : pool_(pool), worker_(worker), last_(start) {}

  void reach(const char* position) {
    if (position - last_ < 2 * kChunkBytes) return;
    last_ = position;
    pool_.checkpoint(worker_);
  }

 private:
  ThreadPool& pool_;
  int worker_;
  const char* last_;
};

// Chunks write their rows at slots of their own, and may leave some unused.
struct Slots {
  offset_t first = 0;
  offset_t n_used = 0;
  int worker = 0;  // that filled them
};

inline offset_t count_used(const std::vector<Slots>& chunks) {
  offset_t total = 0;
  for (const Slots& slots : chunks) total += slots.n_used;
  return total;
}

// Moves the used slots of `from`, each of `width` items, together to `to`, which is not behind it.
template <class T>
void close_gaps(const std::vector<Slots>& chunks, const T* from, offset_t width, T* to) {
  for (const Slots& slots : chunks) {
    const T* const first = from + slots.first * width;
    if (first != to) std::copy(first, first + slots.n_used * width, to);
    to += slots.n_used * width;
  }
}

}  // namespace fastdhc
