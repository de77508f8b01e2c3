#include "plugin/warnings.hpp"

#include <fmt/format.h>

namespace analyzer {

Warnings::Cause& Warnings::cause_named(const std::string& name) {
  const auto [place, added] = index_.try_emplace(name, causes_.size());
  if (added) causes_.push_back({name});
  return causes_[place->second];
}

void Warnings::add(const std::string& cause, std::string message, bool incomplete) {
  Cause& known = cause_named(cause);
  ++known.count;
  if (known.shown.size() < most_shown_per_cause) known.shown.push_back(std::move(message));
  incomplete_ = incomplete_ || incomplete;
}

void Warnings::append(const Warnings& later) {
  for (const Cause& cause : later.causes_) {
    for (const std::string& message : cause.shown) add(cause.name, message, later.incomplete_);
    cause_named(cause.name).count += cause.count - cause.shown.size();
  }
}

Strings Warnings::lines() const {
  Strings lines;
  for (const Cause& cause : causes_) {
    lines.insert(lines.end(), cause.shown.begin(), cause.shown.end());
    if (cause.count > cause.shown.size()) {
      lines.push_back(fmt::format("and {} more: {}", cause.count - cause.shown.size(), cause.name));
    }
  }
  return lines;
}

}  // namespace analyzer
