// Runs check_csr under the sanitizers, on arrays large enough for threads to share.
#include <cstdio>
#include <random>

#include "csr_verify.hpp"

using namespace fastdhc;
using namespace fastdhc::testing;

int main() {
  std::mt19937 generator(0);
  const auto up_to = [&](index_t highest) {
    return static_cast<index_t>(generator() % (highest + 1));
  };
  CsrArrays arrays;
  verify_verdict(arrays, 1);
  for (const index_t n_nodes : {0, 1, 20, 12000, 300})
    arrays.add_graph(n_nodes, 5 * n_nodes, up_to);
  verify_verdict(arrays, 3);
  arrays.indices[arrays.indices.size() / 2] = -1;
  verify_verdict(arrays, 3);
  std::puts("check_csr agrees with the definition.");
}
