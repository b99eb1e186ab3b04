// Loaded into the server under test. Each message is answered with its peak memory, and with the most CPU time that it
// has spent without a turn of the event loop since the last one, which other load on the machine does not inflate.
let [longest, wall, cpu] = [0, performance.now(), process.cpuUsage()];

setInterval(() => {
  const { user, system } = process.cpuUsage(cpu);
  longest = Math.max(longest, Math.min(performance.now() - wall, (user + system) / 1000));
  [wall, cpu] = [performance.now(), process.cpuUsage()];
}, 10).unref();

process.on("message", () => {
  process.send({ busyMs: longest, peakMebibytes: process.resourceUsage().maxRSS / 1024 });
  longest = 0;
});
process.channel?.unref();
