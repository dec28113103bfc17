// Counting an error code as a success would keep the breaker closed for ever.
// expect: Specialise ballast::Classifier<T>
#include <ballast/ballast.hpp>

enum Code { fine, could_not_connect };

#ifndef MISUSE
template <>
struct ballast::Classifier<Code> {
  static Verdict classify(Code code) { return code == fine ? Verdict::success() : Verdict::unsent(); }
};
#endif

auto perform(const ballast::CircuitBreaker& breaker) {
  return breaker.call([] { return could_not_connect; });
}
