// Every thread of every Node process loads this first. It runs V8's profiler until the thread ends.

"use strict";

const fs = require("fs");
const { Session } = require("inspector");
const { BroadcastChannel, threadId } = require("worker_threads");

const FOLDER = process.env.FLAMEDIFF_PROFILES;
const INTERVAL = 500; // Microseconds.
const PATIENCE = 1000; // Milliseconds, for a worker to save its profile.

// The microseconds for which this thread was ready to run while others had the processor.
function readQueued() {
  try {
    return fs.readFileSync("/proc/thread-self/schedstat", "latin1").split(" ")[1] / 1000;
  } catch {
    return 0;
  }
}

// V8 goes by the clock on the wall. A wait for the processor shows as a long gap between samples.
function leaveOutQueue(profile, queued) {
  const gaps = profile.timeDeltas;
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const excess = gaps.map((gap) => Math.max(gap - INTERVAL, 0));
  const share = Math.min(queued / sum(excess), 1) || 0;

  profile.timeDeltas = gaps.map((gap, i) => Math.round(gap - share * excess[i]));
  profile.endTime = profile.startTime + sum(profile.timeDeltas);
}

// Our own work is not the program's, and the wait for a child would count that child twice.
function makeIdle(profile) {
  const hasChild = fs.readdirSync(FOLDER).some((name) => !name.startsWith(`${process.pid}-`));
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  const idle = { id: 0, callFrame: { functionName: "(idle)", url: "" } };
  const dropped = new Set();

  for (const { id, callFrame: { functionName, url }, children = [] } of profile.nodes) {
    const waits = hasChild && functionName === "spawnSync" && url === "node:internal/child_process";

    if (waits || url.endsWith("/hooks/node.cjs") || dropped.has(id))
      [id, ...children].forEach((each) => dropped.add(each));
  }
  dropped.forEach((id) => nodes.delete(id));
  profile.nodes = [...nodes.values(), idle];
  profile.samples = profile.samples.map((id) => (dropped.has(id) ? idle.id : id));
}

function start() {
  const session = new Session();
  const channel = new BroadcastChannel("flamediff");
  const workers = new Set();

  function save() {
    const queued = readQueued() - queuedAtStart;

    session.post("Profiler.stop", (error, result) => {
      if (error) return;
      leaveOutQueue(result.profile, queued);
      makeIdle(result.profile);
      fs.writeFileSync(`${FOLDER}/${process.pid}-${threadId}.cpuprofile`, JSON.stringify(result.profile));
    });
  }

  // A worker that is stopped from outside has no "exit" event.
  function askToSave(worker) {
    const done = new Int32Array(new SharedArrayBuffer(4));

    if (!workers.delete(worker) || worker.threadId < 0) return;
    channel.postMessage({ to: worker.threadId, done });
    Atomics.wait(done, 0, 0, PATIENCE);
  }

  channel.onmessage = ({ data: { to, done } }) => {
    if (to !== threadId) return;
    save();
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  };
  channel.unref();
  process.on("worker", (worker) => {
    const stop = worker.terminate;

    worker.once("online", () => workers.add(worker));
    worker.terminate = function (...args) {
      askToSave(worker);
      return stop.apply(this, args);
    };
  });
  process.on("exit", () => {
    save();
    workers.forEach(askToSave);
  });

  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.setSamplingInterval", { interval: INTERVAL });
  session.post("Profiler.start");
  const queuedAtStart = readQueued();
}

if (FOLDER) start();
