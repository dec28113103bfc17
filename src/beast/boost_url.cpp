// Alone in its object file, so that the linker leaves it out of a program that has Boost.URL already.
#include <boost/version.hpp>

#if BOOST_VERSION < 108300
#include <boost/url/src.hpp>
#endif
