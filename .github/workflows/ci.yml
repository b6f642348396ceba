name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.15"]
        include:
          - { os: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os == 'macOS'
        run: scripts/test
      - if: runner.os == 'Windows'
        run: scripts\test
        shell: cmd
        env:
          PYTHON: python

  wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: astral-sh/setup-uv@v10.3.2
      - run: scripts/check-wheels

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04, name: linux-x64 }
          - { system: windows, os: ubuntu-24.04, name: windows-x64 }
          - { system: macos, os: macos-15, name: macos-arm64 }
          - { system: macos, os: macos-15-intel, name: macos-x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: astral-sh/setup-uv@v10.3.2
      - uses: mamba-org/setup-micromamba@v3
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            binutils nsis debootstrap debian-archive-keyring xvfb \
            libegl1 libgl1 libxkbcommon0
      - if: matrix.system != 'windows'
        run: scripts/package ${{ matrix.system }}
      # As root, to use Debian 13's Wine: Ubuntu 24.04's is too old.
      - if: matrix.system == 'windows'
        run: sudo env "PATH=$PATH" scripts/package windows
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/
          if-no-files-found: error
      - if: matrix.system == 'linux'
        run: sudo env "PATH=$PATH" scripts/try-download linux
      - if: matrix.system == 'macos'
        run: scripts/try-download macos

  try-on-windows:
    needs: package
    if: ${{ !cancelled() }}
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: actions/download-artifact@v8
        with:
          name: windows-x64
          path: dist/
      - run: python -m distribution.trial windows
