/** Easing functions, which map time, from 0 to 1, to the fraction of the distance covered. */

export type EasingFunction = (time: number) => number;

const CONTACT_TIME = 0.68;

/** Accelerate until `CONTACT_TIME`, then settle with a small damped oscillation. */
export const easeAttraction: EasingFunction = (time) => {
  if (time < CONTACT_TIME) return (time / CONTACT_TIME) ** 2.6;
  const settleTime = (time - CONTACT_TIME) / (1 - CONTACT_TIME);
  return 1 + 0.14 * Math.sin(2 * Math.PI * settleTime) * (1 - settleTime) ** 2;
};

/** Start fast, overshoot slightly, and settle. */
export const easeRepulsion: EasingFunction = (time) =>
  1 - (1 - time) ** 3 * Math.cos(1.35 * Math.PI * time);

/** For seeking and scrubbing, where no single force applies. */
export const easeOutCubic: EasingFunction = (time) => 1 - (1 - time) ** 3;

/** Call `onFrame` on each frame for `durationMs`, ending with time 1. Return a cancel function. */
export function animate(durationMs: number, onFrame: (time: number) => void): () => void {
  if (!durationMs || matchMedia("(prefers-reduced-motion: reduce)").matches) {
    onFrame(1);
    return () => {};
  }
  let startTime: number | undefined;
  let frameId = requestAnimationFrame(function drawFrame(timestamp) {
    // Start one frame ahead, so that poles still move when the step changes on every frame.
    startTime ??= timestamp - 16;
    const time = Math.min(1, (timestamp - startTime) / durationMs);
    onFrame(time);
    if (time < 1) frameId = requestAnimationFrame(drawFrame);
  });
  return () => cancelAnimationFrame(frameId);
}
