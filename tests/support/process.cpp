// The bodies of process.hpp.
#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cuload/platform/path.hpp>
#include <system_error>

#include "files.hpp"

namespace test {
namespace {

std::vector<char*> pointers(Strings& words) {
  std::vector<char*> list;
  for (std::string& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

/// The one step that differs between systems.
int spawn_and_wait(Strings command, Strings environment, const std::string& out, const std::string& err) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, 1, out.c_str(), O_WRONLY | O_CREAT, 0600);
  ::posix_spawn_file_actions_addopen(&actions, 2, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, command[0].c_str(), &actions, nullptr, pointers(command).data(),
                                   pointers(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0)
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for " + command[0]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Strings Run::all(const std::string& key) const {
  Strings values;
  for (const std::string& line : cuload::detail::split(out, "\r\n"))
    if (cuload::detail::starts_with(line, key + "=")) values.push_back(line.substr(key.size() + 1));
  return values;
}

std::string Run::operator[](const std::string& key) const {
  const Strings values = all(key);
  return values.empty() ? "(absent)" : values.back();
}

std::string beside_tests(const std::string& name) {
  using namespace cuload::detail;
  return join_path(parent_path(os::executable_path()), name);
}

Variables own_environment() {
  const auto variables = cuload::detail::os::environment();
  return {variables.begin(), variables.end()};
}

Run run_program(const std::string& name, const Strings& arguments, const Variables& environment) {
  Strings command, variables;
  for (const std::string& word : cuload::detail::split(own_environment()["TEST_EMULATOR"], " "))
    if (!word.empty()) command.push_back(word);
  command.push_back(beside_tests(name));
  command.insert(command.end(), arguments.begin(), arguments.end());
  for (const auto& [key, value] : environment) variables.push_back(cuload::detail::cat(key, "=", value));
  const TempDir streams;
  const int code = spawn_and_wait(command, variables, streams / "out", streams / "err");
  return {code, read_file(streams / "out"), read_file(streams / "err")};
}

}  // namespace test
