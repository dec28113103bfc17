#include "ballast/state/name.hpp"

#include <gtest/gtest.h>

namespace ballast::test {
namespace {

TEST(PolicyName, ACopyOfAnyLengthOutlivesTheOriginalAndItsText) {
  for (std::size_t length = 0; length <= detail::Name::max_length; ++length) {
    detail::Name copy{"overwritten"};
    {
      const detail::Name original{std::string(length, 'n')};
      copy = original;
    }
    ASSERT_EQ(copy.view(), std::string(length, 'n'));
  }
}

}  // namespace
}  // namespace ballast::test
