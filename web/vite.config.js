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
        globPatterns: ["**/*.{html,js,css,xz,svg}"],
        // The importers and the manual are large, and few visits need them. They are kept once they have been fetched.
        globIgnores: ["**/importers_bg*", "**/Manual-*"],
        runtimeCaching: Object.entries({ importers: /importers_bg/, manual: /Manual-/ }).map(
          ([cacheName, urlPattern]) => ({
            urlPattern,
            handler: "CacheFirst",
            options: { cacheName, expiration: { maxEntries: 2 } },
          }),
        ),
        maximumFileSizeToCacheInBytes: 16 << 20,
        clientsClaim: true,
      },
    }),
  ],
});
