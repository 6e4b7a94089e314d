import { nowS } from "../../../src/index.ts";

const SOFTWARE_RENDERER_NAME = /swiftshader|llvmpipe|software|basic render/i;
const IDLE_TO_RENDER_RATIO = 2;
const MAX_IDLE_DURATION_S = 1;

/** Without a GPU, limits rendering to about a third of the time, so that audio and input stay responsive. */
export class FramePacer {
  readonly isSoftwareRenderer: boolean;
  /** While this is set, a software renderer draws nothing, which leaves the CPU to a camera or a local server. */
  isSuspended = false;

  private readonly gl: WebGL2RenderingContext;
  private fence: WebGLSync | null = null;
  private frameStartS = 0;
  private nextFrameS = 0;

  constructor(gl: WebGL2RenderingContext) {
    this.gl = gl;
    const extension = gl.getExtension("WEBGL_debug_renderer_info");
    const rendererName = gl.getParameter(extension?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    this.isSoftwareRenderer = SOFTWARE_RENDERER_NAME.test(rendererName);
  }

  /** Return whether a frame may be rendered now. Call it in each animation frame. */
  isFrameDue(): boolean {
    const { gl, fence } = this;
    if (this.isSuspended && this.isSoftwareRenderer) return false;
    if (fence) {
      if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return false;
      gl.deleteSync(fence);
      this.fence = null;
      this.nextFrameS = nowS() + Math.min(IDLE_TO_RENDER_RATIO * (nowS() - this.frameStartS), MAX_IDLE_DURATION_S);
    }
    return nowS() >= this.nextFrameS;
  }

  /** Call this after rendering a frame that was due. */
  recordFrame(): void {
    if (!this.isSoftwareRenderer) return;
    this.frameStartS = nowS();
    this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.gl.flush();
  }
}
