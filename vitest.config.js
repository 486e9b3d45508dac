import { defineConfig } from "vitest/config";

const project = (name, include, more) => ({
  test: {
    name,
    include,
    // Import CommonJS packages as Node.js itself does.
    deps: { interopDefault: false },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    ...more,
  },
});

export default defineConfig({
  test: {
    projects: [
      project("core", ["{src,test,bench}/**/*.test.ts"], {
        exclude: ["test/{kubectl,browser,containers,cluster,package}/**"],
      }),
      project("kubectl", ["test/kubectl/**/*.test.ts"]),
      project("browser", ["test/browser/**/*.test.ts"], { testTimeout: 180_000 }),
      project("containers", ["test/containers/**/*.test.ts"], {
        testTimeout: 180_000,
        fileParallelism: false,
      }),
      project("package", ["test/package/**/*.test.ts"], { testTimeout: 300_000, hookTimeout: 300_000 }),
      project("cluster", ["test/cluster/**/*.test.ts"], {
        testTimeout: 180_000,
        hookTimeout: 300_000,
        fileParallelism: false,
      }),
    ],
  },
});
