// Figures side by side, as plain text that reads the same in a terminal and in a log.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

namespace support {

using Row = std::vector<std::string>;

/// "0.03 ms" or "2417.00 ms": one unit, so that a column can be compared at a glance.
inline std::string in_milliseconds(std::chrono::duration<double, std::milli> length) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << length.count() << " ms";
  return text.str();
}

/// The first column is aligned left and the others right.
inline void print_table(std::ostream& out, const std::vector<Row>& rows) {
  std::vector<int> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      out << (i == 0 ? "" : "   ") << (i == 0 ? std::left : std::right) << std::setw(widths[i]) << row[i];
    }
    out << '\n';
  }
}

}  // namespace support
