name: Release

# A tag is the bare version from Cargo.toml, with no "v": PIE looks for it in the archives' names.
on:
  push:
    tags: ['[0-9]*']

permissions:
  contents: read

jobs:
  archives:
    name: PHP ${{ matrix.php }} ${{ matrix.threads }} on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    env:
      GLIBC: '2.28'
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        php: ['8.1', '8.2', '8.3', '8.4', '8.5']
        threads: [nts, zts]
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      - run: ./dev run examples/doctor.php
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.php }}-${{ matrix.threads }}-${{ matrix.runner }}
          path: dist/php_opencl-${{ github.ref_name }}_*.tgz
          if-no-files-found: error

  musl:
    name: PHP ${{ matrix.php }} ${{ matrix.variant }} for musl on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        php: ['8.1', '8.2', '8.3', '8.4', '8.5']
        variant: [fpm, zts]
    steps:
      - uses: actions/checkout@v4
      - run: >
          docker build -f packaging/docker/Dockerfile.alpine --target packages --output dist
          --build-arg "PHP_IMAGE=php:${{ matrix.php }}-${{ matrix.variant }}-alpine" .
      - uses: actions/upload-artifact@v4
        with:
          name: musl-${{ matrix.php }}-${{ matrix.variant }}-${{ matrix.runner }}
          path: dist/php_opencl-${{ github.ref_name }}_*-linux-musl-*.tgz
          if-no-files-found: error

  macos:
    name: PHP ${{ matrix.php }} for macOS
    runs-on: macos-15
    strategy:
      matrix:
        php: ['8.1', '8.2', '8.3', '8.4', '8.5']
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          coverage: none
      - run: phpize && ./configure && make
      - run: packaging/package.sh modules/opencl.so dist
      - uses: actions/upload-artifact@v4
        with:
          name: macos-${{ matrix.php }}
          path: dist/php_opencl-${{ github.ref_name }}_*-darwin-*.tgz
          if-no-files-found: error

  # Each release of Debian has one PHP, which is in the package's name.
  debs:
    name: Debian ${{ matrix.debian }} on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    container: rust:1-${{ matrix.debian }}
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        debian: [bookworm, trixie]
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package
      - run: apt-get install -y ./dist/*.deb lintian && php examples/doctor.php
      - run: lintian --fail-on error,warning dist/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: deb-${{ matrix.debian }}-${{ matrix.runner }}
          path: dist/*.deb
          if-no-files-found: error
      # The Composer archive is the same everywhere, so one job gives it.
      - uses: actions/upload-artifact@v4
        if: matrix.debian == 'trixie' && matrix.runner == 'ubuntu-24.04'
        with:
          name: composer
          path: dist/php-opencl-ml-${{ github.ref_name }}.tar.gz
          if-no-files-found: error

  publish:
    needs: [archives, musl, macos, debs]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
