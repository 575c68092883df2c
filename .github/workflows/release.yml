# Builds a release for each version tag, and keeps it as an artifact of the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  macos:
    # The packages run on this version of macOS and later ones.
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package
      - name: Run the example from the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.whl
          "$RUNNER_TEMP/venv/bin/helio" run examples/primes.yaml
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  release:
    needs: macos
    runs-on: ubuntu-latest
    container: debian:12
    env:
      RELEASE_URL: >-
        ${{ github.ref_type == 'tag' && format('{0}/{1}/releases/download/{2}', github.server_url, github.repository, github.ref_name) || '' }}
    steps:
      # Without git, the checkout would not be a repository.
      - run: |
          apt-get update -qq
          apt-get install -y -qq git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: /tmp/macos
      - run: ./dev release /tmp/macos
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
