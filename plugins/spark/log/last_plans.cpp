#include "spark/log/last_plans.hpp"

namespace spark {

void LastPlans::add(Event&& event, const EventStream& stream) {
  if (const auto* update = std::get_if<SqlAdaptiveExecutionUpdate>(&event)) {
    waiting_.insert_or_assign(update->execution,
                              Update{std::string(stream.line()), stream.file(), stream.place()});
    return;
  }
  if (const auto* start = std::get_if<SqlExecutionStart>(&event)) waiting_.erase(start->execution);
  if (const auto* end = std::get_if<SqlExecutionEnd>(&event)) release(end->execution);
  take_(std::move(event));
}

void LastPlans::finish() {
  while (!waiting_.empty()) release(waiting_.begin()->first);
}

void LastPlans::release(Id execution) {
  const auto held = waiting_.extract(execution);
  if (!held) return;
  const Update& update = held.mapped();
  if (!decoder_) decoder_.emplace(WantedFields{.plans = true, .plan_updates = true});
  std::string_view unread = update.line;
  const auto source = [&](std::span<char> buffer) {
    const std::size_t count = unread.copy(buffer.data(), buffer.size());
    unread.remove_prefix(count);
    return count;
  };
  analyzer::json::Lines lines(source, std::bind_front(&Decoder::root_of, &*decoder_), 1);
  lines.next();
  const auto decoded = Decoder::decode(lines);
  if (const auto* bad = std::get_if<BadLine>(&decoded)) {
    return warn_(damaged_line(update.file, update.place, *bad));
  }
  take_(std::move(*std::get<Event*>(decoded)));
}

}  // namespace spark
