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

  oldest-rust:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: '8.4'
          coverage: none
      - run: |
          oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install --profile minimal "$oldest"
          . tools/libclang.sh
          cargo "+$oldest" check --locked
          cargo "+$oldest" check --locked --no-default-features

  # The runners have no GPU, so NVIDIA's image is only shown to load the extension.
  containers:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {file: Dockerfile, targets: no-driver pocl nvidia}
          - {file: Dockerfile.alpine, targets: no-driver}
    steps:
      - uses: actions/checkout@v4
      - run: |
          read -ra targets <<<"${{ matrix.targets }}"
          for target in "${targets[@]}"; do
            docker build -f "packaging/docker/${{ matrix.file }}" --target "$target" -t "php-opencl:$target" .
            docker run --rm "php-opencl:$target" php --ri opencl
          done
      - run: docker run --rm -v "$PWD:/src" php-opencl:no-driver /src/packaging/test-without-driver.sh
      - run: docker run --rm -u www-data php-opencl:pocl php /usr/local/share/php-opencl/examples/doctor.php
        if: contains(matrix.targets, 'pocl')

  # The runners have no OpenCL device.
  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: '8.4'
          coverage: none
      - run: phpize && ./configure && make && sudo make install
      - run: echo extension=opencl.so | sudo tee -a "$(php -r 'echo php_ini_loaded_file();')"
      - run: packaging/test-without-driver.sh
