// `vitest --typecheck` has tsc write into vitest's own package, which is the user's and not a copy.
const at = process.argv.indexOf("--tsBuildInfoFile") + 1;
if (at && process.argv[at]?.includes("/vitest/dist/"))
  process.argv[at] = `${process.env.SABOT_SCRATCH}/vitest.tsbuildinfo`;
