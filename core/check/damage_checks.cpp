// Whether the plugin survives what a dead job or a full disk leaves of its files.
#include <optional>
#include <random>

#include <fmt/format.h>

#include "base/files.hpp"
#include "check/checks.hpp"
#include "check/work_folder.hpp"

namespace analyzer {
namespace {

// The same on every machine, which the standard's distributions are not.
class Dice {
 public:
  std::size_t below(std::size_t bound) { return engine_() % bound; }

 private:
  std::mt19937_64 engine_{1};  // a failure must come again
};

// Changes bytes, of which there is at least one, and says how.
using Harm = std::string (*)(std::string& bytes, Dice& dice);

std::string emptied(std::string& bytes, Dice& /*dice*/) {
  bytes.clear();
  return "emptied";
}

// Headers and trailers are short, and have most of the special cases.
std::string cut_off(std::string& bytes, Dice& dice) {
  const std::size_t near_an_end = dice.below(std::min<std::size_t>(bytes.size(), 200));
  const std::size_t lengths[] = {dice.below(bytes.size()), dice.below(bytes.size()), near_an_end,
                                 bytes.size() - 1 - near_an_end};
  bytes.resize(lengths[dice.below(std::size(lengths))]);
  return fmt::format("cut to {} bytes", bytes.size());
}

std::string with_odd_number(std::string& bytes, std::size_t from, Dice& dice) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view odd[] = {
      "0", "-1", "4294967296", "9223372036854775807", "99999999999999999999999", "1e999", "x"};
  const std::size_t next = bytes.find_first_of(digits, from);
  const std::size_t at = next == std::string::npos ? from : next;
  const std::string_view number = odd[dice.below(std::size(odd))];
  bytes.replace(at, bytes.find_first_not_of(digits, at + 1) - at, number);
  return fmt::format("with {} for the number at byte {}", number, at);
}

std::string corrupted(std::string& bytes, Dice& dice) {
  const std::size_t at = dice.below(bytes.size());
  const std::size_t length = 1 + dice.below(std::min<std::size_t>(bytes.size() - at, 40));
  const auto noise = [&] { return static_cast<char>(dice.below(256)); };
  switch (dice.below(7)) {
    case 0:
      bytes[at] = noise();
      return fmt::format("with byte {} changed", at);
    case 1:
      for (int i = 0; i < 20; ++i) bytes[dice.below(bytes.size())] = noise();
      return "with 20 bytes changed";
    case 2:
      bytes.erase(at, length);
      return fmt::format("without {} bytes at {}", length, at);
    case 3:
      bytes.insert(at, bytes.substr(at, length));
      return fmt::format("with {} bytes at {} doubled", length, at);
    case 4:
      bytes.replace(at, length, length, '\0');
      return fmt::format("with {} bytes at {} zeroed", length, at);
    default:
      return with_odd_number(bytes, at, dice);
  }
}

// An error is the right answer to such an input, as long as the plugin gives it.
std::optional<CheckResult> collapse_on(const CheckSettings& settings, const std::string& input,
                                       const std::string& condition) {
  const Fault least = settings.strict ? Fault::mistake : Fault::breakdown;
  for (const InputError& error : PluginRunner(settings).analyse(input).errors) {
    if (error.fault < least) continue;
    return CheckResult{
        CheckResult::failed, fmt::format("{}: {}", condition, error.message),
        "Check each length, index, number and end of input before you rely on it. Then "
        "warn and go on, or return an error. The input is kept: " +
            debugger_command(settings.plugin, input)};
  }
  return std::nullopt;
}

// A file of a sample's copy, and the INPUT that leads the plugin to it.
struct Target {
  std::string file;
  std::string input;
};

// Those that the plugin reads. One that is a run by itself is named, so that `parse` gets it even
// when `probe` no longer knows it.
std::vector<Target> targets_in(const CheckSettings& settings, const WorkFolder& folder,
                               const std::string& copy) {
  PluginRunner trial(settings);
  const Strings read = trial.analyse(copy).files_read;
  const std::vector<Claim> claims = trial.probe(copy).inputs.front().claims;
  std::vector<Target> targets;
  for (const std::string& file : folder.files()) {
    const bool is_run = std::ranges::count(claims, file, &Claim::path) > 0;
    if (std::filesystem::file_size(file) > 0 && (is_run || contains(read, file))) {
      targets.push_back({file, is_run ? file : copy});
    }
  }
  return targets;
}

// As many as keep a check to a few seconds.
std::size_t tries_for(const std::vector<Target>& targets) {
  constexpr std::uintmax_t bytes_in_all = 32 << 20;
  std::uintmax_t bytes = 0;
  for (const Target& target : targets) bytes += std::filesystem::file_size(target.file);
  return bytes == 0 ? 0 : std::clamp<std::size_t>(bytes_in_all / bytes, 8, 100);
}

// `tried` counts the inputs that it has survived already.
CheckResult survives(const CheckSettings& settings, Harm harm, std::size_t tried = 0) {
  for (const std::string& sample : settings.samples) {
    WorkFolder folder;
    const std::vector<Target> targets = targets_in(settings, folder, folder.copy(sample));
    std::size_t tries = tries_for(targets);
    if (harm == emptied) tries = std::min(tries, targets.size());
    Dice dice;
    for (std::size_t i = 0; i < tries; ++i, ++tried) {
      const Target& target = targets[i * targets.size() / tries];
      const std::string sound = read_file(target.file);
      std::string bytes = sound;
      const std::string condition =
          target.file.substr(folder.path().size() + 1) + " " + harm(bytes, dice);
      write_file(target.file, bytes);
      if (const auto verdict = collapse_on(settings, target.input, condition)) {
        folder.keep();
        return *verdict;
      }
      write_file(target.file, sound);
    }
  }
  if (tried == 0) return {CheckResult::skipped, "it reads no file of the samples"};
  return {CheckResult::passed, fmt::format("no crash or hang on {} inputs", tried)};
}

}  // namespace

CheckResult check_empty(const CheckSettings& settings) {
  WorkFolder folder;
  write_file(folder.path() + "/file", "");
  std::filesystem::create_directory(folder.path() + "/folder");
  const Strings kinds{"file", "folder"};
  for (const std::string& kind : kinds) {
    const auto verdict = collapse_on(settings, folder.path() + "/" + kind, "an empty " + kind);
    if (!verdict) continue;
    folder.keep();
    return *verdict;
  }
  return survives(settings, emptied, kinds.size());
}

CheckResult check_cut(const CheckSettings& settings) { return survives(settings, cut_off); }

CheckResult check_corrupt(const CheckSettings& settings) { return survives(settings, corrupted); }

}  // namespace analyzer
