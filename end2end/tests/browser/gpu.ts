/** Runs in the page, which refuses software WebGL. That is all that a test machine has. */
export function pretendToHaveAGpu(): void {
  const UNMASKED_RENDERER = 0x9246;
  const [canvas, webgl] = [HTMLCanvasElement.prototype, WebGL2RenderingContext.prototype];
  canvas.getContext = new Proxy(canvas.getContext, {
    apply: (real, self, [kind, options]) => Reflect.apply(real, self, [kind, { ...options, failIfMajorPerformanceCaveat: false }]),
  });
  webgl.getParameter = new Proxy(webgl.getParameter, {
    apply: (real, self, [name]) => (name === UNMASKED_RENDERER ? 'A graphics card' : real.call(self, name)),
  });
}
