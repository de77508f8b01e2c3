// The JSON reader's fast paths (threads, record shapes and skipping) must not change its results.
#include <random>

#include <analyzer/json.hpp>
#include <analyzer/sdk/ahead.hpp>
#include <fmt/format.h>

#include "support/scratch.hpp"

namespace sdk_json_speed_test {

namespace json = analyzer::json;

namespace {

// Most records differ only in their values. A few have an escape, another type or another order.
std::string random_record(std::mt19937& random) {
  static const std::vector<std::string> rare{
      R"("a\"]}\\")",     R"("\ud800")",         "-0", "1e400", "-0.0", "null", "true", "[1]",
      R"({"v": "deep"})", "12345678901234567890"};
  const auto value = [&](const std::string& usual) {
    return random() % 40 == 0 ? rare[random() % rare.size()] : usual;
  };
  std::string usual = std::to_string(static_cast<std::int32_t>(random()) >> random() % 32);
  if (random() % 2 == 0)
    usual += fmt::format(".{:0{}}", random() >> random() % 32, 1 + random() % 16);
  const std::string number = value(usual);
  const std::string text = value(fmt::format("\"{:x<{}}\"", "", random() % 20));
  const std::string unwanted = R"([{"pad": ")" + std::string(random() % 400, ']') + "\"}]";
  if (random() % 50 == 0) return fmt::format(R"({{"t": {}, "v": {}}})", text, number);
  return fmt::format(R"({{"v": {}, "x": {}, "map": {{"k{}": 1}}, "t": {}}})", number, unwanted,
                     random() % 100, text);
}

std::string random_records(std::mt19937& random, std::string_view between) {
  std::string text = random_record(random);
  while (text.size() < 300'000) text.append(between).append(random_record(random));
  return text;
}

// Cuts, overwrites or erases a part of the text, depending on the round. Round 0 changes nothing.
std::string damaged(std::string text, int round, std::mt19937& random) {
  const std::size_t at = random() % text.size();
  if (round % 4 == 1) text.resize(at);
  if (round % 4 == 2) text[at] = "\"\\{]\1?"[random() % 6];
  if (round % 4 == 3) text.erase(at, random() % 50);
  return text;
}

json::Reader::Source source_of(std::string_view text) {
  return [text](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), std::min<std::size_t>(buffer.size(), 5000));
    text.remove_prefix(count);
    return count;
  };
}

// Records every callback that the reader makes.
struct Calls {
  Calls() {
    const auto note_value = [this](const json::Value& value) {
      seen += fmt::format("{}|{}|{}|", value.text, value.real().value_or(7),
                          value.scaled(3).value_or(7));
    };
    record.on_end([this] { seen += ';'; });
    record["v"].on_value(note_value);
    record["t"].on_value(note_value);
    record["map"].on_key([this](std::string_view key) { seen += key; });
    record["map"].other_members().on_value(note_value);
  }

  void note(const json::Ending& ending) {
    seen += fmt::format("<{} {} {}>", ending.cause, ending.place.line.value_or(0),
                        ending.place.offset.value_or(0));
  }

  std::string of_document(std::string_view text, unsigned threads, bool by_shapes) {
    json::Reader reader(root);
    reader.recover_in(list, [this](const json::Ending& damage) { note(damage); });
    if (by_shapes) reader.expect_records_in(list);
    note(reader.read(source_of(text), threads));
    return std::exchange(seen, {});
  }

  std::string of_lines(std::string_view text, unsigned threads) {
    json::Lines lines(
        source_of(text), [this](std::string_view) -> const json::Node& { return record; }, threads);
    while (lines.next()) {
      lines.handle();
      note(lines.ending());
    }
    return std::exchange(seen, {});
  }

  std::string of_each_line_alone(std::string_view text) {
    json::Reader reader(record);
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      note(reader.read_text(line));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return std::exchange(seen, {});
  }

  json::Node root;
  json::Node& list = root["items"];
  json::Node& record = list.elements();
  std::string seen;
  int handed_over = 0;
  std::mt19937 random{1};
};

struct Helper : json::Assistant {
  explicit Helper(Calls& main) : main_calls(main) {
    own_reader.recover_in(calls.list, {}).expect_records_in(calls.list);
  }

  const json::Reader& reader() const override { return own_reader; }
  void hand_over() override {
    // A record that was split between two readers would leave some of its calls here.
    BOOST_TEST((calls.seen.empty() || calls.seen.ends_with(';')));
    main_calls.seen += std::exchange(calls.seen, {});
    ++main_calls.handed_over;
  }

  Calls& main_calls;
  Calls calls;
  json::Reader own_reader{calls.root};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sdk, Calls)

BOOST_AUTO_TEST_CASE(a_document_gives_the_same_calls_on_any_threads_and_by_shapes) {
  const std::string whole = R"({"items": [)" + random_records(random, ",\n") + R"(], "z": 1})";
  for (int round = 0; round < 16; ++round) {
    const std::string text = damaged(whole, round, random);
    const std::string expected = of_document(text, 1, false);
    if (round == 0) {
      BOOST_TEST(std::ranges::count(expected, ';') == std::ranges::count(text, '\n') + 1);
    }
    BOOST_TEST((of_document(text, 3, false) == expected), "round " << round);
    BOOST_TEST((of_document(text, 1, true) == expected), "round " << round);
    BOOST_TEST((of_document(text, 3, true) == expected), "round " << round);
  }
}

BOOST_AUTO_TEST_CASE(assistants_get_whole_records_and_change_no_call) {
  const std::string large = R"(,{"t": "", "x": [)" + random_records(random, ",") + R"(], "v": 1},)";
  const std::string whole =
      R"({"items": [)" + random_records(random, ",") + large + random_record(random) + "]}";
  for (int round = 0; round < 16; ++round) {
    const std::string text = damaged(whole, round, random);
    const std::string expected = of_document(text, 1, false);
    json::Reader reader(root);
    reader.recover_in(list, [this](const json::Ending& damage) { note(damage); });
    reader.expect_records_in(list).get_help_from(
        [this] { return std::make_unique<Helper>(*this); });
    note(reader.read(source_of(text), 3));
    BOOST_TEST((std::exchange(seen, {}) == expected), "round " << round);
  }
  BOOST_TEST(handed_over > 16);
}

BOOST_AUTO_TEST_CASE(lines_give_what_each_would_alone) {
  std::string text = random_records(random, "\n");
  for (int round = 0; round < 100; ++round) text = damaged(text, 2 + round % 2, random);
  const std::string expected = of_each_line_alone(text);
  BOOST_TEST(has(expected, "invalid JSON"));
  BOOST_TEST((of_lines(text, 1) == expected));
  BOOST_TEST((of_lines(text, 3) == expected));
}

BOOST_AUTO_TEST_CASE(a_line_knows_its_place_and_its_end) {
  const std::string text = "{}\r\n\n" + std::string(300'000, ' ') + "{}\n{\"v\"";
  json::Lines lines(
      source_of(text), [this](std::string_view) -> const json::Node& { return record; }, 2);
  while (const auto line = lines.next()) {
    seen += fmt::format("{} {} {} {} {};", *lines.place().line, *lines.place().offset, line->size(),
                        lines.was_whole(), lines.ending().cause);
  }
  BOOST_TEST(seen ==
             "1 0 2 true ;2 4 0 true the line is blank;3 5 300002 true ;"
             "4 300008 4 false the JSON is truncated;");
}

BOOST_AUTO_TEST_CASE(what_a_handler_or_the_source_throws_reaches_the_caller) {
  const std::string text = R"({"items": [)" + random_records(random, ",");
  json::Reader reader(root);
  const auto failing = [source = source_of(text)](std::span<char> buffer) {
    const std::size_t count = source(buffer);
    return count > 0 ? count : throw std::range_error("the disk failed");
  };
  BOOST_CHECK_THROW(reader.read(failing, 3), std::range_error);
  const std::string before_failure = std::exchange(seen, {});
  BOOST_TEST(of_document(text, 1, false).starts_with(before_failure));
  BOOST_TEST(before_failure.size() > 10'000U);

  int records = 0;
  record.on_end([&] { ++records == 500 ? throw std::range_error("enough") : void(); });
  BOOST_CHECK_THROW(reader.read(source_of(text), 3), std::range_error);
  BOOST_TEST(records == 500);
}

BOOST_AUTO_TEST_CASE(pieces_come_in_order_up_to_the_first_failure) {
  int taken = 0;
  analyzer::sdk::Ahead<int> ahead(
      4, [&](int& piece) { return (piece = taken++) < 1000; },
      [](int& piece) { piece = piece < 900 ? 2 * piece : throw std::range_error("too large"); });
  for (int piece = 0; piece < 900; ++piece) BOOST_TEST(*ahead.next() == 2 * piece);
  BOOST_CHECK_THROW(ahead.next(), std::range_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sdk_json_speed_test
