/**
 * With `node --require`, shows a script another system's paths over this machine's disk and git.
 * PRETEND_PLATFORM is win32, darwin or linux; each ignores case. On win32, C:\ is PRETEND_DRIVE.
 */
const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");

const { PRETEND_PLATFORM: platform, PRETEND_DRIVE: drive } = process.env;
const isWindows = platform === "win32";

function listedName(folder, name) {
  if (fs.existsSync(path.join(folder, name)) || !fs.existsSync(`${folder}/.`)) return name;
  return fs.readdirSync(folder).find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
}

function toHost(file) {
  if (typeof file !== "string") return file;
  let host = file;
  if (isWindows) {
    const [, root, rest] = /^(\w:|\/\/)?(.*)/s.exec(file.replaceAll("\\", "/"));
    // Node names the script itself, which lies off the drive, by its real path.
    const isScript = !root && rest.startsWith(path.resolve(__dirname, "../../../dist"));
    host = isScript ? rest : path.join(drive, /^c:$/i.test(root ?? "c:") ? "" : "absent", rest);
  }
  const names = path.resolve(host).split("/");
  return names.reduce((folder, name) => path.join(folder, listedName(folder, name)), "/");
}

function fromHost(file) {
  return isWindows && file.startsWith(drive) ? path.win32.join("C:\\", file.slice(drive.length)) : file;
}

function realPath(file) {
  const host = toHost(file);
  const real = fs.realpathSync(host);
  // Linux leaves the spelling as it was given.
  return platform === "linux" && real === host ? file : fromHost(real);
}

function onHost(name) {
  const pathCount = /^(copyFile|symlink)Sync$/.test(name) ? 2 : 1;
  return (...args) => fs[name](...args.map((each, index) => (index < pathCount ? toHost(each) : each)));
}

/** Windows looks for a bare name in the working folder, and then on PATH. */
function windowsProgram(program, cwd = "/") {
  if (/^\w:/.test(program)) return toHost(program);
  const folders = [cwd, ...process.env.PATH.replaceAll('"', "").split(";").map(toHost)];
  return folders.map((folder) => path.join(folder, `${program}.exe`)).find(fs.existsSync) ?? "/absent";
}

let isScanned = isWindows;

/** As if a virus scanner had the first file open. */
function renameSync(from, to) {
  if (!isScanned) return fs.renameSync(toHost(from), toHost(to));
  isScanned = false;
  throw Object.assign(new Error("EPERM: operation not permitted, rename"), { code: "EPERM" });
}

const synchronous = Object.keys(fs).filter((name) => name.endsWith("Sync"));
const modules = {
  "node:fs": {
    ...fs,
    ...Object.fromEntries(synchronous.map((name) => [name, onHost(name)])),
    renameSync,
    readlinkSync(file, encoding) {
      const target = fromHost(fs.readlinkSync(toHost(file)));
      return encoding === "buffer" ? Buffer.from(target) : target;
    },
    realpathSync: { native: realPath },
  },
  "node:child_process": {
    ...childProcess,
    spawnSync(program, args, options) {
      const hostArgs = args.map((each) => (/^\w:/.test(each) ? toHost(each) : each));
      const cwd = toHost(options.cwd);
      return childProcess.spawnSync(isWindows ? windowsProgram(program, cwd) : program, hostArgs, {
        ...options,
        cwd,
      });
    },
  },
  ...(isWindows && { "node:path": path.win32, "node:os": { ...os, tmpdir: () => process.env.TEMP } }),
};

// oxlint-disable-next-line typescript/unbound-method -- it is called with each module as `this`.
const load = Module.prototype.require;
Module.prototype.require = function (id) {
  return modules[id] ?? load.call(this, id);
};
Object.defineProperty(process, "platform", { value: platform });
