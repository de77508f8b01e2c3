// Connects libFuzzer to one family of the targets in targets.hpp. The program runs the target that
// $FUZZ_TARGET names, and without that variable it lists its targets. `./dev fuzz` runs all of them
// under AddressSanitizer and UndefinedBehaviorSanitizer. System libraries such as SQLite, RE2 and
// libarchive are not instrumented. To run one input again, or to see what a corpus reaches:
//
//     FUZZ_TARGET=spark build-fuzz/bin/fuzz_reader FILE
//     FUZZ_TARGET=spark build-fuzz/bin/fuzz_reader -runs=0 -print_coverage=1 build-fuzz/fuzz/spark
//
// When a fuzzer finds a fault, fix it and keep the input as found/TARGET-DESCRIPTION. The suite
// `damage` then runs it with the ordinary tests.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "fuzz/damage.hpp"
#include "fuzz/targets.hpp"

namespace {

const fuzz::Target& target() {
  static const std::vector<fuzz::Target> family = fuzz::FUZZ_FAMILY();
  static const fuzz::Target* named =
      analyzer::find_named(family, analyzer::environment("FUZZ_TARGET"));
  if (named) return *named;
  std::puts(analyzer::join(analyzer::names_of(family), "\n").c_str());
  std::exit(0);
}

const analyzer::Strings& seeds() {
  static const analyzer::Strings all = target().seeds();
  return all;
}

// Time grows with size, so an input may grow freely only to twice the size of the median seed.
std::size_t room_for(std::size_t size) {
  static const std::size_t usual = [sorted = seeds()]() mutable {
    std::ranges::sort(sorted, {}, &std::string::size);
    return sorted[sorted.size() / 2].size();
  }();
  constexpr std::size_t longest_number = 20;
  return std::max(size, 2 * usual) + longest_number;
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Returns 0 if the bytes do not fit, and libFuzzer then tries another mutation.
std::size_t put(const std::string& bytes, std::uint8_t* data, std::size_t room) {
  return bytes.size() > room ? 0 : bytes.copy(reinterpret_cast<char*>(data), room);
}

}  // namespace

// NOLINTBEGIN: the runtime dictates these names.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

const char* __ubsan_default_options() { return "halt_on_error=1"; }
// A quarantine that fits the processor's cache still outlasts a small input many times over.
const char* __asan_default_options() { return "malloc_context_size=0:quarantine_size_mb=8"; }

// Writes the target's seeds to the folder $FUZZ_SEEDS. Running them loads the plugins, since
// libFuzzer tracks only code that is loaded before it starts.
int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const std::filesystem::path folder = analyzer::environment("FUZZ_SEEDS");
  for (std::size_t i = 0; i < seeds().size(); ++i) {
    if (!folder.empty()) analyzer::write_file(folder / ("seed-" + std::to_string(i)), seeds()[i]);
    target().run(seeds()[i]);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target().run(text_of(data, size));
  return 0;
}

// libFuzzer's own mutations seldom leave JSON valid, so JSON mostly gets those of damage.hpp.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  static const analyzer::Strings words = fuzz::literals_in(target().sources);
  room = std::min(room, room_for(size));
  const std::string_view bytes = text_of(data, size);
  const bool is_json = bytes.find("\":") != std::string::npos && !bytes.starts_with("SQLite");
  if (seed % 8 < (is_json ? 2 : 5)) return LLVMFuzzerMutate(data, size, room);
  const auto mutate = seed % 8 == 7 ? fuzz::with_word : fuzz::damaged;
  return put(mutate(std::string(bytes), seed, words), data, room);
}

// libFuzzer calls this as often as the mutator, which is more than it deserves.
std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                      const std::uint8_t* second, std::size_t second_size,
                                      std::uint8_t* data, std::size_t room, unsigned seed) {
  if (seed % 8 != 0) return 0;
  return put(fuzz::crossed(std::string(text_of(first, first_size)),
                           std::string(text_of(second, second_size)), seed),
             data, std::min(room, room_for(first_size)));
}
}
// NOLINTEND
