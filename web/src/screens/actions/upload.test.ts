import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { fromZip } from "./upload";

const zipOf = (...names) =>
  new File([zipSync(Object.fromEntries(names.map((name) => [name, strToU8(name)])))], "code.zip");

test.each([
  ["its files", ["main.py", "lib/a.py"]],
  ["a folder, by macOS", ["app/", "app/main.py", "app/lib/a.py", "__MACOSX/app/._main.py", "app/.git/HEAD"]],
  ["a folder, by PowerShell", ["app\\main.py", "app\\lib\\a.py"]],
])("a zip of %s gives the same project", async (_, names) => {
  const { files } = await fromZip(zipOf(...names));
  expect(files.map(({ path }) => path)).toEqual(["main.py", "lib/a.py"]);
});

test("a file that is no zip is refused by name", async () => {
  await expect(fromZip(new File(["text"], "notes.zip"))).rejects.toThrow("cannot use notes.zip");
});

test("a zip that unpacks to too much is refused", async () => {
  const zip = zipSync({ data: new Uint8Array(101 * 2 ** 20) }, { level: 1 });
  await expect(fromZip(new File([zip], "big.zip"))).rejects.toThrow("more than 100 MiB");
}, 60_000);
