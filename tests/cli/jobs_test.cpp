// The output must not depend on --jobs. Each input is large enough to be split among threads.
#include "support/scratch.hpp"

namespace cli_jobs_test {
namespace {

struct Grown : Scratch {
  void grow(const std::string& format, const std::string& arguments) const {
    out("python3 -B $SOURCE/tests/bench/grow_" + format + ".py " + arguments + " input");
  }

  // Overwrites two bytes of the file, with a stray quote and a control character.
  void damage(const std::string& file) const {
    std::string bytes = read(file);
    bytes[bytes.size() / 2] = '"';
    bytes[bytes.size() / 4 * 3] = '\1';
    write(file, bytes);
  }

  // Checks that one thread and four threads give the same output, and returns the warnings.
  std::string same_at_any_jobs(const std::string& arguments) const {
    const Ran alone = run("analyzer --jobs=1 " + arguments);
    const Ran several = run("analyzer --jobs=4 " + arguments);
    BOOST_TEST((alone.code == 0 && several.code == 0), alone.err);
    BOOST_TEST(alone.out.size() > 500U);
    BOOST_TEST((several.out == alone.out), arguments);
    BOOST_TEST(several.err == alone.err);
    return alone.err;
  }

  // When only `groups` is asked for, the plugins and the host skip the details of events. That must
  // not change the table.
  void check_groups_alone() const {
    const std::string alone = out("analyzer --report=groups --format=csv input");
    BOOST_TEST(std::ranges::count(alone, '\n') > 1);
    BOOST_TEST(out("analyzer --report=groups,overview --format=csv input").starts_with(alone));
  }

  void check(const std::string& file_to_damage) const {
    BOOST_TEST(same_at_any_jobs("--format=classic input") == "");
    check_groups_alone();
    damage(file_to_damage);
    BOOST_TEST(has(same_at_any_jobs("--report=all --format=json input"), "warning"));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(jobs, Grown)

BOOST_AUTO_TEST_CASE(spark) {
  grow("spark", "--events 200");
  check("input");
  out("gzip -1 <input | head -c -9000 >cut.gz");
  BOOST_TEST(has(same_at_any_jobs("cut.gz"), "truncated"));
}

BOOST_AUTO_TEST_CASE(bigslice) {
  grow("bigslice", "--events 6000");
  check("input");
}

BOOST_AUTO_TEST_CASE(ducc) {
  grow("ducc", "--events 5000 --layout lines");
  check("input/work-item-state.json");
}

BOOST_AUTO_TEST_CASE(hccl) {
  grow("hccl", "--events 1000 --ranks 8");
  check_groups_alone();
  damage("input/cluster_communication.json");
  BOOST_TEST(has(same_at_any_jobs("--report=all --format=json input"), "warning"));
}

BOOST_AUTO_TEST_CASE(toil) {
  grow("toil", "--events 2000");
  const std::string file = out("find input/stats -type f | sort | tail -n 1");
  check(file.substr(0, file.size() - 1));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cli_jobs_test
