# shellcheck shell=bash
# What each ./dev command needs, and its installation on Debian and Ubuntu.

export PHP=${PHP:-php} PHP_CONFIG=${PHP_CONFIG:-php-config}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has() { command -v "$1" >/dev/null; }

install_packages() {
  local package missing=()
  has dpkg-query || {
    echo "dev: this is not Debian or Ubuntu; make sure that you have the equivalent of: $*" >&2
    return
  }
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
  has cargo || {
    local oldest
    oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml")
    echo "dev: Rust $oldest or newer is needed, and cargo is not on PATH; see https://rustup.rs" >&2
    exit 1
  }
  local packages=(build-essential clang libclang-dev)
  has "$PHP" || packages+=(php-cli)
  has "$PHP_CONFIG" || packages+=(php-dev)
  install_packages "${packages[@]}"
  if ! has "$PHP" || ! has "$PHP_CONFIG"; then
    echo "dev: $PHP or $PHP_CONFIG is not there; PHP and PHP_CONFIG choose them" >&2
    exit 1
  fi
  PHP=$(command -v "$PHP") PHP_CONFIG=$(command -v "$PHP_CONFIG")
}

# The name that Debian's packages of the chosen PHP start with, such as php8.2. It fails for a PHP from elsewhere.
debian_php() {
  local owner
  owner=$(dpkg-query -S "$(readlink -f "$(command -v "$PHP")")" 2>/dev/null) && echo "${owner%%-cli:*}"
}

# Modules and servers for the chosen PHP, if it is Debian's.
need_php_packages() {
  local php
  need_build_tools
  php=$(debian_php) || return 0
  install_packages "${@/#/$php-}"
}

# PoCL runs on any CPU, so it is the device for a machine that has no driver yet.
need_device() {
  compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || install_packages pocl-opencl-icd
  install_packages ocl-icd-libopencl1
}

# NumPy 2 is the arrays' oracle, array-api-strict lists the standard's names, safetensors reads and writes that format,
# scikit-learn ships the data that the examples run on, onnx makes models, and onnxruntime gives their answers. They come
# from PyPI, since Debian 12 has NumPy 1, and go into the folder given, not into the system's Python.
need_python_packages() {
  python3 -m pip --version &>/dev/null || install_packages python3-pip
  if [[ ! -d $1/onnx ]]; then
    echo "dev: installing the oracles in $1" >&2
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-deps --no-compile --upgrade --target "$1" \
      'numpy>=2.1,<3' 'scikit-learn>=1.5,<2' 'array-api-strict>=2.5,<3' 'safetensors>=0.7,<1' \
      'onnx==1.24.*' protobuf ml_dtypes typing_extensions 'onnxruntime>=1.20,<2' >&2
  fi
  export PYTHONPATH=$1${PYTHONPATH:+:$PYTHONPATH} OPENCL_TEST_DIGITS=$1/sklearn/datasets/data/digits.csv.gz
}

need_test_tools() {
  need_php_packages curl gd fpm sqlite3 mbstring xml
  install_packages phpunit clinfo opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd mesa-opencl-icd \
    sound-icons fortunes libfcgi-bin
  # Debian 13 has no such package.
  install_packages oclgrind || {
    [[ -z $(apt-cache search --names-only '^oclgrind$') ]]
    echo "dev: the tests that need Oclgrind are NOT run, since this system has no package of it" >&2
    export EXCLUDE="oclgrind|functions/context-reports${EXCLUDE:+|$EXCLUDE}"
  }
}

# Zig links against any release of glibc. It goes into the folder given.
need_zig() {
  python3 -m pip --version &>/dev/null || install_packages python3-pip
  [[ -d $1/ziglang ]] || PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --target "$1" \
    'cargo-zigbuild>=0.20,<1' 'ziglang==0.14.*' >&2
  export PATH=$1/bin:$PATH PYTHONPATH=$1${PYTHONPATH:+:$PYTHONPATH}
}

# The answers for a real model. They go into the folder given, beside NumPy.
need_model_oracles() {
  [[ -d $1/tokenizers ]] || PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-deps --no-compile \
    --upgrade --target "$1" 'tokenizers>=0.21,<1' >&2
}

# Python's go into the folder given.
need_linters() {
  install_packages php-codesniffer shellcheck
  [[ -d $1/mypy ]] || PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --target "$1" 'ruff==0.14.*' 'mypy==1.18.*' >&2
  export PYTHONPATH=$PYTHONPATH:$1
}

need_bench_tools() {
  need_php_packages gd fpm sqlite3
  need_device
  install_packages ocl-icd-opencl-dev
}
