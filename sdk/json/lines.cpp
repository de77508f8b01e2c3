// Implements json::Lines. Worker threads parse batches of lines onto tapes, and the calling thread
// plays each line's part of the tape.
#include <cstring>
#include <deque>
#include <utility>

#include <analyzer/json.hpp>
#include <analyzer/sdk/ahead.hpp>

#include "json/blocks.hpp"
#include "json/parser.hpp"

namespace analyzer::json {

class Lines::State {
 public:
  struct ParsedLine {
    std::string_view text;
    const Node* root = nullptr;  // null for a blank line
    std::size_t first_step = 0;
    std::size_t end_step = 0;
    const Ending* ending = nullptr;  // null if the line is valid
    bool is_whole = true;
  };

  // A batch of whole lines. Only the last line of the stream may lack its line end.
  struct LinesPiece {
    Buffer buffer;
    std::int64_t offset = 0;
    std::vector<ParsedLine> lines;
    std::deque<Ending> endings;  // of the invalid lines
    Parser parser{Dialect()};
  };

  // `stream` may be null. Otherwise `source` keeps it alive.
  State(Reader::Source source, RootOf root_of, unsigned threads, const sdk::Stream* stream)
      : source_(std::move(source)),
        stream_(stream),
        root_of_(std::move(root_of)),
        ahead_(
            threads, [this](LinesPiece& each) { return take(each); },
            [this](LinesPiece& each) { parse(each); }) {}

  // The state of the current line. Only the calling thread uses these members.
  LinesPiece* piece = nullptr;
  const ParsedLine* line = nullptr;
  sdk::Place place{0, 0};
  const Ending complete{};
  const Ending blank{Ending::empty, {}, "the line is blank"};

  const Node& root() const { return line->root ? *line->root : root_of_(line->text); }

  bool advance() {
    if (piece && line != &piece->lines.back()) {
      ++line;
    } else {
      piece = nullptr;
      piece = ahead_.next();
      if (!piece) return false;
      line = piece->lines.data();
    }
    place = {place.line.value_or(0) + 1,
             piece->offset + (line->text.data() - piece->buffer.text().data())};
    return true;
  }

 private:
  bool take(LinesPiece& taken) {
    Buffer& buffer = taken.buffer;
    buffer.assign(std::exchange(carried_, {}));
    while (blocks_.has_more()) {
      const std::size_t searched = buffer.text().size();
      blocks_.append_to(buffer);
      // On a long line, std::string_view::rfind() would take longer than the decompression.
      const std::string_view added = buffer.text().substr(searched);
      const auto* last = static_cast<const char*>(::memrchr(added.data(), '\n', added.size()));
      if (buffer.text().size() > sdk::limits().record_bytes &&
          searched + std::min(added.find('\n'), added.size()) > sdk::limits().record_bytes) {
        refuse_long_line();
      }
      if (!last) continue;
      const auto size = static_cast<std::size_t>(last + 1 - buffer.text().data());
      carried_ = buffer.text().substr(size);
      buffer.resize(size);
      break;
    }
    taken.offset = taken_bytes_;
    taken_bytes_ += std::ssize(buffer.text());
    return !buffer.text().empty();
  }

  [[noreturn]] void refuse_long_line() const {
    const std::string cause = sdk::limits().too_long("the line");
    const sdk::Place start{.offset = taken_bytes_};
    throw stream_ ? stream_->error(cause, start) : sdk::Error(cause, nullptr, start);
  }

  static bool is_same(const Ending& a, const Ending& b) {
    return a.state == b.state && a.place.offset == b.place.offset && a.cause == b.cause;
  }

  void parse(LinesPiece& taken) const {
    const std::string_view all = taken.buffer.text();
    Tape& tape = taken.parser.tape();
    tape.clear();
    taken.lines.clear();
    taken.endings.clear();
    for (std::size_t start = 0; start < all.size();) {
      const std::size_t end = std::min(all.find('\n', start), all.size());
      const std::size_t size = end - start - (end > start && all[end - 1] == '\r' ? 1 : 0);
      const auto bytes = taken.buffer.bytes().subspan(start, size);
      const std::string_view text(bytes.data(), size);
      if (text.find_first_not_of(" \t\r") == std::string_view::npos) {
        taken.lines.push_back({.text = text, .is_whole = end < all.size()});
        start = end + 1;
        continue;
      }
      const Node& root = root_of_(text);
      // Only write to `parsed`: reading it would wait for the calling thread's cache line.
      ParsedLine& parsed = taken.lines.emplace_back();
      parsed.text = text;
      parsed.root = &root;
      parsed.first_step = tape.size();
      if (auto ending = taken.parser.parse_line(root, bytes)) {
        // In a file that is damaged throughout, most lines fail alike and can share an ending.
        if (taken.endings.empty() || !is_same(taken.endings.back(), *ending))
          taken.endings.push_back(std::move(*ending));
        parsed.ending = &taken.endings.back();
      }
      parsed.end_step = tape.size();
      parsed.is_whole = end < all.size();
      start = end + 1;
    }
  }

  // Start a new cache line, so that writes to the members above do not slow the worker threads.
  alignas(64) const Reader::Source source_;
  const sdk::Stream* const stream_;
  const RootOf root_of_;
  Blocks blocks_{source_};
  std::string carried_;
  std::int64_t taken_bytes_ = 0;
  sdk::Ahead<LinesPiece> ahead_;  // last, so that its threads end first
};

Lines::Lines(sdk::Stream stream, const Node& root)
    : Lines(std::move(stream), [&root](std::string_view) -> const Node& { return root; }) {}

Lines::Lines(sdk::Stream stream, RootOf root_of) {
  const auto kept = std::make_shared<sdk::Stream>(std::move(stream));
  state_ = std::make_unique<State>([kept](std::span<char> buffer) { return kept->read(buffer); },
                                   std::move(root_of), kept->threads(), kept.get());
}

Lines::Lines(Reader::Source source, RootOf root_of, unsigned threads)
    : state_(std::make_unique<State>(std::move(source), std::move(root_of), threads, nullptr)) {}

Lines::~Lines() = default;

std::optional<std::string_view> Lines::next() {
  return state_->advance() ? std::optional(state_->line->text) : std::nullopt;
}

sdk::Place Lines::place() const { return state_->place; }

bool Lines::was_whole() const { return state_->line->is_whole; }

const Node& Lines::root() const { return state_->root(); }

const Ending& Lines::ending() const {
  if (!state_->line->root) return state_->blank;
  return state_->line->ending ? *state_->line->ending : state_->complete;
}

void Lines::handle() {
  state_->piece->parser.tape().play(state_->line->first_step, state_->line->end_step, false);
}

}  // namespace analyzer::json
