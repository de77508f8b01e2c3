// Other threads parse pieces of a document onto tapes, which the reading thread plays in order.
// From the first piece that is not plain valid JSON on, that thread parses alone, as it would have
// with no others. So the number of threads changes nothing but the time.
#include <atomic>

#include <analyzer/json.hpp>
#include <analyzer/sdk/ahead.hpp>

#include "json/blocks.hpp"
#include "json/parser.hpp"
#include "json/python_text.hpp"
#include "json/splitter.hpp"

namespace analyzer::json {
namespace {

// Deeper than this, each piece would spend long on its opening.
constexpr std::size_t deepest_cut = 256;

// One block, after the end of the block before that lay behind its cut.
struct DocumentPiece {
  Buffer buffer;
  std::string_view text;
  std::size_t block_start = 0;
  std::string opening;
  std::optional<std::size_t> cut;  // none if it cannot be parsed apart
  std::unique_ptr<Assistant> assistant;
  const Node* root = nullptr;
  std::unique_ptr<Parser> parser;
};

class DocumentPieces {
 public:
  DocumentPieces(Blocks& blocks, const Dialect& dialect, Splitter splitter, bool split)
      : blocks_(blocks), dialect_(dialect), splitting_(split), splitter_(std::move(splitter)) {}

  void stop_splitting() { splitting_ = false; }
  // After the last piece: the start of a word such as NaN.
  std::string_view rest() const { return carried_; }

  bool take(DocumentPiece& piece) {
    if (!blocks_.has_more()) return false;
    piece.buffer.assign(carried_);
    piece.block_start = behind_cut_;
    blocks_.append_to(piece.buffer);
    const std::string_view all = piece.buffer.text();
    std::size_t settled = behind_cut_ + repair_surrogates(piece.buffer.bytes().subspan(behind_cut_),
                                                          blocks_.at_end());
    if (dialect_.allows_non_finite) {
      settled -= unfinished_non_finite(all.substr(behind_cut_, settled - behind_cut_));
    }
    piece.text = all.substr(0, settled);
    piece.opening = splitter_.opening();
    piece.cut = splitting_ && blocks_.has_more() ? splitter_.cut(piece.text) : std::nullopt;
    if (!piece.cut) stop_splitting();
    carried_ = all.substr(piece.cut.value_or(settled));
    behind_cut_ = settled - piece.cut.value_or(settled);
    return true;
  }

 private:
  Blocks& blocks_;
  const Dialect& dialect_;
  std::atomic<bool> splitting_;
  Splitter splitter_;
  std::string carried_;
  std::size_t behind_cut_ = 0;  // of those; the others are not settled yet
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
  std::optional<Parser> parser;  // for the dialect as it stands

  Ending read(const Source& source, unsigned threads) {
    if (most_bytes != Blocks::no_limit || dialect.skips_log_lines) threads = 1;
    start();
    Blocks blocks(source, most_bytes);
    const Splitter splitter(has_help() ? dialect.records->depth_ + 1 : deepest_cut);
    DocumentPieces pieces(blocks, dialect, splitter, threads > 1);
    read_pieces(pieces, threads);
    if (stopped || (!parser->ending() && !blocks.at_end())) return {Ending::stopped};
    // In a document that is cut off, the start of a word stays unread.
    if (!parser->is_within_document()) feed(pieces.rest());
    Ending ending = parser->finish();
    play(parser->tape());
    return stopped ? Ending{Ending::stopped} : ending;
  }

 private:
  bool has_help() const { return new_assistant && dialect.records; }

  void start() {
    // The shapes that a parser has learnt hold only while the nodes do not change.
    if (!parser || dialect.records) {
      parser.emplace(dialect, [this](const Ending& damage) {
        play(parser->tape());
        if (!stopped) on_damage(damage);
      });
    }
    parser->start(root_);
    stopped = false;
  }

  // On any thread.
  void parse(DocumentPiece& piece) const {
    if (!piece.cut) return;
    if (!piece.parser) {
      if (has_help()) piece.assistant = new_assistant();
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

  void read_pieces(DocumentPieces& pieces, unsigned threads) {
    sdk::Ahead<DocumentPiece> ahead(
        threads, [&](DocumentPiece& piece) { return pieces.take(piece); },
        [&](DocumentPiece& piece) { parse(piece); });
    bool alone = false;
    while (const DocumentPiece* piece = stopped || parser->ending() ? nullptr : ahead.next()) {
      if (!alone && piece->cut && piece->parser->is_within_document()) {
        piece->assistant ? piece->assistant->hand_over() : play(piece->parser->tape());
        parser->pass(*piece->parser);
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
  // Invalid text often comes of damaged compression, which the host tells of at the stream's end.
  // Beyond the first two blocks other threads may have got there, so then all must.
  const bool ended_early = ending.state == Ending::invalid || ending.state == Ending::trailing_text;
  if (ended_early && bytes > 3 * Blocks::first_bytes && state_->most_bytes == Blocks::no_limit &&
      !stream.seekable_bytes()) {
    for (std::string rest(Blocks::largest_bytes, '\0'); stream.read(rest) > 0;) continue;
  }
  return ending;
}

void Reader::stop() { state_->stopped = true; }

}  // namespace analyzer::json
