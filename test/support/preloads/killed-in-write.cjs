/** With `node --require`, kills the process during its KILL_AT-th change to a file, with half of the data written. */
const fs = require("node:fs");

let countdown = Number(process.env.KILL_AT);
const half = (data) => data.slice(0, data.length >> 1);
const { appendFileSync, writeFileSync } = fs;

const CUT_SHORT = {
  writeFileSync: (file, data, options) => writeFileSync(file, data.length < 10 ? "" : half(data), options),
  // A short append is only ever split where it crosses the end of a block.
  appendFileSync: (file, data) => appendFileSync(file, fs.existsSync(file) ? half(data) : ""),
  copyFileSync: (from, to) => writeFileSync(to, half(fs.readFileSync(from))),
  renameSync() {},
  rmSync() {},
  unlinkSync() {},
};

// Node's own functions call one another.
let isInside = false;
for (const [name, cutShort] of Object.entries(CUT_SHORT)) {
  const whole = fs[name];
  fs[name] = (...args) => {
    if (isInside || String(args[0]).includes("code-cache")) return whole(...args);
    isInside = true;
    try {
      if (--countdown !== 0) return whole(...args);
      cutShort(...args);
      return process.kill(process.pid, "SIGKILL");
    } finally {
      isInside = false;
    }
  };
}
