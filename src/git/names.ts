import picomatch from "picomatch";

const extensions = (list: string): RegExp => new RegExp(`\\.(${list.trim().split(/\s+/).join("|")})$`, "i");

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|\.terraform\.lock\.hcl|[^/]+\.(lock|lockb|lockfile))$/;

const DATA_FILE = extensions(`
  png jpe?g gif webp avif heic bmp tiff? ico icns cur psd ai sketch fig xcf exr dds ktx2? glb fbx stl blend
  woff2? ttf otf ttc eot mp3 mp4 m4[av] wav og[agv] opus flac aac mov webm avi mkv midi?
  pdf docx? xlsx? pptx? od[tsp] epub zip gz tgz bz2 xz zst 7z tar br
  bin dat db sqlite3? parquet avro arrow np[yz] h5 onnx safetensors gguf mo der DS_Store`);

const SOURCE_FILE = extensions(`
  [cm]?[jt]sx? vue svelte py rb php pl lua r sh bash zsh fish envrc ps[dm]?1 bat cmd vbs
  [ch] cc [ch]pp cs go rs java kts? scala groovy gradle swift mm? dart exs? erl clj hs nix tf sql html?`);

const BUILD_FILE = /(^|\/)((gnu)?make|docker|container|just|proc)file$|(^|\/)(requirements\.txt|package\.json)$/i;

export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);

/** Pictures, fonts, sound, documents, archives and data. Any other binary file may be a program. */
export const isDataFile = (path: string): boolean => DATA_FILE.test(path);

export const isSourceFile = (path: string): boolean =>
  SOURCE_FILE.test(path) || BUILD_FILE.test(path) || /(^|\/)(bin|scripts)\/[^./]+$/.test(path);

/** As in .gitignore: a glob with no slash before its end matches at any depth, and a folder takes its contents. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const name = glob.replace(/\/+$/, "");
    const rooted = name.includes("/") ? name.replace(/^\.?\//, "") : `**/${name}`;
    return [rooted, `${rooted}/**`];
  });
  return picomatch(patterns, { dot: true, nonegate: true });
}
