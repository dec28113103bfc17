// Checks the complaint about impossible options.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace ballast::test {

/// Whether making a `Made` throws `std::invalid_argument` with each of `words` in its message.
template <class Made, class Options>
testing::AssertionResult rejects(const Options& options, std::initializer_list<std::string_view> words) {
  try {
    const Made made{options};
  } catch (const std::invalid_argument& complaint) {
    for (const std::string_view word : words) {
      if (std::string_view{complaint.what()}.find(word) == std::string_view::npos) {
        return testing::AssertionFailure() << '"' << word << "\" is not in: " << complaint.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the options were accepted";
}

}  // namespace ballast::test
