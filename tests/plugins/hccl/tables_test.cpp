// The tables that the hccl plugin takes over from MindStudio Insight.
#include "plugins/hccl/profile.hpp"

namespace hccl_tables_test {

BOOST_FIXTURE_TEST_SUITE(hccl, HcclProfile)

BOOST_AUTO_TEST_CASE(a_record_gives_rows_in_three_tables) {
  const std::string rest =
      ",'Start Timestamp(us)':1695115378810042.5,'Synchronization Time(ms)':0.25,'Idle Time(ms)':"
      "474.59380568556355,'Synchronization Time Ratio':0.125,'Unknown':{'Idle Time(ms)':1}";
  const std::string record = under(
      "10", {transports({transport("RDMA", 8e-06, 2), under("SIO", {"'Large Packet Ratio':null"})}),
             timing(3, 1, 2, rest)});
  save("m", {under("(10, 2,)", {under("step", {under("a@b@18446744073709551615", {record})})})});
  const std::string key = "0 (2, 10) 10 a@b 18446744073709551615 ";
  BOOST_TEST(figures("m", times,
                     "iteration_id rank_set rank_id op_name op_suffix start_time elapse_time "
                     "synchronization_time_ratio synchronization_time transit_time wait_time_ratio "
                     "wait_time idle_time") ==
             key + "1695115378810042500 3 0.125 0.25 2 0.9 1 474.59380568556355;");
  BOOST_TEST(figures("m", bandwidths,
                     "iteration_id rank_set rank_id op_name op_suffix transport_type "
                     "bandwidth_size large_package_ratio transit_size transit_time") ==
             key + "RDMA 7 0.5 8e-06 2;" + key + "SIO 0  0 0;");
  BOOST_TEST(figures("m", "size_distribution",
                     "iteration_id rank_set rank_id op_name op_suffix transport_type package_size "
                     "package_count package_time") == key + "RDMA 8e-06 1 2;");
  BOOST_TEST(cells("m", "communication_groups", "rank_set op_suffix pg_name") ==
             "(2, 10) 18446744073709551615 ;");
}

BOOST_AUTO_TEST_CASE(current_totals_are_copied) {
  merged({under("a@7", {under("0", {timing(1)})}),
          under("Total Op Info@7", {under("0", {timing(99)})})});
  BOOST_TEST(figures("m", times, "op_name elapse_time") == "a 1;Total Op Info 99;");
}

BOOST_AUTO_TEST_CASE(old_totals_are_rebuilt_for_each_suffix) {
  const auto op = [](const std::string& key, const std::string& time, double size) {
    return under(key, {under("0", {time, transports({transport("HCCS", size, 3)})})});
  };
  save("m", {under("p2p", {under("step1", {op("send@7", timing(1, 1, 0), 2)})}),
             under("(0,1)", {under("step1", {op("a@7", timing(4, 1, 1), 2), op("b@8", timing(8), 1),
                                             op("c@9", timing(1), 1), op("d@9", timing(1), 4),
                                             op("bare", timing(16), 1),
                                             op("Total Op Info", timing(99), 99)})})});
  const auto totals = [&](const std::string& report, const std::string& columns) {
    return figures("m", report, columns, "Total");
  };
  BOOST_TEST(totals(times, "rank_set op_suffix start_time elapse_time wait_time_ratio") ==
             "p2p 7 0 5 0.6667;(0, 1) 8 0 8 0.9;(0, 1) 9 0 2 ;");
  BOOST_TEST(totals(bandwidths,
                    "op_suffix bandwidth_size large_package_ratio transit_size transit_time") ==
             "7 0.6667  4 6;8 7 0.5 1 3;9 0.8333  5 6;");
  BOOST_TEST(totals("size_distribution", "op_suffix package_size package_count package_time") ==
             "7 2 2 6;8 1 1 3;9 1 1 3;9 4 1 3;");
  BOOST_TEST(has(figures("m", times, "op_name op_suffix elapse_time"), "bare  16;"));
  BOOST_TEST(lacks(cells("- < <(head -c -1 m)", times, "op_name"), "Total"));
}

BOOST_AUTO_TEST_CASE(an_old_matrix_sums_only_its_total_rows) {
  merged({under("a-top1@7", {link("0-1", 50, 50)}),
          under("a-total@7", {link("0-1", 1, 2), link("1-0", 1, 2), link("1-1", 1, 0)}),
          under("b-total@7", {link("0-1", 3, 4), link("1-1", 1, 0)}),
          under("Total Op Info", {link("0-1", 99, 99)})});
  BOOST_TEST(has(figures("m", matrix,
                         "op_name op_sort group_name src_rank dst_rank transport_type transit_size "
                         "transit_time bandwidth"),
                 "op b-total 7 1 1 HCCS 1 0 7; Total Op Info 7 0 1 HCCS 4 6 0.6667;"
                 " Total Op Info 7 1 0 HCCS 1 2 7; Total Op Info 7 1 1 HCCS 2 0 ;"));
}

BOOST_AUTO_TEST_CASE(ranks_get_the_sets_that_were_seen_and_totals_of_their_own) {
  const std::string moved = transports({transport("HCCS", 1, 32)});
  rank(2, {under("collective",
                 {under("a@7", {timing(1), moved}), under("Total Op Info", {timing(9)})}),
           under("p2p", {under("send@7", {timing(2, 1, 2)})})});
  rank(10, {collective("a@7", {timing(4)})});
  rank(3, {collective("b@8", {timing(5)})}, {collective("a-total@7", {})});
  BOOST_TEST(figures("p", times, "rank_set rank_id op_name elapse_time wait_time_ratio") ==
             "(2, 3, 10) 2 a 1 0.9;(2) 2 send 2 0.9;(2, 3, 10) 2 Total Op Info 1 0;"
             "(2) 2 Total Op Info 2 0.3333;(3) 3 b 5 0.9;(3) 3 Total Op Info 5 0;"
             "(2, 3, 10) 10 a 4 0.9;(2, 3, 10) 10 Total Op Info 4 0;");
  // 1/32 is a tie, which Python rounds to the even digit.
  BOOST_TEST(figures("p", bandwidths, "op_name bandwidth_size") == "a 7;Total Op Info 0.0312;");
}

BOOST_AUTO_TEST_CASE(local_ranks_in_a_matrix_become_global) {
  const std::string record = collective("a@7", {timing(1)});
  rank(4, {record},
       {under("collective", {under("a-top1@7", {link("0-1", 50, 50)}),
                             under("a-total@7", {link("0-0", 1, 0, "LOCAL"), link("0-1", 2, 1),
                                                 link("0-2", 9, 9)}),
                             under("b-total@7", {link("0-1", 4, 1, "HCCS", "last")})})});
  rank(12, {record}, {collective("a-total@7", {link("1-1", 1, 1, "LOCAL"), link("0-1", 2, 2)})});
  BOOST_TEST(figures("p", matrix,
                     "op_name op_sort src_rank dst_rank transit_size transit_time bandwidth") ==
             "op a-top1 4 12 50 50 1;op a-total 4 4 1 0 0;op a-total 4 12 4 3 1.3333;"
             "op a-total 12 12 1 1 1;last b-total 4 12 4 1 4;op Total Op Info 4 4 1 0 0;"
             "last Total Op Info 4 12 8 4 2;op Total Op Info 12 12 1 1 1;");
  BOOST_TEST(has(err(0, "analyzer p"), "dropped 1;"));
}

BOOST_AUTO_TEST_CASE(roles_come_from_the_group_file_or_the_metadata) {
  const std::string suffix = "5862276093215481612";  // of group_name_0
  const std::string output = rank(0, {collective("a@" + suffix, {timing(1)})});
  save(output + "/../profiler_metadata.json",
       {under("parallel_group_info", {under("group_name_0", {"'group_name':'dp'"})}),
        under("distributed_args", {"'rank':0,'world_size':8"})});
  BOOST_TEST(cells("p", "communication_groups", "rank_set pg_name") == "(0) dp;");
  BOOST_TEST(
      has(quiet("analyzer --format=json p | tr -d ' \\n'"), R"("settings":{"world_size":"8"})"));
  merged({under("a@7", {under("0", {timing(1)})})});
  save("c/communication_group.json",
       {"'comm_group_parallel_info':[{'group_name':'7','pg_name':'tp'}]"});
  out("mv m c/cluster_communication.json");
  BOOST_TEST(cells("c", "communication_groups", "rank_set op_suffix pg_name") == "(0, 1) 7 tp;");
}

BOOST_AUTO_TEST_CASE(what_is_not_finite_is_null_and_spreads) {
  rank(0, {under("collective",
                 {under("a@7", {timing(1, 0, 0, ",'Wait Time(ms)':NaN,'Start Timestamp(us)':NaN")}),
                  under("NaN@7", {timing(1, 1, 1, ",'Elapse Time(ms)':-Infinity")}),
                  under("c@7", {timing(2, 1, 1)})})});
  BOOST_TEST(figures("p", times, "op_name start_time elapse_time transit_time wait_time") ==
             "a  1 0 ;NaN 1000500  1 1;c 1000500 2 1 1;Total Op Info 0  2 ;");
  BOOST_TEST(cells("p", "groups", "group") == "c;a;");
  BOOST_TEST(has(err(0, "analyzer p"), "is no task: left out 1"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace hccl_tables_test
