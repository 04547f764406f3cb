#!/usr/bin/env node
// The installed command. Compiling is most of a short command's time, so the build leaves V8's bytecode beside the chunks.
import fs from "node:fs";
import { bytecodePath, scriptOf } from "./bytecode.ts";

const plain = require.extensions[".js"];
require.extensions[".cjs"] = (module, file) => {
  if (!fs.existsSync(bytecodePath(file))) return plain(module, file);
  const chunk = scriptOf(file, fs.readFileSync(bytecodePath(file))).runInThisContext();
  chunk(module.exports, module.require.bind(module), module, file);
};
void import("./main.ts");
