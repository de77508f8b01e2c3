#include <cmath>

#include "model/run.hpp"
#include "model/table_order.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace model_test {

using namespace analyzer;

BOOST_AUTO_TEST_SUITE(model)

BOOST_AUTO_TEST_CASE(the_empty_text_is_a_name_and_none_is_null) {
  Names names;
  const Name empty = names.intern("");
  BOOST_TEST(empty != no_name);
  BOOST_TEST(names.intern("a") == names.intern(std::string("a")));
  BOOST_TEST(!is_null(names.value(empty)));
  BOOST_TEST(is_null(names.value(no_name)));
  BOOST_TEST(names.find("b") == no_name);
}

BOOST_AUTO_TEST_CASE(missing_is_not_zero) {
  Events events;
  events.add({.kind = 1, .start_ns = 0});
  events.set_measure(0, -0.0);
  events.add({.kind = 1, .duration_ns = 0});
  BOOST_TEST((events[0].start_ns == 0 && !events[0].duration_ns));
  BOOST_TEST((!events[1].start_ns && events[1].duration_ns == 0));
  BOOST_TEST((events.measure(0, 0, Type::real) == Value(0.0)));
  BOOST_TEST(is_null(events.measure(1, 0, Type::real)));
}

BOOST_AUTO_TEST_CASE(appended_events_keep_their_sparse_cells_in_line) {
  Events first;
  first.add({.kind = 1, .name = "a", .reason = 4});
  first.add({.kind = 1, .name = "bb"});
  Events second;
  second.add({.kind = 2});
  second.add({.kind = 2, .name = "ccc", .status = Status::failed, .reason = 5});
  second.set_measure(3, std::int64_t{7});
  second.set_attribute(8, 9);
  first.append(second);

  BOOST_TEST(first.size() == 4U);
  BOOST_TEST(first[1].name == "bb");
  BOOST_TEST(first[3].name == "ccc");
  BOOST_TEST((first[0].reason == 4 && first[2].reason == no_name && first[3].reason == 5));
  BOOST_TEST((first[2].status == Status::ok && first[3].status == Status::failed));
  BOOST_TEST((first.measure(3, 3, Type::integer) == Value(std::int64_t{7})));
  BOOST_TEST(is_null(first.measure(1, 3, Type::integer)));
  BOOST_TEST((first.attribute(3, 8) == 9 && first.attribute(1, 8) == no_name));
}

BOOST_AUTO_TEST_CASE(a_table_keeps_every_number_exact_and_drops_what_is_not_finite) {
  TableBuilder table({{"a", Type::integer}, {"b", Type::real}, {"c"}});
  table.add({INT64_MIN, NAN, ""});
  table.add({Value(), std::int64_t{9007199254740993}, Value()});
  table.add({std::int64_t{0}, -0.0, "x"});
  const Table finished = std::move(table).finish();
  BOOST_TEST(cells_of(finished, {"a", "b", "c"}) ==
             "-9223372036854775808 - ;- 9007199254740993 -;0 -0.0 x;");
}

BOOST_AUTO_TEST_CASE(rows_are_found_across_row_groups_and_appended_tables) {
  TableBuilder first({{"text"}, {"n", Type::integer}});
  TableBuilder second(first.columns());
  for (std::int64_t n = 0; n < 5000; ++n)
    (n < 1500 ? first : second).add({std::to_string(n % 1100), n});
  first.append(std::move(second));
  const Table table = std::move(first).finish();
  BOOST_TEST(table.row_count == 5000U);
  BOOST_TEST(table.row_groups.size() > 2U);
  for (std::int64_t n = 0; n < 5000; ++n) {
    BOOST_TEST_REQUIRE(table.row(n).integer("n") == n);
    BOOST_TEST_REQUIRE(table.row(n).text("text") == std::to_string(n % 1100));
  }
}

BOOST_AUTO_TEST_CASE(a_long_text_that_comes_again_is_kept_once) {
  const std::string key(1000, 'k');
  TableBuilder first({{"key"}, {"n", Type::integer}});
  TableBuilder second(first.columns());
  for (std::int64_t n = 0; n < 4; ++n) (n < 2 ? first : second).add({key, n});
  first.append(std::move(second));
  first.add({key, Value()});
  const Table table = std::move(first).finish();
  BOOST_TEST(table.storage.bytes().size() < 3500U);
  BOOST_TEST(cells_of(sorted(table, {{"n", true}}, {}), {"key", "n"}) ==
             key + " 3;" + key + " 2;" + key + " 1;" + key + " 0;" + key + " -;");
}

BOOST_AUTO_TEST_CASE(a_table_refuses_a_row_that_does_not_fit) {
  TableBuilder table({{"a", Type::integer}});
  BOOST_CHECK_THROW(table.add({1.5}), std::invalid_argument);
  BOOST_CHECK_THROW(table.add({Value(), Value()}), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(rows_that_are_added_at_once_fill_several_row_groups) {
  TableBuilder builder({{"parity"}, count_column("number")});
  builder.add({std::string_view("first"), Value()});
  builder.add_rows(3000, [](std::size_t row, std::size_t column) {
    if (column == 0) return Value(std::string_view(row % 2 == 0 ? "even" : "odd"));
    return row % 10 == 0 ? Value() : Value(static_cast<std::int64_t>(row));
  });
  const Table table = std::move(builder).finish();
  BOOST_TEST(table.row_count == 3001U);
  BOOST_TEST(table.row_groups.size() > 2U);
  BOOST_TEST(table.row(1024).text("parity") == "odd");
  BOOST_TEST(table.row(1024).integer("number") == 1023);
  BOOST_TEST(is_null(table.row(2991)["number"]));
  BOOST_TEST(table.row(3000).integer("number") == 2999);
}

BOOST_AUTO_TEST_CASE(ordering_is_stable_with_null_last) {
  TableBuilder builder({{"name"}, {"size", Type::real}});
  builder.add({"a", Value()});
  builder.add({"b", std::int64_t{10}});
  builder.add({"c", 9.5});
  builder.add({"d", 10.0});
  const Table table = std::move(builder).finish();
  BOOST_TEST(cells_of(sorted(table, {{"size"}}, {}), {"name"}) == "c;b;d;a;");
  BOOST_TEST(cells_of(sorted(table, {{"size", true}}, {}), {"name"}) == "b;d;c;a;");
  BOOST_TEST(cells_of(sorted(table, {{"size", true}, {"name", true}}, 3), {"name"}) == "d;b;c;");
  BOOST_TEST(cells_of(sorted(table, {{"absent"}}, 2), {"name"}) == "a;b;");
}

BOOST_AUTO_TEST_CASE(a_sparse_column_holds_what_a_dense_one_would_in_little_memory) {
  SparseNumberColumn sparse;
  NumberColumn dense;
  std::size_t row = 0, values = 0;
  // Wide gaps start a list, and narrow ones then make it dense again.
  for (const auto& [gap, count] :
       {std::pair(1, 5), {30, 3}, {1, 40}, {0, 2}, {100'000, 3}, {0, 1}}) {
    for (int i = 0; i < count; ++i) {
      row += gap;
      sparse.set(row, static_cast<std::int64_t>(++values));
      dense.set(row, static_cast<std::int64_t>(values));
    }
  }
  for (const std::size_t removed : {std::size_t{2}, row - 100'000, row - 1}) {
    sparse.remove(removed);
    dense.remove(removed);
  }
  SparseNumberColumn shifted;
  shifted.append(7, sparse);
  std::size_t differences = 0;
  for (std::size_t i = 0; i < row + 9; ++i)
    differences += sparse[i] == dense[i] && shifted[i + 7] == dense[i] ? 0 : 1;
  BOOST_TEST(differences == 0U);
  BOOST_TEST(sparse[row] == 54);
  BOOST_TEST(sparse.bytes().dense.size() + sparse.bytes().listed.size() < 2000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace model_test
