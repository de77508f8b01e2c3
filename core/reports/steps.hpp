// Divides the steps of a training job into their parts, for the account of wall time and for the
// rules about ranks. A step is an event of the kind `step` with the metrics `compute_time` and
// `communication_time`.
#pragma once

#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

// Times in nanoseconds. All but the last two are disjoint, and add up to the step.
struct StepParts {
  double computing = 0;
  double transfer = 0;  // communication that computing does not hide, less the next two parts
  double waiting = 0;   // for another rank to arrive at a collective
  double bubble = 0;
  double data_loading = 0;
  double copying = 0;
  double idle = 0;           // the rest of the free time
  double overlapped = 0;     // the part of computing that hides communication
  double longest_pause = 0;  // the longest unbroken part of `idle`

  static constexpr double StepParts::*all[] = {
      &StepParts::computing, &StepParts::transfer,     &StepParts::waiting,
      &StepParts::bubble,    &StepParts::data_loading, &StepParts::copying,
      &StepParts::idle,      &StepParts::overlapped,   &StepParts::longest_pause};

  double free() const { return data_loading + copying + idle; }
  // The time that does not depend on other ranks.
  double own() const { return computing + free(); }
  double whole() const { return computing + transfer + waiting + bubble + free(); }
  void add(const StepParts& other, double weight) {
    for (const auto part : all) this->*part += other.*part * weight;
  }
};

struct RankStep {
  Name sync;  // shared by the ranks that take this step together, or no_name
  StepParts parts;
  Name idle_in;  // the part of the program that holds most of the idle time, if that is known
};

struct RankSteps {
  Name resource;
  std::vector<RankStep> steps;  // never empty
  StepParts mean{};
  // The mean of each part without its worst step, so that one checkpoint does not count.
  StepParts usual{};
};

// A group of collectives, and its share of a part of the step.
struct GroupShare {
  Name group;
  double share;
};

struct Steps {
  std::vector<RankSteps> ranks;  // in the natural order of their names
  StepParts mean;                // the mean step of the mean rank
  double count = 0;              // the mean rank's number of steps
  // The largest share comes first. These are empty if most collectives were not recorded.
  std::vector<GroupShare> transfer_shares, waiting_shares;
  // False if each rank has only one event that stands for its whole recording.
  bool are_real = false;
};

}  // namespace analyzer
