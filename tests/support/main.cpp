#define BOOST_TEST_MODULE analyzer
#include <boost/test/unit_test.hpp>
