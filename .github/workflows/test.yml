name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # As a new user runs it, on the distribution's PHP.
  all:
    runs-on: ${{ matrix.runner }}
    container: rust:1.95-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: ./dev test
      - run: ./dev lint
      - run: ./dev test --slow

  versions:
    name: PHP ${{ matrix.php }} ${{ matrix.threads }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        php: ['8.1', '8.2', '8.3', '8.4', '8.5']
        threads: [nts, zts]
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          extensions: ffi, gd, curl, mbstring, pcntl, pdo_sqlite, posix
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      - run: ./dev test php-tests
        env:
          EXCLUDE: ^php-tests/worker/fpm/

  # The runners have no OpenCL device, so this only builds the extension and loads it.
  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: '8.4'
          coverage: none
      - run: cargo build --release --locked
      - run: php -d extension="$PWD/target/release/libopencl.dylib" --ri opencl
