#include "spark/advice/context.hpp"

#include <fmt/format.h>

#include "spark/text.hpp"

namespace spark {

bool AdviceContext::runs_operator(std::initializer_list<std::string_view> words) const {
  return contains_any(attribute("operators"), words);
}

std::string AdviceContext::suggest(const Setting& each, double new_value,
                                   std::string reason) const {
  // A value that we cannot read is left to its platform.
  if (!suggests_ || is_unreadable(each)) return spelled(each, new_value);
  has_suggested_ = true;
  const std::string settled = finding.suggest(change(each, new_value, std::move(reason)));
  return spelled(each, each.read_plain(settled).value_or(new_value));
}

std::string AdviceContext::assigned(const Setting& each, double new_value) const {
  return fmt::format("{}={}", each.name, suggest(each, new_value));
}

std::string AdviceContext::changed(const Setting& each, double new_value) const {
  return fmt::format("{} (now {})", assigned(each, new_value), present_value(each));
}

std::string AdviceContext::moved(const Setting& each, double new_value) const {
  return fmt::format("{} (now {}) to {}", each.name, present_value(each), suggest(each, new_value));
}

AdviceContext AdviceContext::suggesting_if(bool applies) const {
  AdviceContext copy = *this;
  copy.suggests_ = suggests_ && applies;
  return copy;
}

std::string AdviceContext::present_value(const Setting& each) const {
  if (is_set(each)) return std::string(setting(each.name));
  return each.by_default > 0 ? each.spelled(each.by_default) : "unset";
}

}  // namespace spark
