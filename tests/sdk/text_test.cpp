// The SDK's helpers for text and file names.
#include <analyzer/sdk/text.hpp>
#include <analyzer/unicode.hpp>

#include "support/scratch.hpp"

namespace sdk_text_test {

namespace unicode = analyzer::unicode;
using namespace std::string_literals;

BOOST_AUTO_TEST_SUITE(sdk)

BOOST_AUTO_TEST_CASE(text_is_measured_and_ordered_in_utf16_units) {
  BOOST_TEST(unicode::utf16_length("aé～🧬\xff") == 6U);
  BOOST_TEST(unicode::utf16_prefix("a🧬b", 2) == "a?");
  BOOST_TEST(unicode::utf16_prefix("a🧬b", 3) == "a🧬");
  BOOST_TEST(unicode::utf16_less("🧬", "～"));
  BOOST_TEST(!unicode::utf16_less("～", "🧬"));
}

BOOST_AUTO_TEST_CASE(modified_utf8_becomes_utf8) {
  BOOST_TEST(unicode::from_modified_utf8("é\xc0\x80\xed\xa0\xbe\xed\xb7\xac\xed\x9f\xbf") ==
             "é\0🧬\ud7ff"s);
  BOOST_TEST(unicode::from_modified_utf8("\xed\xb7\xac\xed\xa0\xbex\xed\xa0") ==
             "\ufffd\ufffdx\ufffd\ufffd");
}

BOOST_AUTO_TEST_CASE(a_name_loses_one_extension_of_a_codec) {
  BOOST_TEST(analyzer::sdk::uncompressed_name("a.json.zst") == "a.json");
  BOOST_TEST(analyzer::sdk::uncompressed_name("a.gz.json") == "a.gz.json");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sdk_text_test
