#include "spark/output/classic.hpp"

#include <algorithm>
#include <cctype>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/output/sheets.hpp"

namespace spark {
namespace {

constexpr std::string_view plans_view = "plan_descriptions";

std::vector<const View*> sections_of_log(const Options& options) {
  std::vector<const View*> sections;
  for (const View& view : all_views()) {
    if (view.section == Section::own_file || view.section == Section::none) continue;
    if (view.name == "sql_ids_cleaned_for_alignment" && !options.aligned_ids) continue;
    sections.push_back(&view);
  }
  return sections;
}

bool makes_whole_log(const Options& options, const std::vector<const View*>& named) {
  return options.writes_folder || (named.empty() && !options.print_plans);
}

void write_log(const Options& options, Applications apps, sdk::Run& run, const Write& write) {
  constexpr std::array headings{"### A. Information Collected ###", "\n### B. Analysis ###\n",
                                "\n### C. Health Check###\n"};
  std::optional<Section> part;
  for (const View* view : sections_of_log(options)) {
    if (part != view->section) write(headings.at(static_cast<std::size_t>(view->section)));
    part = view->section;
    write_section(*view, apps, options.rows_shown, run, write);
  }
}

void write_plans(Applications apps, const Write& write) {
  const std::string rule(29, '=');
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      write(fmt::format("\n{0}\nPlan for SQL ID : {1}\n{0}\n", rule, id));
      write(execution.plan_text);
    }
  }
}

// Writes the JSON with the same indentation as Jackson, which the profiler uses.
void write_build_info(Applications apps, const Write& write) {
  const auto quoted = [](const std::string& text) {
    return boost::json::serialize(boost::json::string_view(text));
  };
  std::vector<std::string> objects;
  for (const Application& app : apps) {
    std::vector<std::string> sections;
    for (std::size_t i = 0; i < app.build_info.sections.size(); ++i) {
      std::vector<std::string> members;
      for (const auto& [key, value] : app.build_info.sections[i]) {
        members.push_back(fmt::format("\n    {} : {}", quoted(key), quoted(value)));
      }
      sections.push_back(fmt::format("\n  \"{}\" : {{{}{}}}", RapidsBuildInfo::section_names[i],
                                     fmt::join(members, ","), members.empty() ? " " : "\n  "));
    }
    objects.push_back(fmt::format("{{{}\n}}", fmt::join(sections, ",")));
  }
  write(fmt::format("[ {} ]\n", fmt::join(objects, ", ")));
}

// Returns a single safe path component, whatever ids the log contains.
std::string folder_name(const Application& app) {
  constexpr std::size_t longest = 200;
  std::string_view log_path = app.path;
  while (log_path.ends_with('/')) log_path.remove_suffix(1);
  std::string name = app.start.id.value_or(std::string(log_path.substr(log_path.rfind('/') + 1)));
  if (app.start.attempt_id) name += '_' + *app.start.attempt_id;
  name.resize(std::clamp<std::size_t>(name.size(), 1, longest));
  const auto is_odd = [](unsigned char each) {
    return std::isalnum(each) == 0 && each != '-' && each != '.';
  };
  std::ranges::replace_if(name, is_odd, '_');
  if (name.front() == '.') name.front() = '_';
  return name;
}

void write_folder(const Options& options, Applications apps, sdk::Run& run) {
  const std::string folder = options.combined ? "combined" : folder_name(apps.front());
  const auto to_file = [&](std::string_view name) -> Write {
    return [&run, path = fmt::format("rapids_4_spark_profile/{}/{}", folder, name)](
               std::string_view bytes) { run.write_classic_file("output-directory", path, bytes); };
  };
  write_log(options, apps, run,
            to_file(options.combined ? "rapids_4_spark_tools_combined.log" : "profile.log"));
  write_build_info(apps, to_file("spark_rapids_build_info.json"));
  if (options.print_plans) {
    const Write write = to_file("planDescriptions.log");
    write("");  // create the file even if there is no plan
    write_plans(apps, write);
  }
  if (!options.csv) return;
  for (const View* view : sections_of_log(options)) {
    write_csv(*view, apps, run, to_file(std::string(view->name) + ".csv"));
  }
}

void write_view(const Options& options, const View& view, Applications apps, sdk::Run& run,
                const Write& write) {
  if (view.name == plans_view) return write_plans(apps, write);
  if (view.section == Section::own_file) return write_build_info(apps, write);
  if (options.csv) return write_csv(view, apps, run, write);
  write_section(view, apps, options.rows_shown, run, write);
}

}  // namespace

Needs classic_needs(const Options& options, const std::vector<const View*>& named) {
  Needs needs = options.print_plans ? need::plan_texts : 0;
  if (!makes_whole_log(options, named)) return needs;
  for (const View* view : sections_of_log(options)) needs |= view->needs;
  return needs;
}

void write_classic(const Options& options, const std::vector<const View*>& named, Applications apps,
                   sdk::Run& run) {
  const Write print = [&](std::string_view bytes) { run.write_classic(bytes); };
  for (const View* view : named) {
    if (options.csv && view != named.front()) print("\n");
    write_view(options, *view, apps, run, print);
  }
  if (options.writes_folder) return write_folder(options, apps, run);
  if (options.print_plans && std::ranges::count(named, plans_view, &View::name) == 0) {
    write_plans(apps, print);
  }
  if (!makes_whole_log(options, named)) return;
  if (options.csv) {
    run.warn({.cause = "--csv needs --report=NAME or --output-directory to give CSV"});
  }
  write_log(options, apps, run, print);
}

}  // namespace spark
