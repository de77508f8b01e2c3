# The conda package holds the installation that portable.py has made, and compiles nothing.
package:
  name: analyzer
  version: ${{ env.get("ANALYZER_VERSION") }}

source:
  path: ${{ env.get("ANALYZER_PREFIX") }}
  use_gitignore: false

build:
  # Installers cache a package by its name, so each build needs a name of its own.
  number: ${{ env.get("ANALYZER_BUILD") }}
  string: ${{ env.get("ANALYZER_BUILD") }}
  script:
    - mkdir -p "$SP_DIR"
    - mv ${{ env.get("ANALYZER_PYTHON_PACKAGE") }} "$SP_DIR"
    - rm -r lib/python3
    - cp -r bin include lib share "$PREFIX"
  python:
    version_independent: true
  dynamic_linking:
    # The installation finds its own libraries wherever it lies.
    binary_relocation: false

requirements:
  host:
    - python
  run:
    - python >=3.9
    - __glibc >=${{ env.get("ANALYZER_OLDEST_GLIBC") }}
  ignore_run_exports:
    from_package:
      - python

about:
  summary: Shows where the time of a distributed job went, and what to change
