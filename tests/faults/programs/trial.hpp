// One pass through a story with one fault in it, and the checks that follow each of the story's steps.
#pragma once

#include <cuload/cuload.hpp>

#include "../stack/world.hpp"

namespace faults {

struct Outcome {
  /// What must be as without the fault, once that has passed.
  std::string result = {};
  /// Where the step must own up to a failure that it got around. A step without one must fail instead.
  std::string description = {};
};

/// What else a step may do when a call fails.
enum class Leeway {
  none,
  /// Succeed and say nothing, as it has no way to: destructors and the one-call functions.
  silence,
  /// Keep the way that it found: a plan's runs must give the same bits for all its life.
  keeps_detour,
  /// Name the call and its status in the message alone: to `load`, a failed query makes a file unusable.
  message_only,
};

class Trial {
 public:
  using Action = std::function<cuload::Result<Outcome>()>;

  /// What each step gave, and what it left in the store.
  struct Record {
    std::string result, store;
  };

  /// `clean` is the record of a pass without a fault. Null makes this that pass.
  Trial(const cuload::Libraries& libraries, std::string store_path, const std::vector<Record>* clean);

  /// Runs `action`. If the fault strikes in it, checks what was reported, lets the fault pass and runs it again.
  /// Throws Abandoned if the story cannot go on.
  void step(const char* name, const Action& action, Leeway leeway = Leeway::none);
  void require(bool holds, const std::string& what);

  struct Abandoned {};

  const cuload::Libraries& cuda;
  const std::string store;
  std::vector<Record> records;
  std::vector<std::string> findings;

 private:
  std::optional<cuload::Result<Outcome>> attempt(const Action& action, bool armed);
  void check_report(const cuload::Result<Outcome>& outcome, Leeway leeway);

  const std::vector<Record>* clean_;
  const char* step_ = "";
  bool passed_ = false;
};

struct Story {
  const char* name;
  void (*tell)(Trial&);
};

const std::vector<Story>& stories();

/// Stories that end the process or cannot be repeated. Returns false if there is none of this name.
bool tell_last_story(const std::string& name, Trial& trial, const std::string& plugin);
/// Stories of what is compiled, timed or run again, with no fault in them. Returns false likewise.
bool tell_cost_story(const std::string& name, Trial& trial);
/// Stories of `create_plans`. Returns false likewise.
bool tell_story_of_many_plans(const std::string& name, Trial& trial);
/// Refuses each run of a vendor's plan in turn.
void refuse_first_runs(Trial& trial);

}  // namespace faults
