// The default limit on a plugin that stands still, under a clock that the test moves.
#include "worker/watchdog.hpp"

#include "support/faulty.hpp"

namespace worker_watchdog_test {
namespace {

struct Watched : Faulty {
  Watched() { activity.step = analyzer::Step::long_call; }

  // The first objection within this time, or nothing.
  std::string after(int seconds) {
    for (int tick = 0; tick < seconds * 10; ++tick) {
      now += std::chrono::milliseconds(100);
      const auto failure = watchdog.check(
          limits, activity, [] { return 0; }, now);
      if (failure) return failure->message;
    }
    return "";
  }

  analyzer::WorkerLimits limits;
  analyzer::Activity activity;
  analyzer::Watchdog watchdog;
  analyzer::Activity::Time::time_point now;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(watchdog, Watched)

BOOST_AUTO_TEST_CASE(any_progress_starts_the_minute_anew) {
  for (auto* sign : {&activity.bytes_read, &activity.pieces_done, &activity.batches_added}) {
    BOOST_TEST(after(59) == "");
    ++*sign;
  }
  BOOST_TEST(after(59) == "");
  BOOST_TEST(has(after(2), "made no progress for 60 s"));
}

BOOST_AUTO_TEST_CASE(a_large_input_may_take_longer) {
  activity.bytes_read = 100'000'000;
  BOOST_TEST(after(159) == "");
  BOOST_TEST(has(after(2), "160 s"));
}

BOOST_AUTO_TEST_CASE(waiting_for_the_host_is_no_standstill) {
  activity.input_calls = 1;
  BOOST_TEST(after(600) == "");
}

BOOST_AUTO_TEST_CASE(the_users_limit_replaces_it) {
  limits.seconds = 300;
  BOOST_TEST(after(299) == "");
  BOOST_TEST(has(after(2), "timed out after 300 s"));
}

// `cat` ends only when no process holds the pipe any more.
BOOST_AUTO_TEST_CASE(a_plugins_children_end_with_it) {
  const std::string until_all_have_ended = " 2>&1 | timeout 20 cat; echo ${PIPESTATUS[1]}";
  const std::string stopped =
      out(with("parse spawn") + "--plugin-timeout=300ms bad" + until_all_have_ended);
  BOOST_TEST(has(stopped, "timed out"));
  BOOST_TEST(stopped.ends_with("\n0\n"));
  const std::string killed =
      out("rm spawned; (" + with("parse spawn") +
          "bad & until [ -e spawned ]; do sleep 0.02; done; kill -KILL $!)" + until_all_have_ended);
  BOOST_TEST(killed == "0\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace worker_watchdog_test
