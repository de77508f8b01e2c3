// Checks that the plugin survives the files that a dead job or a full disk leaves behind.
#include <optional>
#include <random>

#include <fmt/format.h>

#include "base/files.hpp"
#include "check/checks.hpp"
#include "input/content.hpp"
#include "input/tree.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

// Gives the same numbers on every machine, which the standard distributions do not.
class Random {
 public:
  std::size_t below(std::size_t bound) { return engine_() % bound; }

 private:
  std::mt19937_64 engine_{1};  // a fixed seed makes failures reproducible
};

// Damages `bytes`, which must not be empty, and returns a description of the damage.
using Damage = std::string (*)(std::string& bytes, Random& random);

std::string emptied(std::string& bytes, Random& /*random*/) {
  bytes.clear();
  return "emptied";
}

// Headers and trailers are short, and have most of the special cases.
std::string cut_off(std::string& bytes, Random& random) {
  const std::size_t near_an_end = random.below(std::min<std::size_t>(bytes.size(), 200));
  const std::size_t lengths[] = {random.below(bytes.size()), random.below(bytes.size()),
                                 near_an_end, bytes.size() - 1 - near_an_end};
  bytes.resize(lengths[random.below(std::size(lengths))]);
  return fmt::format("cut to {} bytes", bytes.size());
}

std::string with_extreme_number(std::string& bytes, std::size_t from, Random& random) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view extremes[] = {
      "0", "-1", "4294967296", "9223372036854775807", "99999999999999999999999", "1e999", "x"};
  const std::size_t next = bytes.find_first_of(digits, from);
  const std::size_t at = next == std::string::npos ? from : next;
  const std::string_view number = extremes[random.below(std::size(extremes))];
  bytes.replace(at, bytes.find_first_not_of(digits, at + 1) - at, number);
  return fmt::format("with {} for the number at byte {}", number, at);
}

std::string corrupted(std::string& bytes, Random& random) {
  const std::size_t at = random.below(bytes.size());
  const std::size_t length = 1 + random.below(std::min<std::size_t>(bytes.size() - at, 40));
  const auto noise = [&] { return static_cast<char>(random.below(256)); };
  switch (random.below(7)) {
    case 0:
      bytes[at] = noise();
      return fmt::format("with byte {} changed", at);
    case 1:
      for (int i = 0; i < 20; ++i) bytes[random.below(bytes.size())] = noise();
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
      return with_extreme_number(bytes, at, random);
  }
}

// Returns a failure if the plugin breaks down on this input. An ordinary error is a correct answer.
std::optional<CheckResult> failure_on(const CheckSettings& settings, const std::string& input,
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

// Copies a sample into `folder` with its archives and compression undone, so that damage to the
// copy reaches the plugin and not a codec. Appends the path of each new file to `files`.
void copy_unpacked(const EntryPtr& stored, const TempFolder& folder, const fs::path& target,
                   Strings& files) {
  const EntryPtr entry = InputTree().unpacked(stored);
  if (entry->is_folder()) {
    fs::create_directory(target);
    for (const EntryPtr& child : entry->children()) {
      // The sample may contain the temporary folder itself.
      std::error_code ignored;
      if (fs::equivalent(child->path(), folder.path(), ignored)) continue;
      copy_unpacked(child, folder, target / child->name(), files);
    }
    return;
  }
  const SourcePtr source = open_content(*entry, Content::binary);
  std::string bytes;
  std::string buffer(64 << 10, 0);
  while (const std::size_t count = source->read(buffer)) bytes.append(buffer, 0, count);
  write_file(files.emplace_back(target), bytes);
}

// A file of a sample's copy, and the INPUT that leads the plugin to it.
struct Target {
  std::string file;
  std::string input;
};

// Copies the sample into `folder`, and returns the files that the plugin reads. A file that is a
// run by itself is its own INPUT, so that `parse` gets it even if `probe` no longer recognises it.
std::vector<Target> copy_targets(const CheckSettings& settings, const TempFolder& folder,
                                 const std::string& sample) {
  const EntryPtr entry = InputTree().at({sample});
  const std::string copy = fs::path(folder.path()) / entry->name();
  Strings files;
  copy_unpacked(entry, folder, copy, files);

  PluginRunner runner(settings);
  const Strings read = runner.analyse(copy).files_read;
  const std::vector<Claim> claims = runner.probe(copy).inputs.front().claims;
  std::vector<Target> targets;
  for (const std::string& file : files) {
    const bool is_run = std::ranges::count(claims, file, &Claim::path) > 0;
    if (fs::file_size(file) > 0 && (is_run || contains(read, file))) {
      targets.push_back({file, is_run ? file : copy});
    }
  }
  return targets;
}

// Returns a number of tries that keeps a check to a few seconds.
std::size_t tries_for(const std::vector<Target>& targets) {
  constexpr std::uintmax_t bytes_in_all = 32 << 20;
  std::uintmax_t bytes = 0;
  for (const Target& target : targets) bytes += fs::file_size(target.file);
  return bytes == 0 ? 0 : std::clamp<std::size_t>(bytes_in_all / bytes, 8, 100);
}

// `tried` is the number of inputs that the plugin has already survived.
CheckResult check_survival(const CheckSettings& settings, Damage damage, std::size_t tried = 0) {
  for (const std::string& sample : settings.samples) {
    TempFolder folder;
    const std::vector<Target> targets = copy_targets(settings, folder, sample);
    std::size_t tries = tries_for(targets);
    if (damage == emptied) tries = std::min(tries, targets.size());
    Random random;
    for (std::size_t i = 0; i < tries; ++i, ++tried) {
      const Target& target = targets[i * targets.size() / tries];
      const std::string original = read_file(target.file);
      std::string bytes = original;
      const std::string condition =
          target.file.substr(folder.path().size() + 1) + " " + damage(bytes, random);
      write_file(target.file, bytes);
      if (const auto verdict = failure_on(settings, target.input, condition)) {
        folder.keep();
        return *verdict;
      }
      write_file(target.file, original);
    }
  }
  if (tried == 0) return {CheckResult::skipped, "it reads no file of the samples"};
  return {CheckResult::passed, fmt::format("no crash or hang on {} inputs", tried)};
}

}  // namespace

CheckResult check_empty(const CheckSettings& settings) {
  TempFolder folder;
  write_file(folder.path() + "/file", "");
  fs::create_directory(folder.path() + "/folder");
  const Strings kinds{"file", "folder"};
  for (const std::string& kind : kinds) {
    const auto verdict = failure_on(settings, folder.path() + "/" + kind, "an empty " + kind);
    if (!verdict) continue;
    folder.keep();
    return *verdict;
  }
  return check_survival(settings, emptied, kinds.size());
}

CheckResult check_cut(const CheckSettings& settings) { return check_survival(settings, cut_off); }

CheckResult check_corrupt(const CheckSettings& settings) {
  return check_survival(settings, corrupted);
}

}  // namespace analyzer
