#include <ballast/ballast.hpp>

int main() {
  ballast::CircuitBreaker breaker{{.trip = ballast::ConsecutiveFailures{3}}};
  return *breaker.call([] { return 42; }) == 42 ? 0 : 1;
}
