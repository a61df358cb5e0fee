import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

// The page loads nothing from elsewhere, and runs no script but its own.
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'";
const policy = {
  name: "policy",
  apply: "build",
  transformIndexHtml: () => [{ tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } }],
};

export default defineConfig({
  base: "./",
  server: { fs: { allow: [".."] } },
  worker: { format: "es" },
  plugins: [
    policy,
    VitePWA({
      injectRegister: false,
      manifest: false,
      // `src/shell/updates.ts` registers it, and offers a new version.
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,svg}"],
        maximumFileSizeToCacheInBytes: 16 << 20,
        clientsClaim: true,
      },
    }),
  ],
});
