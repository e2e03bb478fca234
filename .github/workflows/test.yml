# On main, pages.yml calls this before it deploys.
name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: rustup update stable && rustup default stable
      # The runner has Chrome and Firefox. These take root, which xtask does not ask for.
      - run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xvfb libzookeeper-java libcurator-recipes-java
      - run: cargo xtask test --all
