import mdx from "@mdx-js/rollup";

export default {
  base: "./",
  plugins: [mdx()],
  // Vite does not scan MDX for imports, and would reload the page on meeting this one.
  optimizeDeps: { include: ["zooscope"] },
};
