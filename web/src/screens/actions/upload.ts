import { unzipSync } from "fflate";
import { formatBytes } from "../../format";

export interface Project {
  name: string;
  files: { path: string; content: Blob }[];
}

// The server has the same limits.
const MOST_BYTES = 100 * 2 ** 20;
const MOST_FILES = 10_000;

/** Never part of a job's code. What .gitignore and .rayignore name is left out by helio, on the server. */
const NEVER_CODE = /(^|\/)(\.git|\.venv|venv|__pycache__|__MACOSX)\//;

function checkSize(count: number, bytes: number) {
  if (count > MOST_FILES) throw new Error(`the code has more than ${MOST_FILES} files`);
  if (bytes > MOST_BYTES)
    throw new Error(`the code takes more than ${formatBytes(MOST_BYTES)}; leave out data and models`);
}

/** If all files lie in one folder, that folder is the project. */
function projectOf(name: string, files: Project["files"]): Project {
  if (files.length === 0) throw new Error(`${name} has no files`);
  const top = files[0]!.path.split("/")[0]!;
  if (!files.every(({ path }) => path.startsWith(`${top}/`))) return { name, files };
  return {
    name: top,
    files: files.map(({ path, content }) => ({ path: path.slice(top.length + 1), content })),
  };
}

export function fromFolder(chosen: File[]): Project {
  const files = chosen
    .map((content) => ({ path: content.webkitRelativePath, content }))
    .filter(({ path }) => !NEVER_CODE.test(path));
  checkSize(
    files.length,
    files.reduce((sum, { content }) => sum + content.size, 0),
  );
  return projectOf("the folder", files);
}

export async function fromZip(zip: File): Promise<Project> {
  checkSize(0, zip.size);
  let [count, bytes] = [0, 0];
  // Windows PowerShell writes backslashes.
  const pathOf = (name: string) => name.replaceAll("\\", "/").replace(/^\.\//, "");
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (/[/\\]$/.test(name) || NEVER_CODE.test(pathOf(name))) return false;
    checkSize(++count, (bytes += originalSize));
    return true;
  };
  try {
    const entries = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter }));
    const files = entries.map(([name, content]) => ({ path: pathOf(name), content: new Blob([content]) }));
    return projectOf(zip.name.replace(/\.zip$/i, ""), files);
  } catch (error) {
    throw new Error(`cannot use ${zip.name}: ${(error as Error).message}`, { cause: error });
  }
}

/** A line of JSON that lists the files, and then their bytes. */
export function uploadOf(request: object, { files }: Project): Blob {
  const list = files.map(({ path, content }) => ({ path, bytes: content.size }));
  return new Blob([
    `${JSON.stringify({ ...request, files: list })}\n`,
    ...files.map(({ content }) => content),
  ]);
}
