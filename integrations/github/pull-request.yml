# Copy to .github/workflows/. `./sabot` stands for where sabot's repository is: OWNER/sabot@VERSION.
name: Mutation tests
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  sabot:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: npm ci # or whatever your tests need
      - uses: ./sabot
        with:
          fail-under: 0.8
