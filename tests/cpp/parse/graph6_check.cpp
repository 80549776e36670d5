// Decodes seeded files of graph6, sparse6 and digraph6 on several threads, under the sanitizers.
#include <random>

#include "verify_graph6.hpp"

int main() {
  using namespace fastdhc;
  std::mt19937 random(0);
  for (const std::string kind : {"", ":", "&"}) {
    std::string text;
    for (int graph = 0; graph < 40; ++graph) {
      const int n = random() % 80, n_bits = kind == "&" ? n * n : n * (n - 1) / 2;
      text += kind + (n < 63 ? "" : n < 64 ? "~??" : "~?@") + static_cast<char>('?' + n % 64);
      for (int bit = 0; bit < n_bits; bit += 6)
        text += static_cast<char>('?' + (random() & random() & 63));
      text += '\n';
    }
    testing::verify_graph6(text, kind == "&", testing::all_settings(3));
    testing::verify_graph6(text + "!\n" + text, kind == "&", testing::all_settings(3));
  }
}
