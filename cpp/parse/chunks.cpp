#include "parse/chunks.hpp"

#include <cstdint>

#include "runtime/contract.hpp"

namespace fastdhc {

offset_t count_line_ends(std::string_view text) {
  if (text.empty()) return 0;
  constexpr std::size_t kBlock = 224;  // a count that fits a byte is vectorised best
  offset_t total = text.back() == '\n' || text.back() == '\r';
  for (std::size_t begin = 0; begin + 1 < text.size(); begin += kBlock) {
    const std::size_t end = std::min(begin + kBlock, text.size() - 1);
    std::uint8_t count = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const char c = text[i], next = text[i + 1];
      count += (c == '\n') | ((c == '\r') & (next != '\n'));
    }
    total += count;
  }
  return total;
}

std::vector<Chunk> cut_into_chunks(std::string_view text, offset_t size, offset_t first_line,
                                   ThreadPool& pool) {
  FASTDHC_ASSERT(size > 0 || text.empty());
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    std::size_t end = std::min<std::size_t>(size, text.size());
    while (end < text.size() && text[end - 1] != '\n' &&
           (text[end - 1] != '\r' || text[end] == '\n')) {
      ++end;
    }
    chunks.push_back({text.substr(0, end)});
    text.remove_prefix(end);
  }
  pool.run(std::ssize(chunks), [&](offset_t task, int) {
    Chunk& chunk = chunks[task];
    const bool unended = !chunk.text.ends_with('\n') && !chunk.text.ends_with('\r');
    chunk.n_lines = count_line_ends(chunk.text) + unended;
  });
  for (Chunk& chunk : chunks) {
    chunk.first_line = first_line;
    first_line += chunk.n_lines;
  }
  return chunks;
}

}  // namespace fastdhc
