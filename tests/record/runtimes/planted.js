// Does so many steps in checksum(), and a fixed number in a child, a worker and render().

const { execFileSync } = require("child_process");
const { Worker, isMainThread, parentPort } = require("worker_threads");

function checksum(steps) {
  let sum = 0;
  for (let i = 0; i < steps * 1e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

function render() {
  let sum = 0;
  for (let i = 0; i < 2e7; i++) sum = (sum * 33 + i) | 0;
  return sum;
}

if (!isMainThread) {
  parentPort.on("message", function inWorker() {
    parentPort.postMessage(render());
  });
} else if (process.argv[2] === "child") {
  (function inChild() {
    render();
  })();
} else if (process.argv[2] === "family") {
  const worker = new Worker(__filename);

  execFileSync(process.execPath, [__filename, "child"]);
  worker.on("message", () => worker.terminate()).postMessage(0);
} else {
  console.log(checksum(process.argv[2]), render());
}
