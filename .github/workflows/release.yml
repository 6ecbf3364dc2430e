name: Release

# A tag is the bare version from Cargo.toml, such as 0.1.0: PIE looks for it in the archives' names.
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
      - run: apt-get install -y ./dist/*.deb pocl-opencl-icd && php examples/doctor.php
      - uses: actions/upload-artifact@v4
        with:
          name: deb-${{ matrix.debian }}-${{ matrix.runner }}
          path: dist/*.deb
          if-no-files-found: error

  publish:
    needs: [archives, debs]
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
