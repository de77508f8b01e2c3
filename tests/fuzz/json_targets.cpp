// The targets for the SDK's JSON reader. Each compares it with plain Boost.JSON on every input:
// both must accept or reject the text, and pass the same values to the same handlers.
//
// The first byte of an input chooses the root node and the reader's options, and the rest is JSON.
#include <random>

#include "fuzz/json_reference.hpp"
#include "fuzz/targets.hpp"
#include "json/blocks.hpp"
#include "json/parser.hpp"
#include "json/python_text.hpp"

namespace fuzz {
namespace {

namespace json = analyzer::json;

struct JsonInput {
  explicit JsonInput(std::string_view bytes) : text(bytes.substr(bytes.empty() ? 0 : 1)) {
    const unsigned bits = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front());
    root = bits & 3U;
    expects_records = (bits & 4U) != 0;
    dialect = {(bits & 8U) != 0, (bits & 16U) != 0};
    recovers = (bits & 32U) != 0;
    has_assistants = (bits & 64U) != 0;
  }

  std::string_view text;
  std::size_t root;
  JsonDialect dialect;
  bool expects_records, recovers, has_assistants;
};

// Returns the same nodes each time, with an empty transcript.
JsonPaths& fresh_paths() {
  static JsonPaths paths;
  paths.transcript.text.clear();
  return paths;
}

struct JsonOutcome {
  json::Ending::State state;  // of the first damage, if the reader recovered from any
  std::string transcript;
  bool has_recovered = false;
};

void check_against(const JsonVerdict& verdict, const JsonOutcome& outcome) {
  const std::string& expected = verdict.transcript.text;
  const bool may_go_on = verdict.is_error_unwanted || outcome.has_recovered;
  const bool has_same_calls =
      may_go_on ? outcome.transcript.starts_with(expected) : outcome.transcript == expected;
  if (has_same_calls && (outcome.state == verdict.state || verdict.is_error_unwanted)) return;
  throw std::logic_error("Boost.JSON ends in state " + std::to_string(verdict.state) + " after" +
                         expected + "\nbut the reader in state " + std::to_string(outcome.state) +
                         " after" + outcome.transcript);
}

// A document that is cut off within a NaN or an Infinity counts as cut off before that word.
void check_document(const JsonInput& input, const JsonOutcome& outcome) {
  // A block that ends in NaNa keeps back its Na. That is an error anyway, but one value earlier.
  const bool is_rejected = outcome.state != json::Ending::complete;
  if (is_rejected && input.text.find("NaNa") != std::string_view::npos) return;
  const JsonPath& root = fresh_paths().root(input.root);
  std::string_view text = input.text;
  JsonVerdict verdict = verdict_of_boost(text, root, input.dialect);
  if (input.dialect.allows_non_finite && verdict.state == json::Ending::invalid &&
      outcome.state == json::Ending::truncated) {
    text.remove_suffix(json::unfinished_non_finite(text));
    verdict = verdict_of_boost(text, root, input.dialect);
  }
  check_against(verdict, outcome);
}

void set_options(json::Reader& reader, const JsonInput& input, const JsonPaths& paths,
                 std::function<void(const json::Ending&)> on_damage) {
  if (input.dialect.allows_non_finite) reader.allow_non_finite();
  if (input.dialect.allows_trailing_commas) reader.allow_trailing_commas();
  if (input.expects_records) reader.expect_records_in(paths.list().node);
  if (input.recovers) reader.recover_in(paths.list().node, std::move(on_damage));
}

class TranscribingAssistant : public json::Assistant {
 public:
  TranscribingAssistant(const JsonInput& input, JsonTranscript& main)
      : reader_(paths_.root(input.root).node), main_(main) {
    set_options(reader_, input, paths_, {});
  }

  const json::Reader& reader() const override { return reader_; }
  void hand_over() override { main_.text += std::exchange(paths_.transcript.text, {}); }

 private:
  JsonPaths paths_;
  json::Reader reader_;
  JsonTranscript& main_;
};

JsonOutcome outcome_of_reader(const JsonInput& input, std::string_view text, unsigned threads) {
  JsonPaths& paths = fresh_paths();
  json::Reader reader(paths.root(input.root).node);
  std::optional<json::Ending::State> first_damage;
  set_options(reader, input, paths, [&](const json::Ending& damage) {
    first_damage = first_damage.value_or(damage.state);
  });
  if (input.has_assistants) {
    reader.get_help_from(
        [&] { return std::make_unique<TranscribingAssistant>(input, paths.transcript); });
  }
  const json::Ending ending = reader.read(source_of(text), threads);
  return {first_damage.value_or(ending.state), paths.transcript.text, first_damage.has_value()};
}

void read_json_document(std::string_view bytes) {
  const JsonInput input(bytes);
  check_document(input, outcome_of_reader(input, input.text, 1));
}

// Spaces after the first bracket move the end of the reader's first block into the text. With two
// threads, the reader also cuts the document into pieces there, though it starts no thread for so
// few. The threads must change nothing, even after damage.
void read_json_in_pieces(std::string_view bytes) {
  const JsonInput input(bytes);
  if (!input.text.starts_with('{') && !input.text.starts_with('[')) return;
  const std::size_t block_end = 1 + choice_by(bytes, input.text.size());
  std::string padded(input.text);
  padded.insert(1, json::Blocks::first_bytes - std::min(block_end, json::Blocks::first_bytes), ' ');
  const JsonOutcome alone = outcome_of_reader(input, padded, 1);
  check_document(input, alone);
  const JsonOutcome split = outcome_of_reader(input, padded, 2);
  // The member "c" nests the list within itself, where Reader::recover_in() is not supported.
  const bool has_recovered = alone.has_recovered || split.has_recovered;
  if (has_recovered && input.text.find(R"("c")") != std::string_view::npos) return;
  if (split.state == alone.state && split.transcript == alone.transcript) return;
  throw std::logic_error("one thread ends in state " + std::to_string(alone.state) + " after" +
                         alone.transcript + "\nbut two in state " + std::to_string(split.state) +
                         " after" + split.transcript);
}

// Feeds the parser beneath the reader with many short blocks. Each has an allocation of its own, so
// that AddressSanitizer sees a read beyond its end.
void read_json_in_blocks(std::string_view bytes) {
  JsonInput input(bytes);
  input.dialect.allows_non_finite = false;  // only the reader keeps a NaN within one block
  JsonPaths& paths = fresh_paths();
  json::Parser parser({.allows_trailing_commas = input.dialect.allows_trailing_commas,
                       .records = input.expects_records ? &paths.list().node : nullptr});
  const auto play = [&tape = parser.tape()] {
    tape.play(0, tape.size(), false);
    tape.clear();
  };
  const std::string text = without_lone_surrogates(input.text);
  std::minstd_rand random(choice_by(bytes, std::minstd_rand::modulus));
  parser.start(paths.root(input.root).node);
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t longest = std::size_t{2} << random() % 10;
    const std::string_view part = rest.substr(0, 1 + random() % longest);
    const std::vector<char> block(part.begin(), part.end());
    parser.feed({block.data(), block.size()});
    play();
    rest.remove_prefix(part.size());
  }
  const json::Ending ending = parser.finish();
  play();
  check_document(input, {ending.state, paths.transcript.text});
}

void read_json_lines(std::string_view bytes) {
  const JsonInput input(bytes);
  JsonPaths& paths = fresh_paths();
  // As in Spark's logs, the start of a line chooses its root.
  const auto root_of = [&](std::string_view line) -> const JsonPath& {
    return paths.root(input.root + (line.starts_with(R"({"a")") ? 1 : 0));
  };
  std::string_view unread = input.text;
  json::Lines lines(
      source_of(unread),
      [&](std::string_view line) -> const json::Node& { return root_of(line).node; }, 1);
  for (std::size_t start = 0; start < input.text.size();) {
    const std::size_t end = std::min(input.text.find('\n', start), input.text.size());
    std::string_view line = input.text.substr(start, end - start);
    if (line.ends_with('\r')) line.remove_suffix(1);
    require(lines.next() && lines.place().offset == start, "a line is lost or misplaced");
    require(lines.was_whole() == (end < input.text.size()), "a line's end is misjudged");
    lines.handle();
    check_against(verdict_of_boost(line, root_of(line)),
                  {lines.ending().state, std::exchange(paths.transcript.text, {})});
    start = end + 1;
  }
  require(!lines.next(), "there is a line too many");
}

// Each text has records of one shape, with `between` between them.
analyzer::Strings json_records(const std::string& between) {
  const std::string unwanted = R"({"x":[")" + std::string(160, 'x') + R"(\"]",{}],"v":)";
  const std::vector<analyzer::Strings> all{
      {R"({"v":1,"t":"a"})", R"({"v":-20.5,"t":"bcdefghijk"})", R"({"v":3e2,"t":"\n\ud800"})"},
      {R"({"m":{"p":0.125},"k":{"v":true,"w":7}})", R"({"m":{"q":-0},"k":{"v":true,"w":8}})"},
      {R"({"c":[{"v":1},{"v":2}]})", R"({"c":[{"v":123456789012345678},{"v":4}]})"},
      {R"({"a":[null,"\ud83e\uddec",1]})", R"({"a":[null,"é",2]})", R"({"v":NaN,"t":-Infinity,})"},
      {unwanted + "1}", unwanted + "2}"}};
  analyzer::Strings texts;
  for (const analyzer::Strings& records : all)
    texts.push_back(records.front() + between + analyzer::join(records, between));
  return texts;
}

analyzer::Strings json_document_seeds() {
  analyzer::Strings seeds{std::string(1, '\0') + R"({"a":[1,-2.5e-3,"b\u00e9",false]})",
                          R"(&{"p":{"v":1},"q":{"v":2},"r":{"v":3}})"};
  for (const std::string& records : json_records(",")) {
    seeds.push_back("\x06[" + records + "]");
    seeds.push_back("\x7d{\"l\":[" + records + "],\"a\":1}");
  }
  return seeds;
}

analyzer::Strings json_line_seeds() {
  analyzer::Strings seeds{std::string(1, '\0') + "[1,\"a\"]\r\n\n[2,\"b\"]\n3\n4"};
  for (const std::string& records : json_records("\n")) seeds.push_back("\x03" + records + "\n");
  return seeds;
}

}  // namespace

std::vector<Target> json_targets() {
  const std::string sources = "tests/fuzz/json_paths";
  return {{"json_document", sources, json_document_seeds, read_json_document},
          {"json_pieces", sources, json_document_seeds, read_json_in_pieces},
          {"json_blocks", sources, json_document_seeds, read_json_in_blocks},
          {"json_lines", sources, json_line_seeds, read_json_lines}};
}

}  // namespace fuzz
