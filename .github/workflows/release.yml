# Builds each installer on its own system. A tag such as v1.0.0 also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm # a build runs only on systems as new as the one that made it
    steps:
      - uses: actions/checkout@v5
      - run: make deb tarball test-deb test-tarball
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the tools
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
          python -m pip install -c constraints.txt ".[dev]"
      - run: python packaging/build.py windows
      - name: Install, and try every format in the installed copy
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait
          python -m pytest -q packaging/tests/test_formats.py "--program=$env:LOCALAPPDATA/Programs/nnviz/nnviz.com"
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: dist/
          if-no-files-found: error

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel] # the oldest system that the app promises
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt ".[dev]"
      - run: python packaging/build.py dmg
      - name: Try every format from the disk image
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/disk"
          python -m pytest -q packaging/tests/test_formats.py --program="$RUNNER_TEMP/disk/nnviz.app/Contents/MacOS/nnviz"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the version, and draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          test -f "nnviz-${GITHUB_REF_NAME#v}-windows-setup.exe"
          sha256sum nnviz* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --title "nnviz ${GITHUB_REF_NAME#v}" ./*
