import { CanvasTexture, Sprite, SpriteMaterial, SRGBColorSpace, Vector3 } from "three";

const MAX_LINE_COUNT = 3;
const WIDTH_PX = 1024;
const LINE_HEIGHT_PX = 64;
const PADDING_PX = 28;
const WIDTH_M = 0.9;
/** In the camera's frame, at the top of the view. */
const POSITION_M = new Vector3(0, 0.34, -1.2);

/** Shows the page's notices in VR, where its HTML is not visible. Add it to the camera. */
export class NoticeSprite extends Sprite {
  private readonly context: CanvasRenderingContext2D;
  private text = "";

  constructor() {
    const canvas = document.createElement("canvas");
    canvas.width = WIDTH_PX;
    canvas.height = MAX_LINE_COUNT * LINE_HEIGHT_PX;
    const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
    super(new SpriteMaterial({ map, depthTest: false }));
    this.context = canvas.getContext("2d")!;
    this.name = "notice";
    this.scale.set(WIDTH_M, (WIDTH_M * canvas.height) / WIDTH_PX, 1);
    this.position.copy(POSITION_M);
    this.visible = false;
  }

  setLines(lines: string[]): void {
    const text = lines.join("\n");
    if (text === this.text) return;
    this.text = text;
    this.visible = lines.length > 0;
    this.context.reset();
    lines.forEach((line, index) => this.drawLine(line, index * LINE_HEIGHT_PX));
    this.material.map!.needsUpdate = true;
  }

  private drawLine(line: string, topPx: number): void {
    const { context } = this;
    Object.assign(context, { font: "600 34px Inter, sans-serif", textAlign: "center", textBaseline: "middle" });
    const widthPx = Math.min(context.measureText(line).width + 2 * PADDING_PX, WIDTH_PX);
    context.fillStyle = "#c8322b";
    context.beginPath();
    context.roundRect((WIDTH_PX - widthPx) / 2, topPx + 2, widthPx, LINE_HEIGHT_PX - 4, PADDING_PX);
    context.fill();
    context.fillStyle = "#fff";
    context.fillText(line, WIDTH_PX / 2, topPx + LINE_HEIGHT_PX / 2, WIDTH_PX - 2 * PADDING_PX);
  }
}
