#pragma once

#include <string>
#include <vector>

#include <analyzer/json.hpp>
#include <boost/json/error.hpp>
#include <boost/json/string_view.hpp>

namespace analyzer::json {

// Takes Boost.JSON's callbacks to the nodes that want them.
class Handler {
 public:
  using Error = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_string_size = -1;
  static constexpr std::size_t max_key_size = -1;

  const Node* watched = nullptr;
  bool entered_watched = false;
  bool watched_is_array = false;
  bool stopped = false;
  bool within_string = false;   // or a key, of which a part has come
  std::string_view non_finite;  // if set, the next null stands for this number

  // The next value is the one that `node` describes.
  void restart(const Node& node) {
    next_ = &node;
    open_.clear();
    unwanted_depth_ = 0;
    parts_.clear();
    within_string = false;
  }

  bool on_document_begin(Error&) const { return !stopped; }
  bool on_document_end(Error&) const { return !stopped; }
  bool on_object_begin(Error& error) { return begin({Kind::object, "{"}, error); }
  bool on_array_begin(Error& error) { return begin({Kind::array, "["}, error); }
  bool on_object_end(std::size_t, Error& error) { return end(error); }
  bool on_array_end(std::size_t, Error& error) { return end(error); }

  bool on_key_part(Text part, std::size_t, Error&) {
    within_string = true;
    if (unwanted_depth_ == 0) parts_.append(part.data(), part.size());
    return true;
  }

  bool on_key(Text last, std::size_t, Error& error) {
    within_string = false;
    if (unwanted_depth_ > 0) return true;
    const std::string_view key = joined(last);
    const Node& object = *open_.back().node;
    next_ = object.other_members_;
    for (const auto& [known, node] : object.members_) {
      if (known != key) continue;
      next_ = node;
      break;
    }
    if (object.on_key_) object.on_key_(key);
    parts_.clear();
    return go_on(error);
  }

  bool on_string_part(Text part, std::size_t, Error&) {
    within_string = true;
    return keep(part);
  }
  bool on_string(Text last, std::size_t, Error& error) {
    within_string = false;
    return scalar(Kind::string, last, error);
  }
  bool on_number_part(Text part, Error&) { return keep(part); }
  bool on_int64(std::int64_t, Text last, Error& error) { return scalar(Kind::number, last, error); }
  bool on_uint64(std::uint64_t, Text last, Error& error) {
    return scalar(Kind::number, last, error);
  }
  bool on_double(double, Text last, Error& error) { return scalar(Kind::number, last, error); }
  bool on_bool(bool value, Error& error) {
    return scalar(Kind::boolean, value ? "true" : "false", error);
  }
  bool on_null(Error& error) {
    if (non_finite.empty()) return scalar(Kind::null, "null", error);
    return scalar(Kind::number, {non_finite.data(), non_finite.size()}, error);
  }
  bool on_comment_part(Text, Error&) const { return !stopped; }
  bool on_comment(Text, Error&) const { return !stopped; }

 private:
  struct Open {
    const Node* node;
    const Node* elements;  // null for an object
  };

  bool wanted() const { return next_ && next_->on_value_; }

  bool keep(Text part) {
    if (wanted()) parts_.append(part.data(), part.size());
    return true;
  }

  std::string_view joined(Text last) {
    if (parts_.empty()) return {last.data(), last.size()};
    return parts_.append(last.data(), last.size());
  }

  bool scalar(Kind kind, Text last, Error& error) {
    if (!wanted()) return true;
    next_->on_value_({kind, joined(last)});
    parts_.clear();
    return go_on(error);
  }

  bool begin(const Value& value, Error& error) {
    if (!next_) {
      ++unwanted_depth_;
      return true;
    }
    const Node& node = *next_;
    const bool is_array = value.kind == Kind::array;
    if (&node == watched && (is_array ? node.elements_ : node.other_members_)) {
      entered_watched = true;
      watched_is_array = is_array;
    }
    next_ = open_.emplace_back(Open{&node, is_array ? node.elements_ : nullptr}).elements;
    if (node.on_value_) node.on_value_(value);
    return go_on(error);
  }

  bool end(Error& error) {
    if (unwanted_depth_ > 0) {
      --unwanted_depth_;
      return true;
    }
    const Node& node = *open_.back().node;
    open_.pop_back();
    next_ = open_.empty() ? nullptr : open_.back().elements;
    if (node.on_end_) node.on_end_();
    return go_on(error);
  }

  bool go_on(Error& error) const {
    if (stopped) error = boost::json::error::exception;  // any error halts the parser
    return !stopped;
  }

  const Node* next_ = nullptr;  // of the next value; null if nothing wants it
  std::vector<Open> open_;
  std::size_t unwanted_depth_ = 0;
  std::string parts_;  // of a key, string or number that comes in several
};

}  // namespace analyzer::json
