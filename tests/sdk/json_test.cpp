// The SDK's streaming JSON reader, on whole, cut and damaged text.
#include <cmath>

#include <analyzer/json.hpp>

#include "json/blocks.hpp"
#include "support/scratch.hpp"

namespace sdk_json_test {

namespace json = analyzer::json;

namespace {

json::Ending read(json::Reader& reader, std::string_view text) { return reader.read_text(text); }

// Pads the text with spaces in front, so that the first block ends after `split` bytes of it.
json::Ending read(json::Reader& reader, const std::string& text, std::size_t split) {
  return reader.read_text(std::string(json::Blocks::first_bytes - split, ' ') + text);
}

// Records the "v" of each object in "items", and a ';' at the end of each object.
struct Items {
  Items() {
    json::Node& item = root["items"].elements();
    item["v"].on_value([this](const json::Value& value) { seen.append(value.text); });
    item.on_end([this] { seen += ';'; });
  }

  json::Node root;
  json::Reader reader{root};
  std::string seen;
};

std::string scaled(std::string_view text, int decimals, json::Kind kind = json::Kind::number) {
  const auto number = json::Value{kind, text}.scaled(decimals);
  return number ? std::to_string(*number) : "none";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sdk, Items)

BOOST_AUTO_TEST_CASE(a_block_may_end_anywhere) {
  const std::string text =
      R"( {"other": {"items": [{"v": 0}]}, "items": [{"x": [{"v": 0}], "v": -7},
    {"v": "a\"\\u\u00e9\ud83e\uddec"}, {"v": "\udc80\ud800x\\ud800"}, {"v": 474.59380568556355e0},
    {"v": {"v": 0}}, {"v": null}, 5, {"\u0076": true}]} )";
  for (std::size_t split = 1; split <= text.size(); ++split) {
    seen.clear();
    BOOST_TEST(read(reader, text, split).state == json::Ending::complete);
    BOOST_TEST(seen == "-7;a\"\\ué🧬;\uFFFD\uFFFDx\\ud800;474.59380568556355e0;{;null;true;");
  }
}

BOOST_AUTO_TEST_CASE(every_cut_is_truncated_and_ends_only_whole_objects) {
  const std::string text = R"({"items": [{"v": "\u00e9"}, {"v": 12.5}]})";
  for (std::size_t size = 1; size < text.size(); ++size) {
    seen.clear();
    const std::string cut = text.substr(0, size);
    BOOST_TEST(read(reader, cut).state == json::Ending::truncated, cut);
    BOOST_TEST(std::ranges::count(seen, ';') == std::ranges::count(cut, '}'));
  }
}

BOOST_AUTO_TEST_CASE(an_ending_has_its_kind_and_place) {
  BOOST_TEST(read(reader, " \r\n").state == json::Ending::empty);
  BOOST_TEST(read(reader, "{} x").state == json::Ending::trailing_text);
  for (std::size_t split = 1; split < 10; ++split) {
    const json::Ending ending = read(reader, "{\n\"a\":\n ?}", split);
    BOOST_TEST(ending.state == json::Ending::invalid);
    BOOST_TEST(*ending.place.line == 3);
    BOOST_TEST(*ending.place.offset + split == json::Blocks::first_bytes + 8);
  }
}

BOOST_AUTO_TEST_CASE(nesting_may_be_deep_but_not_endless) {
  BOOST_TEST(read(reader, std::string(1000, '[') + std::string(1000, ']')).state ==
             json::Ending::complete);
  BOOST_TEST(has(read(reader, std::string(100'000, '[')).cause, "nests more than 4096 deep"));
}

BOOST_AUTO_TEST_CASE(log_lines_are_passed_over) {
  reader.skip_log_lines();
  for (std::size_t split = 1; split < 60; ++split) {
    seen.clear();
    read(reader, "[info] {\"items\": [{}]}\r\n  warn()\n{\"items\": [{\"v\": 1}]}", split);
    BOOST_TEST(seen == "1;");
  }
  BOOST_TEST(read(reader, "only a log\n").state == json::Ending::invalid);
}

BOOST_AUTO_TEST_CASE(damage_in_an_array_costs_one_element) {
  reader.recover_in(root["items"], [this](const json::Ending&) { seen += '!'; });
  for (std::size_t split = 1; split < 60; ++split) {
    seen.clear();
    const auto text = R"({"items": [{"v": 1}, {"x": ?, "y": {"v": 0}}, {"v": 3}], "more": 1})";
    BOOST_TEST(read(reader, text, split).state == json::Ending::complete);
    BOOST_TEST(seen == "1;!3;");
  }
}

BOOST_AUTO_TEST_CASE(trailing_commas_are_read_on_request) {
  const std::string text = R"({"items": [{"v": 1,}, {"x": ?}, {"v": 2} , ] , })";
  BOOST_TEST(read(reader, text).state == json::Ending::invalid);
  reader.recover_in(root["items"], [this](const json::Ending&) { seen += '!'; });
  reader.allow_trailing_commas();
  for (std::size_t split = 1; split <= text.size(); ++split) {
    seen.clear();
    BOOST_TEST(read(reader, text, split).state == json::Ending::complete);
    BOOST_TEST(seen == "1;!2;");
  }
}

BOOST_AUTO_TEST_CASE(a_handler_or_a_limit_stops_the_reading) {
  root["stop"].on_value([this](const json::Value&) { reader.stop(); });
  BOOST_TEST(read(reader, R"({"stop": 1, "items": [{}]})").state == json::Ending::stopped);
  BOOST_TEST(read(reader.limit(4), R"({"items": [{}]})").state == json::Ending::stopped);
  BOOST_TEST(seen == "");
}

BOOST_AUTO_TEST_CASE(numbers_come_from_their_digits) {
  BOOST_TEST((json::Value{json::Kind::number, "474.59380568556355"}.real() == 474.59380568556355));
  BOOST_TEST((json::Value{json::Kind::number, "1e-999"}.real() == 0.0));
  BOOST_TEST(scaled("1715000000000000.001", 3) == "1715000000000000001");
  BOOST_TEST(scaled("1695115378810042.5", 3) == "1695115378810042500");
  BOOST_TEST(scaled("-12", 3) == "-12000");
  BOOST_TEST(scaled("1.1225E+4", 3) == "11225000");
  BOOST_TEST(scaled("0.0005", 3) == "1");
  BOOST_TEST(scaled("-0.0005", 3) == "-1");
  BOOST_TEST(scaled("0.00049", 3) == "0");
  BOOST_TEST(scaled("9e-9", 3) == "0");
  BOOST_TEST(scaled("0e999", 3) == "0");
  BOOST_TEST(scaled("9223372036854775807", 0) == "9223372036854775807");
  BOOST_TEST(scaled("9223372036854775807.5", 0) == "none");
  BOOST_TEST(scaled("9223372036854776", 3) == "none");
  BOOST_TEST(scaled(" +2.5 ", 1, json::Kind::string) == "25");
  for (const char* text : {"", "None", "nan", "inf", "1x", "1e999", "+-1"}) {
    BOOST_TEST(scaled(text, 0, json::Kind::string) == "none");
  }
}

BOOST_AUTO_TEST_CASE(pythons_non_finite_numbers_are_read_on_request_and_strings_stay) {
  const std::string text = R"({"NaN": [NaN,-Infinity], "a NaN": 1, "items": [{"v":NaN},
    {"v": -Infinity}, {"v": Infinity}, {"v": "NaN"}, {"v": "\": NaN, -Infinity"}, {"v": -1},
    {"v": "\n NaN"}, {"v": null}]})";
  BOOST_TEST(read(reader, text).state == json::Ending::invalid);
  reader.allow_non_finite();
  for (std::size_t split = 1; split <= text.size(); ++split) {
    seen.clear();
    BOOST_TEST(read(reader, text, split).state == json::Ending::complete);
    BOOST_TEST(seen == "NaN;-Infinity;Infinity;NaN;\": NaN, -Infinity;-1;\n NaN;null;");
  }
  for (const char* bad : {"[1NaN]", "[-NaN]", "[NaNa]", "{NaN: 1}", "[1 NaN]", "[--Infinity]"}) {
    BOOST_TEST(read(reader, bad).state == json::Ending::invalid, bad);
  }
  BOOST_TEST(read(reader, "[NaN, ?]").place.offset.value_or(0) == 6);
  BOOST_TEST(read(reader, "[Na").state == json::Ending::truncated);
  BOOST_TEST(read(reader, "[] N").state == json::Ending::trailing_text);
  // Move the words across the edge of the window in which the reader searches for them.
  for (std::size_t blanks = 4080; blanks < 4110; ++blanks) {
    const std::string padded = "[" + std::string(blanks, ' ') + "-Infinity,NaN]";
    BOOST_TEST(reader.read_text(padded).state == json::Ending::complete);
  }
}

BOOST_AUTO_TEST_CASE(a_non_finite_number_is_only_any_real) {
  const json::Value value{json::Kind::number, "-Infinity"};
  BOOST_TEST(value.any_real().value_or(0) == -HUGE_VAL);
  BOOST_TEST(!value.real());
  BOOST_TEST(scaled("NaN", 3) == "none");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sdk_json_test
