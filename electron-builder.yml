appId: app.spillway
productName: Spillway
copyright: Copyright (c) 2026 The Spillway contributors
artifactName: spillway-${version}-${os}-${arch}.${ext}
icon: assets/icon.png
publish: null

directories:
  output: dist
  buildResources: assets

files:
  - out
  - assets/*.png
  - LICENSE
  # SQLite comes with its C source and with a build for every system.
  - "!node_modules/@photostructure/sqlite/{src,scripts,prebuilds/*/*.musl.node}"
  - "!node_modules/@photostructure/sqlite/prebuilds/!(${platform}-${arch})"
  - "!node_modules/node-addon-api"
  - "!**/*.map"

# Shims run our scripts on the user's own Node where there is one, and Node cannot read an archive.
asar: false
# Both native modules are prebuilt on Node-API, so one build serves Node and Electron.
npmRebuild: false
electronLanguages: [en, en-US]

# No AppImage, Snap, Flatpak or portable .exe: their files are out of reach while the app is
# closed, which is when shims and cron need them.
linux:
  target: [deb, tar.gz]
  category: Development
  maintainer: The Spillway contributors
  vendor: Spillway
  # The .deb links this name into /usr/bin, and `spillway` is the command's.
  executableName: spillway-app
  syncDesktopName: true

deb:
  # A list here replaces electron-builder's own, which lacks the last two.
  depends:
    - libgtk-3-0t64 | libgtk-3-0
    - libatspi2.0-0t64 | libatspi2.0-0
    - libnotify4
    - libnss3
    - libsecret-1-0
    - libuuid1
    - libxss1
    - libxtst6
    - xdg-utils
    - libasound2t64 | libasound2
    - libgbm1

mac:
  target: dmg
  category: public.app-category.developer-tools
  # What Electron needs from version 44 on.
  minimumSystemVersion: "13.0"
  # Signed ad hoc, without which Apple silicon runs nothing. A release sets its own identity.
  identity: "-"
  hardenedRuntime: false

win:
  target: nsis
  # Electron cannot read a console on Windows, so shims and terminals run on this Node.
  extraResources:
    - from: node_modules/node/bin/node.exe
      to: node/node.exe
