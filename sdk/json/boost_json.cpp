// Compiles Boost.JSON into this library.
#include <boost/json/src.hpp>
