// The ways in which users get the program and the SDK.
#include "support/installed.hpp"

namespace install_test {
namespace {

// Returns a command that analyses the installed samples, and prints the plugins that read them.
std::string main_job(const std::string& prefix) {
  return "cd " + prefix + "/share/analyzer/samples; ../../../bin/analyzer --format=csv " +
         "--report=overview . | tail -n +2 | cut -d, -f1 | sort | xargs";
}

constexpr const char* all_plugins =
    "bigslice chrome cromwell ducc hccl nextflow otel parallel pytorch slurm snakemake spark "
    "toil\n";

// Commits the working tree to a repository "origin", so that uncommitted work is tested too.
constexpr const char* make_origin =
    "git init -q --bare -b main origin; git --git-dir=origin --work-tree=\"$SOURCE\" add -A;"
    "git --git-dir=origin --work-tree=\"$SOURCE\" -c user.name=test -c user.email=test "
    "-c commit.gpgSign=false commit -qm test";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(install, Installed, *boost::unit_test::label("slow"))

BOOST_AUTO_TEST_CASE(the_tree_is_whole_and_can_be_moved) {
  BOOST_TEST(quiet(main_job("prefix")) == all_plugins);
  out("cd prefix/share; ls man/man1/analyzer.1 bash-completion/completions/analyzer "
      "zsh/site-functions/_analyzer doc/analyzer/docs/write-a-plugin.md");
  BOOST_TEST(run("grep -rlIF -e \"$SOURCE/\" -e \"$PWD\" prefix; find prefix -type l").out == "");
  BOOST_TEST("analyzer " + shell("pkg-config --modversion analyzer") ==
             quiet("analyzer --version"));
}

BOOST_AUTO_TEST_CASE(the_deb_installs_and_names_its_true_dependencies) {
  out("cpack --config '" BUILD_DIR "/CPackConfig.cmake' -G DEB -B .");
  // Install into a private root, with a copy of the machine's list of installed packages.
  out("mkdir -p root/var/lib/dpkg; cp /var/lib/dpkg/status root/var/lib/dpkg;"
      "PATH=$PATH:/usr/sbin:/sbin dpkg --root=root --log=log --force-not-root -i analyzer_*.deb");
  BOOST_TEST(quiet(main_job("root/usr")) == all_plugins);
  BOOST_TEST(quiet("PYTHONPATH=root/usr/lib/python3/dist-packages python3 -B -c "
                   "\"import analyzer; print(analyzer.load('$TOIL').plugin)\"") == "toil\n");
  const std::string needed = quiet(R"(set -- root/usr/bin/analyzer $(find root/usr/lib -name '*.so')
    objdump -p "$@" | awk '/NEEDED/ { print $2 " => " }' > direct
    ldd "$@" | grep -Ff direct | awk '{ sub("^/usr", "", $3); print "*" $3 }' | sort -u |
      xargs dpkg -S | grep -v ^diversion | cut -d: -f1 | sort -u)");
  BOOST_TEST(has(needed, "libarchive"));
  BOOST_TEST(quiet("dpkg-deb -f analyzer_*.deb Depends | tr , '\\n' | awk '{ print $1 }' | sort") ==
             needed);
}

BOOST_AUTO_TEST_CASE(fetch_content_gives_the_sdk_and_builds_no_host) {
  out(make_origin);
  write("vendor/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(vendor LANGUAGES CXX)
    include(FetchContent)
    FetchContent_Declare(Analyzer GIT_REPOSITORY ${ORIGIN} GIT_TAG main)
    FetchContent_MakeAvailable(Analyzer)
    analyzer_add_plugin(myformat ${analyzer_SOURCE_DIR}/sdk/template/plugin.cpp)
    if(WITH_JSON)
      add_subdirectory(${analyzer_SOURCE_DIR}/plugins/chrome chrome)
    endif())");
  const std::string configure = "cmake -S vendor -B build -DORIGIN=file://$PWD/origin ";
  out(configure + "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON && cmake --build build");
  BOOST_TEST(quiet("find build -name '*.o' -printf '%f\\n'") == "plugin.cpp.o\n");
  BOOST_TEST(has(read("build/CMakeCache.txt"), "\nCMAKE_BUILD_TYPE:STRING=\n"));
  BOOST_TEST(cells("--plugin-dir build \"$SOURCE/sdk/template/sample\"", "groups", "group count") ==
             "transform 3;fetch 2;publish 1;");

  out(configure + "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=OFF -DWITH_JSON=ON && cmake --build build");
  BOOST_TEST(cells("--plugin=build/chrome/chrome.so $BIGSLICE", "overview", "plugin") == "chrome;");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(install_from_git, Scratch, *boost::unit_test::label("release"))

BOOST_AUTO_TEST_CASE(a_clone_builds_installs_and_is_not_needed_afterwards) {
  out(make_origin);
  // A unity build without optimisation takes a fraction of the time.
  out("set -e; git clone -q file://$PWD/origin clone; cd clone; cmake -B build -G Ninja "
      "-DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON "
      "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0; cmake --build build -j $(nproc);"
      "cmake --install build --prefix ../prefix; cd ..; rm -rf clone origin");
  BOOST_TEST(quiet(main_job("prefix")) == all_plugins);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace install_test
