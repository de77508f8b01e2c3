#include "toil/pickle.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <variant>
#include <vector>

#include <analyzer/sdk/base.hpp>
#include <fmt/format.h>

#include "toil/python.hpp"

namespace toil {
namespace {

struct Item;
// Only entries with a string key are kept.
using Dict = std::map<std::string_view, Item>;

using List = std::vector<Item>;  // also stands for a set

// Stands for any value that is not needed here, such as a tuple, a class or an object.
struct Opaque {};

// An item owns no other items, so shared references and cycles in a pickle cost nothing.
struct Item : std::variant<Opaque, std::string_view, std::int64_t, double, Dict*, List*> {
  using variant::variant;
};

class Unpickler {
 public:
  explicit Unpickler(std::string_view pickle) : pickle_(pickle) {}

  // Interprets the pickle, and returns the state dict of its last BUILD opcode.
  const Dict& run() {
    for (char code = take(1)[0]; code != '.'; code = take(1)[0]) {
      const auto opcode = static_cast<unsigned char>(code);
      if (!push_scalar(opcode) && !push_opaque(opcode) && !handle_dict(opcode) &&
          !handle_list(opcode) && !handle_stack_or_memo(opcode)) {
        fail(fmt::format("it has the unknown opcode 0x{:02x}", opcode));
      }
    }
    if (!state_) fail("it holds no object");
    return *state_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw analyzer::sdk::Error(cause, nullptr, {.offset = position_});
  }

  std::string_view take(std::uint64_t count) {
    if (count > pickle_.size() - position_) fail("it is truncated");
    position_ += count;
    return pickle_.substr(position_ - count, count);
  }

  std::string_view take_line() {
    const std::string_view line =
        take(std::min(pickle_.find('\n', position_), pickle_.size()) - position_);
    take(1);
    return line;
  }

  static std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (std::size_t i = bytes.size(); i > 0; --i) {
      number = number << 8 | static_cast<unsigned char>(bytes[i - 1]);
    }
    return number;
  }

  std::uint64_t take_unsigned(std::size_t width) { return little_endian(take(width)); }
  std::string_view take_counted(std::size_t width) { return take(take_unsigned(width)); }

  static Item twos_complement(std::string_view bytes) {
    if (bytes.size() > sizeof(std::int64_t)) return {};
    const std::size_t spare_bits = (64 - 8 * bytes.size()) % 64;
    return static_cast<std::int64_t>(little_endian(bytes) << spare_bits) >> spare_bits;
  }

  template <class Number>
  Number number_in_line() {
    const std::string_view line = take_line();
    Number number{};
    std::from_chars(line.begin(), line.end(), number);
    return number;
  }

  Item& top() {
    if (stack_.empty()) fail("its stack is empty");
    return stack_.back();
  }

  Item pop() {
    const Item item = top();
    stack_.pop_back();
    return item;
  }

  std::vector<Item> pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) fail("a mark is missing");
    const auto mark = stack_.begin() + static_cast<std::ptrdiff_t>(marks_.back());
    std::vector<Item> items(mark, stack_.end());
    stack_.erase(mark, stack_.end());
    marks_.pop_back();
    return items;
  }

  // Pops `count` items. Like push(), it returns true, which means that the opcode was handled.
  bool drop(int count) {
    for (; count > 0; --count) pop();
    return true;
  }

  bool push(Item item = {}) {
    stack_.push_back(item);
    return true;
  }

  bool push_scalar(unsigned char opcode) {
    using namespace std::string_view_literals;
    // clang-format off
    switch (opcode) {
      case 'N':  return push("None"sv);
      case 0x88: return push("True"sv);
      case 0x89: return push("False"sv);
      case 'K':  return push(static_cast<std::int64_t>(take_unsigned(1)));  // BININT1
      case 'M':  return push(static_cast<std::int64_t>(take_unsigned(2)));  // BININT2
      case 'J':  return push(twos_complement(take(4)));                     // BININT
      case 0x8a: return push(twos_complement(take_counted(1)));             // LONG1
      case 0x8b: return push(twos_complement(take_counted(4)));             // LONG4
      case 'I': case 'L': return push(number_in_line<std::int64_t>());      // INT, LONG
      case 'F':  return push(number_in_line<double>());                     // FLOAT
      case 'G':  return push(std::bit_cast<double>(__builtin_bswap64(take_unsigned(8))));
      case 0x8c: case 'U': return push(take_counted(1));  // SHORT_BINUNICODE, SHORT_BINSTRING
      case 'X':  case 'T': return push(take_counted(4));  // BINUNICODE, BINSTRING
      case 0x8d: return push(take_counted(8));            // BINUNICODE8
      case 'V':  return push(take_line());                // UNICODE
      case 'S':  return push(unquoted(take_line()));      // STRING
      default:   return false;
    }
    // clang-format on
  }

  static std::string_view unquoted(std::string_view text) {
    return text.size() < 2 ? text : text.substr(1, text.size() - 2);
  }

  bool push_opaque(unsigned char opcode) {
    // clang-format off
    switch (opcode) {
      case ')':  case 0x97: return push();                      // EMPTY_TUPLE, NEXT_BUFFER
      case 'C':  take_counted(1); return push();                // SHORT_BINBYTES
      case 'B':  take_counted(4); return push();                // BINBYTES
      case 0x8e: case 0x96: take_counted(8); return push();     // BINBYTES8, BYTEARRAY8
      case 0x82: take(1); return push();                        // EXT1
      case 0x83: take(2); return push();                        // EXT2
      case 0x84: take(4); return push();                        // EXT4
      case 'P':  take_line(); return push();                    // PERSID
      case 'c':  take_line(); take_line(); return push();       // GLOBAL
      case 'i':  take_line(); take_line(); pop_to_mark(); return push();        // INST
      case 't': case 'l': case 0x91: case 'o': pop_to_mark(); return push();    // TUPLE, LIST...
      case 0x85: case 'Q': case 0x98: return drop(1) && push();                 // TUPLE1...
      case 0x86: case 0x93: case 0x81: case 'R': return drop(2) && push();      // NEWOBJ, REDUCE...
      case 0x87: case 0x92: return drop(3) && push();                           // TUPLE3, NEWOBJ_EX
      default:   return false;
    }
    // clang-format on
  }

  bool append_items(const List& items) {
    if (List* const* list = std::get_if<List*>(&top()))
      (*list)->insert((*list)->end(), items.begin(), items.end());
    return true;
  }

  bool handle_list(unsigned char opcode) {
    // clang-format off
    switch (opcode) {
      case ']': case 0x8f: return push(&lists_.emplace_back());  // EMPTY_LIST, EMPTY_SET
      case 'a':            return append_items({pop()});         // APPEND
      case 'e': case 0x90: return append_items(pop_to_mark());   // APPENDS, ADDITEMS
      default:             return false;
    }
    // clang-format on
  }

  bool set_items(const std::vector<Item>& items) {
    Dict* const* dict = std::get_if<Dict*>(&top());
    for (std::size_t i = 0; dict && i + 1 < items.size(); i += 2) {
      if (const auto* key = std::get_if<std::string_view>(&items[i])) (**dict)[*key] = items[i + 1];
    }
    return true;
  }

  bool handle_dict(unsigned char opcode) {
    switch (opcode) {
      case '}':  // EMPTY_DICT
        return push(&dicts_.emplace_back());
      case 'd': {  // DICT
        const std::vector<Item> items = pop_to_mark();
        return push(&dicts_.emplace_back()) && set_items(items);
      }
      case 's': {  // SETITEM
        const Item value = pop();
        return set_items({pop(), value});
      }
      case 'u':  // SETITEMS
        return set_items(pop_to_mark());
      case 'b': {  // BUILD
        const Item state = pop();
        state_ = std::holds_alternative<Dict*>(state) ? std::get<Dict*>(state) : nullptr;
        return true;
      }
      default:
        return false;
    }
  }

  bool memo_put(std::uint64_t index) {
    memo_[index] = top();
    return true;
  }

  bool memo_get(std::uint64_t index) {
    const auto found = memo_.find(index);
    if (found == memo_.end()) fail("it refers to a value that it does not hold");
    return push(found->second);
  }

  bool handle_stack_or_memo(unsigned char opcode) {
    // clang-format off
    switch (opcode) {
      case 0x80: take(1); return true;                              // PROTO
      case 0x95: take(8); return true;                              // FRAME
      case '(':  marks_.push_back(stack_.size()); return true;      // MARK
      case '0':  return drop(1);                                    // POP
      case '1':  pop_to_mark(); return true;                        // POP_MARK
      case '2':  return push(top());                                // DUP
      case 0x94: return memo_put(memo_.size());                     // MEMOIZE
      case 'q':  return memo_put(take_unsigned(1));                 // BINPUT
      case 'r':  return memo_put(take_unsigned(4));                 // LONG_BINPUT
      case 'p':  return memo_put(number_in_line<std::uint64_t>());  // PUT
      case 'h':  return memo_get(take_unsigned(1));                   // BINGET
      case 'j':  return memo_get(take_unsigned(4));                   // LONG_BINGET
      case 'g':  return memo_get(number_in_line<std::uint64_t>());    // GET
      default:   return false;
    }
    // clang-format on
  }

  std::string_view pickle_;
  std::size_t position_ = 0;
  std::vector<Item> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::uint64_t, Item> memo_;
  std::deque<Dict> dicts_;
  std::deque<List> lists_;
  const Dict* state_ = nullptr;
};

// This is longer than any setting. Without a limit, many keys could each copy one huge string.
constexpr std::size_t longest_text = 4096;

// A pickle can refer to one list or text many times, so the copies stop at `most_bytes`.
std::vector<std::vector<std::string>> text_lists_in(const List& outer, std::size_t most_bytes) {
  std::vector<std::vector<std::string>> lists;
  std::size_t bytes = 0;
  for (const Item& item : outer) {
    List* const* inner = std::get_if<List*>(&item);
    if (!inner) continue;
    std::vector<std::string>& texts = lists.emplace_back();
    for (const Item& element : **inner) {
      const auto* text = std::get_if<std::string_view>(&element);
      bytes += 1 + (text ? text->size() : 0);
      if (bytes > most_bytes) return lists;
      if (text) texts.emplace_back(*text);
    }
  }
  return lists;
}

}  // namespace

PickledObject unpickle(std::string_view pickle, std::string_view lists_name) {
  Unpickler unpickler(pickle);
  PickledObject object;
  auto& attributes = object.attributes;
  for (const auto& [key, item] : unpickler.run()) {
    const std::string name(key);
    if (const auto* text = std::get_if<std::string_view>(&item)) {
      attributes[name] = text->substr(0, longest_text);
    } else if (const auto* integer = std::get_if<std::int64_t>(&item)) {
      attributes[name] = std::to_string(*integer);
    } else if (const auto* real = std::get_if<double>(&item)) {
      attributes[name] = python_float(*real);
    } else if (List* const* list = std::get_if<List*>(&item); list && key == lists_name) {
      object.text_lists = text_lists_in(**list, 2 * pickle.size());
    }
  }
  return object;
}

}  // namespace toil
