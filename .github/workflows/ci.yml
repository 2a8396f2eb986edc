name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # Most end-to-end tests drive sh, ptys and a virtual display, so they run on Linux alone.
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          # The oldest Node that the command supports. The tools bring their own.
          node-version: 20
          cache: npm
      - name: Let Chromium make its sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # A quota runs out, and the work goes on: with the app, the shims and the makers' own CLIs.
  main-job:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - if: runner.os == 'macOS'
        run: brew install fish tmux
      - id: install
        run: npm ci
      - name: With fake CLIs
        run: npm test -- e2e/window/main-job.spec.ts
        # PowerShell would drop the `--`.
        shell: bash
      - name: With the real CLIs
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm run test:real -- e2e/real/main-job.test.ts e2e/real/main-job.spec.ts
        shell: bash
      - name: The shims in cmd, PATH, files and the store
        if: ${{ !cancelled() && steps.install.outcome == 'success' && runner.os == 'Windows' }}
        run: npm run test:windows
      - name: The shims in both PowerShells and in Git Bash
        if: ${{ !cancelled() && steps.install.outcome == 'success' && runner.os == 'Windows' }}
        run: npm test -- main/setup/shims/windows/scripts.test.ts
        shell: bash
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ runner.os }}
          path: test-results

  # Each is built on its own kind of machine, where npm installs the right native modules.
  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            program: dist/linux-unpacked/spillway-app
            app: dist/linux-unpacked/resources/app
          - os: macos-15
            program: dist/mac-arm64/Spillway.app/Contents/MacOS/Spillway
            app: dist/mac-arm64/Spillway.app/Contents/Resources/app
          - os: windows-2025
            program: dist/win-unpacked/Spillway.exe
            app: dist/win-unpacked/resources/app
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run typecheck
      - name: Test the layers that need no shell
        run: npx vitest run --project=unit shared/ renderer/
      - run: npm run package:installers
      - name: Open a store and load the terminal with the packaged app
        env:
          ELECTRON_RUN_AS_NODE: "1"
          SPILLWAY_HOME: ${{ runner.temp }}/spillway
        run: |
          ${{ matrix.program }} ${{ matrix.app }}/out/cli/spillway.cjs rules list --json
          ${{ matrix.program }} -e "require('./${{ matrix.app }}/node_modules/@lydell/node-pty')"
      - name: Open a store with the Node that the app brings along
        if: runner.os == 'Windows'
        env:
          SPILLWAY_HOME: ${{ runner.temp }}/spillway
        run: dist/win-unpacked/resources/node/node.exe ${{ matrix.app }}/out/cli/spillway.cjs rules list --json
      - uses: actions/upload-artifact@v4
        with:
          name: spillway-${{ runner.os }}
          path: dist/spillway-*
          if-no-files-found: error
