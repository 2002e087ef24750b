import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  // Flask renders the built pages as templates, and fills this in.
  html: { cspNonce: "{{ nonce }}" },
  build: {
    outDir: "../src/minutebook/web/static",
    emptyOutDir: true,
    // For older ones, :dir(rtl) would become a list of languages, which is not the same.
    cssTarget: ["chrome120", "firefox125", "safari17"],
    // The pages' policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The meeting page needs all of its editor at once.
    chunkSizeWarningLimit: 700,
    rolldownOptions: { input: ["home.html", "meeting.html", "admin.html"] },
  },
});
