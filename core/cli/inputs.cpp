#include "cli/inputs.hpp"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "input/pipe_entry.hpp"

namespace analyzer {
namespace {

std::optional<Strings> default_inputs(const Context& context, Pipeline& pipeline) {
  if (option_given(context.plugin, context.line.plugin_options, &OptionInfo::names_input)) {
    return Strings{};
  }
  if (::isatty(STDIN_FILENO) == 0) {
    if (EntryPtr pipe = read_pipe(context, "-"); pipe->stored_bytes() > 0) {
      context.pool.add_pipe(std::move(pipe));
      return Strings{"-"};
    }
  }
  if (!context.plugin) return std::nullopt;
  Strings here = pipeline.inputs_in_current_folder();
  if (here.size() > 1) {
    throw UsageError(
        fmt::format("this folder holds several inputs for {}: {}. Name one, or . for all",
                    context.plugin->name, join(here)));
  }
  return here.empty() ? std::nullopt : std::optional(std::move(here));
}

}  // namespace

EntryPtr read_pipe(const Context& context, const std::string& path) {
  return pipe_entry(path,
                    [&](std::uint64_t bytes) { context.progress.show({.bytes_read = bytes}); });
}

Strings files_of(Strings inputs, const std::vector<Unit>& units) {
  for (const Unit& unit : units) {
    for (const Address& entry : unit.entries) {
      inputs.push_back(entry.path);
    }
  }
  return inputs;
}

std::optional<Strings> gather_inputs(const Context& context, Pipeline& pipeline,
                                     const Strings& inputs) {
  if (inputs.empty()) return default_inputs(context, pipeline);
  for (const std::string& input : inputs) {
    if (!is_pipe(input)) continue;
    if (std::ranges::count(inputs, input) > 1) {
      throw UsageError(shown_path(input) + " is named twice, but can be read only once");
    }
    context.pool.add_pipe(read_pipe(context, input));
  }
  return inputs;
}

}  // namespace analyzer
