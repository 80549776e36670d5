// The roles of integers.
#pragma once

#include <cstdint>

namespace fastdhc {

using index_t = std::int32_t;   // a node or another counted thing, or a number of them
using offset_t = std::int64_t;  // a position in a long array, or an amount of work

}  // namespace fastdhc
