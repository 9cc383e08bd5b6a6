# shellcheck shell=bash
# The Python package's part of ./dev, which sources it.

readonly python_tools=$PWD/build/venv

need_python_tools() {
  need python3-dev python3-venv
  cmp -s python/requirements.txt "$python_tools/requirements.txt" && return
  echo "Installing python/requirements.txt into $python_tools" >&2
  /usr/bin/python3 -m venv --clear "$python_tools"
  "$python_tools/bin/python" -m pip install -q --no-compile -r python/requirements.txt
  cp python/requirements.txt "$python_tools"
}

# Also tells clang-tidy where the headers of Python and nanobind are.
lint_python() {
  need_python_tools
  "$python_tools/bin/ruff" format --check --no-cache python
  "$python_tools/bin/ruff" check --no-cache python
  "$python_tools/bin/python" -m mypy --cache-dir build/mypy
  CPLUS_INCLUDE_PATH=$("$python_tools/bin/python" -c 'import nanobind, sysconfig
print(nanobind.include_dir(), sysconfig.get_path("include"), sep=":")')
  export CPLUS_INCLUDE_PATH
}
