// How a saved result remembers its --where and --group-by. tests/cases/slices.case has the rest.
#include "support/scratch.hpp"

namespace reports_slice_test {

BOOST_FIXTURE_TEST_SUITE(slice, Scratch)

BOOST_AUTO_TEST_CASE(a_result_says_which_slice_it_is) {
  BOOST_TEST(
      has(quiet("analyzer $TOIL --where group=Align"), "\nOnly the events where group=Align.\n"));
  quiet("analyzer $TOIL --where group=Align --group-by=label -o base.json");
  BOOST_TEST(has(err(1, "analyzer compare base.json $TOIL"),
                 "saved with --where 'group=Align' --group-by 'label'"));
  BOOST_TEST(quiet("analyzer compare base.json $TOIL --where group=Align --group-by=label "
                   "--format=tsv | cut -f1,5") == "group\tverdict\nAlign\tsame\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace reports_slice_test
