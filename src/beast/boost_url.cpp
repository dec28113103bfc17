// Alone in its object file, so that the linker leaves it out of a program that has Boost.URL already.
#include <boost/version.hpp>

// Boost's own code is not for the analyzer to judge.
#if BOOST_VERSION < 108200 && !defined(__clang_analyzer__)
#include <boost/url/src.hpp>
#endif
