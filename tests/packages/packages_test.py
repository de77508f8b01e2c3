"""Installs each package outside the checkout, and uses it. `./dev test-packages` runs this.

The .deb is tested in tests/install, and the job for Spark in tests/cluster.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TOOLS = SOURCE / ".cache/conda"
NOTEBOOK_TOOLS = TOOLS / "notebook/bin"
# This holds glibc 2.17, which the packages were linked against.
OLD_SYSTEM = TOOLS / f"portable/{platform.machine()}-conda-linux-gnu/sysroot"
GLIBC = ["ld-linux*", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"]
MOST_TARBALL_BYTES = 15_000_000
TOIL_FINDING = "The leader was waiting for workers"


def package(pattern: str) -> Path:
    return max((SOURCE / "build").glob(pattern), key=os.path.getmtime)


class PackageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(SOURCE / "plugins/toil/sample/jobstore", self.folder / "jobstore")

    def run_(self, *words: object, **environment: object) -> str:
        done = subprocess.run(
            list(map(str, words)),
            cwd=self.folder,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr)[-6000:])
        return done.stdout

    def assert_installed(self, prefix: Path) -> None:
        self.assertIn(TOIL_FINDING, self.run_("analyzer", "jobstore", PATH=prefix / "bin"))
        script = "import analyzer; print(analyzer.load('jobstore').findings)"
        self.assertIn(TOIL_FINDING, self.run_(prefix / "bin/python", "-c", script))

    def pip_install(self, what: object) -> Path:
        prefix = self.folder / "environment"
        self.run_(NOTEBOOK_TOOLS / "python", "-m", "venv", "--system-site-packages", prefix)
        self.run_(prefix / "bin/pip", "install", "--no-index", "--no-cache-dir", what)
        return prefix


class Tarball(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.folder / "any folder"
        self.prefix.mkdir()
        self.run_("tar", "-xf", package("*.tar.gz"), "-C", self.prefix, "--strip-components=1")

    def in_empty_root(self, *arguments: object) -> str:
        """Run the program as an ordinary user who sees only the old glibc and the test's folder."""
        command: list[object] = [NOTEBOOK_TOOLS / "bwrap", "--unshare-all", "--clearenv"]
        command += ["--uid", 1000, "--gid", 1000, "--proc", "/proc", "--tmpfs", "/tmp"]
        for file in [file for name in GLIBC for file in OLD_SYSTEM.glob(f"lib64/{name}")]:
            command += ["--ro-bind", file, f"/lib64/{file.name}"]
        command += ["--symlink", "lib64", "/lib", "--ro-bind", self.folder, "/home"]
        return self.run_(*command, "--chdir", "/home", "any folder/bin/analyzer", *arguments)

    def test_it_is_small(self) -> None:
        self.assertLess(package("*.tar.gz").stat().st_size, MOST_TARBALL_BYTES)

    def test_with_only_the_old_glibc_it_gives_the_results_of_the_ordinary_build(self) -> None:
        shutil.copytree(self.folder / "jobstore", self.folder / "named/größe")
        shutil.make_archive(str(self.folder / "named"), "zip", self.folder / "named")
        shutil.make_archive(str(self.folder / "named"), "gztar", self.folder / "named")
        inputs = ["any folder/share/analyzer/samples", "named.zip", "named.tar.gz"]
        arguments = [*inputs, "--report=all", "--format=json"]
        expected = self.run_(SOURCE / "build/bin/analyzer", *arguments)
        self.assertEqual(len(json.loads(expected)["runs"]), 15)
        self.assertEqual(self.in_empty_root(*arguments), expected)

    def test_the_libraries_of_a_clusters_modules_do_not_replace_its_own(self) -> None:
        (self.folder / "module").mkdir()
        for library in self.prefix.glob("lib/analyzer/libraries/*"):
            (self.folder / "module" / library.name).write_text("This is no library.")
        screen = self.run_(self.prefix / "bin/analyzer", "jobstore", LD_LIBRARY_PATH="module")
        self.assertIn(TOIL_FINDING, screen)

    def test_plugins_from_older_and_newer_compilers_load(self) -> None:
        self.run_(self.prefix / "bin/analyzer", "plugins", "new", "vendor")
        # GCC 13 and later make such a plugin depend on their own C++ library.
        with (self.folder / "vendor/plugin.cpp").open("a") as source:
            source.write("#include <iostream>\n")
        shutil.copytree(self.prefix / "share/analyzer/examples/chrome", self.folder / "chrome")
        newest = f"{TOOLS}/vendor/bin:{os.environ['PATH']}"
        for compiler, path in {"system": os.environ["PATH"], "newest": newest}.items():
            for project in ["vendor", "chrome"]:
                build = f"{project}/{compiler}"
                prefix = f"-DCMAKE_PREFIX_PATH={self.prefix}"
                self.run_("cmake", "-G", "Ninja", "-S", project, "-B", build, prefix, PATH=path)
                self.run_("cmake", "--build", build, PATH=path)
            plugin = f"--plugin=chrome/{compiler}/chrome.so"
            trace = self.prefix / "share/analyzer/samples/chrome"
            self.assertIn("(chrome)", self.run_(self.prefix / "bin/analyzer", plugin, trace))

        def newest_version_needed(file: object) -> int:
            symbols = self.run_("objdump", "-p", file)
            return max(map(int, re.findall(r"GLIBCXX_3\.4\.(\d+)", symbols)))

        plugin = "vendor/newest/vendor.so"
        own = newest_version_needed(self.prefix / "bin/analyzer")
        self.assertGreater(newest_version_needed(plugin), own)
        screen = self.run_(self.prefix / "bin/analyzer", f"--plugin={plugin}", "vendor/sample")
        self.assertIn("6 tasks on 2 resources", screen)


class Python(PackageTest):
    def test_the_wheel(self) -> None:
        self.assert_installed(self.pip_install(package("*.whl")))

    def test_the_conda_package_with_the_oldest_python(self) -> None:
        prefix = self.folder / "environment"
        micromamba = [os.environ["MAMBA_EXE"], "-y", "-q", "-p", prefix]
        self.run_(*micromamba, "create", "--override-channels", "-c", "conda-forge", "python=3.9")
        self.run_(*micromamba, "install", package("*.conda"))
        self.assert_installed(prefix)
        self.run_(prefix / "bin/python", "-B", SOURCE / "tests/python/package_test.py")

    def test_a_git_url(self) -> None:
        # Commit the working tree, so that uncommitted work is tested too.
        self.run_("git", "init", "-q", "--bare", "-b", "main", "origin")
        git = ["git", "--git-dir=origin", f"--work-tree={SOURCE}", "-c", "commit.gpgSign=false"]
        self.run_(*git, "add", "-A")
        self.run_(*git, "-c", "user.name=test", "-c", "user.email=test", "commit", "-qm", "test")
        self.assert_installed(self.pip_install(f"git+file://{self.folder}/origin"))

    def in_pyspark(self, *arguments: object) -> str:
        prefix = self.pip_install(package("*.whl"))
        python = prefix / "bin/python"
        path = f"{prefix}/bin:{NOTEBOOK_TOOLS}:{os.environ['PATH']}"
        return self.run_(
            python, *arguments, PATH=path, PYSPARK_PYTHON=python, SPARK_LOCAL_IP="127.0.0.1"
        )

    def test_the_example_notebook(self) -> None:
        notebook = shutil.copy(SOURCE / "docs/notebook.ipynb", self.folder)
        text = self.in_pyspark(
            "-m", "nbconvert", "--execute", "--to=notebook", "--stdout", notebook
        )
        outputs = [each for cell in json.loads(text)["cells"] for each in cell.get("outputs", [])]
        shown = json.dumps(outputs)
        self.assertIn("<iframe", shown)
        self.assertRegex(shown, r"Python UDF in query 0 costs \d+ s")
        self.assertRegex(shown, r"vanished, \w+: Python UDF")
        self.assertNotIn("InputWarning", shown)

    def test_spark_sessions(self) -> None:
        self.in_pyspark(SOURCE / "tests/python/spark_test.py")


if __name__ == "__main__":
    unittest.main()
