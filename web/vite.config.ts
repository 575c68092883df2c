import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** Writes the built files as C++ initialisers, for src/console/web_files.cc. All but the page are gzipped. */
function embed(): Plugin {
  return {
    name: "embed",
    writeBundle({ dir }, bundle) {
      const entries = Object.values(bundle).map((file) => {
        const content = Buffer.from(file.type === "chunk" ? file.code : file.source);
        const bytes = file.fileName === "index.html" ? content : gzipSync(content, { level: 9 });
        const escaped = Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
        return `{"/${file.fileName}", {"${escaped}", ${bytes.length}}},\n`;
      });
      writeFileSync(`${dir}/web_files.inc`, entries.join(""));
    },
  };
}

export default defineConfig({
  plugins: [embed()],
  logLevel: "warn",
  build: {
    outDir: "../build/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "licenses.txt" },
  },
});
