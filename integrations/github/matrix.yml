# All mutants, on four machines. `./sabot` stands for where sabot's repository is: OWNER/sabot@VERSION.
name: All mutation tests
on:
  schedule:
    - cron: "17 2 * * *"
permissions:
  contents: read
  security-events: write

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: npm ci # or whatever your tests need
      - uses: ./sabot
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./sabot
        with:
          merge: true
          fail-under: 0.8
