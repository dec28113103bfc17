// An empty optional may be "not found" or "could not ask".
// expect: whether this enum, bool or optional means success or failure
#include <ballast/ballast.hpp>

#ifdef MISUSE
using Row = std::optional<int>;
#else
using Row = ballast::Result<std::optional<int>>;
#endif

Row find_row(ballast::Context& context);

auto look_up(const ballast::Pipeline& database) { return database.call(find_row); }
