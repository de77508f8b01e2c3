// Implements json::Reader. Worker threads parse pieces of a document onto tapes, which the calling
// thread plays in order. From the first piece that is not plain valid JSON, the calling thread
// parses the rest alone. So the number of threads never changes the result.
#include <atomic>

#include <analyzer/json.hpp>
#include <analyzer/sdk/ahead.hpp>

#include "json/blocks.hpp"
#include "json/parser.hpp"
#include "json/python_text.hpp"
#include "json/splitter.hpp"

namespace analyzer::json {

// The text that the previous piece left over after its cut, followed by one new block.
struct DocumentPiece {
  Buffer buffer;
  std::string_view text;
  std::size_t block_start = 0;
  std::string opening;
  std::optional<std::size_t> cut;  // where the piece ends; nullopt if a worker cannot parse it
  std::unique_ptr<Assistant> assistant;
  const Node* root = nullptr;
  std::unique_ptr<Parser> parser;
};

namespace {

// Deeper containers are not split, since each piece would need a long opening to reach its depth.
constexpr std::size_t deepest_cut = 256;

class DocumentPieces {
 public:
  DocumentPieces(Blocks& blocks, const Dialect& dialect, Splitter splitter, bool split)
      : blocks_(blocks), dialect_(dialect), splitting_(split), splitter_(std::move(splitter)) {}

  void stop_splitting() { splitting_.store(false, std::memory_order_relaxed); }
  // Returns the text left after the last piece, which may be the start of a word such as NaN.
  std::string_view rest() const { return carried_; }

  bool take(DocumentPiece& piece) {
    if (!blocks_.has_more()) return false;
    piece.buffer.assign(carried_);
    piece.block_start = final_carried_bytes_;
    blocks_.append_to(piece.buffer);
    const std::string_view all = piece.buffer.text();
    std::size_t settled =
        final_carried_bytes_ +
        repair_surrogates(piece.buffer.bytes().subspan(final_carried_bytes_), blocks_.at_end());
    if (dialect_.allows_non_finite) {
      settled -=
          unfinished_non_finite(all.substr(final_carried_bytes_, settled - final_carried_bytes_));
    }
    piece.text = all.substr(0, settled);
    piece.opening = splitter_.opening();
    piece.cut = splitting_ && blocks_.has_more() ? splitter_.cut(piece.text) : std::nullopt;
    if (!piece.cut) stop_splitting();
    carried_ = all.substr(piece.cut.value_or(settled));
    final_carried_bytes_ = settled - piece.cut.value_or(settled);
    return true;
  }

 private:
  Blocks& blocks_;
  const Dialect& dialect_;
  std::atomic<bool> splitting_;
  Splitter splitter_;
  std::string carried_;
  std::size_t final_carried_bytes_ =
      0;  // how many bytes of `carried_` are final; the rest may need repair
};

}  // namespace

class Reader::State {
 public:
  explicit State(const Node& root) : root_(root) {}

  Dialect dialect;
  std::function<void(const Ending&)> on_damage;
  std::function<std::unique_ptr<Assistant>()> new_assistant;
  std::uint64_t most_bytes = Blocks::no_limit;
  bool stopped = false;
  std::optional<Parser> parser;  // reset whenever the dialect changes

  Ending read(const Source& source, unsigned threads) {
    if (most_bytes != Blocks::no_limit || dialect.skips_log_lines) threads = 1;
    start();
    Blocks blocks(source, most_bytes);
    const Splitter splitter(has_assistants() ? dialect.records->depth_ + 1 : deepest_cut);
    DocumentPieces pieces(blocks, dialect, splitter, threads > 1);
    threads > 1 ? read_pieces(pieces, threads) : read_alone(pieces);
    if (stopped || (!parser->ending() && !blocks.at_end())) return {Ending::stopped};
    // In a truncated document, drop a partial NaN or Infinity, which would look like invalid JSON.
    if (!parser->is_within_container()) feed(pieces.rest());
    Ending ending = parser->finish();
    play(parser->tape());
    return stopped ? Ending{Ending::stopped} : ending;
  }

 private:
  bool has_assistants() const { return new_assistant && dialect.records; }

  void start() {
    // Learnt shapes are valid only while the nodes stay the same, so a new document starts afresh.
    if (!parser || dialect.records) {
      parser.emplace(dialect, [this](const Ending& damage) {
        play(parser->tape());
        if (!stopped) on_damage(damage);
      });
    }
    parser->start(root_);
    stopped = false;
  }

  // Any thread may run this.
  void parse(DocumentPiece& piece) const {
    if (!piece.cut) return;
    if (!piece.parser) {
      if (has_assistants()) piece.assistant = new_assistant();
      const State& owner = piece.assistant ? *piece.assistant->reader().state_ : *this;
      piece.root = &owner.root_;
      piece.parser = std::make_unique<Parser>(owner.dialect);
    }
    piece.parser->start(*piece.root);
    piece.parser->open(piece.opening);
    piece.parser->feed(piece.text.substr(0, *piece.cut), piece.block_start);
    if (piece.assistant && piece.parser->is_within_document()) {
      const Tape& tape = piece.parser->tape();
      tape.play(0, tape.size(), false);
    }
  }

  // Setting up sdk::Ahead would take longer than a small document, such as one damaged record.
  void read_alone(DocumentPieces& pieces) {
    while (!stopped && !parser->ending() && pieces.take(only_piece_)) feed(only_piece_.text);
  }

  void read_pieces(DocumentPieces& pieces, unsigned threads) {
    sdk::Ahead<DocumentPiece> ahead(
        threads, [&](DocumentPiece& piece) { return pieces.take(piece); },
        [&](DocumentPiece& piece) { parse(piece); });
    bool alone = false;
    while (const DocumentPiece* piece = stopped || parser->ending() ? nullptr : ahead.next()) {
      if (!alone && piece->cut && piece->parser->is_within_document()) {
        piece->assistant ? piece->assistant->hand_over() : play(piece->parser->tape());
        parser->advance_past(*piece->parser);
        continue;
      }
      if (!std::exchange(alone, true)) {
        pieces.stop_splitting();
        parser->open(piece->opening);
        feed(piece->text.substr(0, piece->block_start));
      }
      feed(piece->text.substr(piece->block_start));
    }
  }

  void feed(std::string_view text) {
    parser->feed(text);
    play(parser->tape());
  }

  void play(Tape& tape) const {
    tape.play(0, tape.size(), stopped);
    tape.clear();
  }

  const Node& root_;
  DocumentPiece only_piece_;
};

Reader::Reader(const Node& root) : state_(std::make_unique<State>(root)) {}

Reader::~Reader() = default;

Reader& Reader::skip_log_lines() {
  state_->dialect.skips_log_lines = true;
  state_->parser.reset();
  return *this;
}

Reader& Reader::recover_in(const Node& list, std::function<void(const Ending&)> on_damage) {
  state_->dialect.list = &list;
  state_->on_damage = std::move(on_damage);
  state_->parser.reset();
  return *this;
}

Reader& Reader::expect_records_in(const Node& list) {
  state_->dialect.records = &list;
  state_->parser.reset();
  return *this;
}

Reader& Reader::get_help_from(std::function<std::unique_ptr<Assistant>()> new_assistant) {
  state_->new_assistant = std::move(new_assistant);
  return *this;
}

Reader& Reader::allow_non_finite() {
  state_->dialect.allows_non_finite = true;
  state_->parser.reset();
  return *this;
}

Reader& Reader::allow_trailing_commas() {
  state_->dialect.allows_trailing_commas = true;
  state_->parser.reset();
  return *this;
}

Reader& Reader::limit(std::uint64_t bytes) {
  state_->most_bytes = bytes;
  return *this;
}

Ending Reader::read(const Source& source, unsigned threads) {
  return state_->read(source, threads);
}

Ending Reader::read(sdk::Stream stream) {
  std::uint64_t bytes = 0;
  const auto source = [&](std::span<char> buffer) {
    const std::size_t count = stream.read(buffer);
    bytes += count;
    return count;
  };
  Ending ending = read(source, stream.threads());
  // Invalid text often comes from damaged compression, which the host reports at the stream's end.
  // After the first two blocks, workers may have read that far. Always read to the end then, so
  // that the warning does not depend on the threads.
  const bool ended_early = ending.state == Ending::invalid || ending.state == Ending::trailing_text;
  if (ended_early && bytes > 3 * Blocks::first_bytes && state_->most_bytes == Blocks::no_limit &&
      !stream.seekable_bytes()) {
    for (std::string rest(Blocks::largest_bytes, '\0'); stream.read(rest) > 0;) continue;
  }
  return ending;
}

void Reader::stop() { state_->stopped = true; }

}  // namespace analyzer::json
