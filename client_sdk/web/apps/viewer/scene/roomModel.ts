import * as THREE from "three";
import * as furniture from "./furniture.ts";
import { FURNITURE_DEPTH_M, ROOM_CENTER, ROOM_HEIGHT_M, ROOM_SIZE_M } from "./roomLayout.ts";
import { createFloorTexture, createRugTexture } from "./textures.ts";
import { WallBuilder } from "./wallBuilder.ts";

const { COLORS } = furniture;
const RANDOM_SEED = 7;
const PLASTER_COLOR = "#ebe3d6";
export const CEILING_COLOR = "#e4ddd1";
const GROUND_COLOR = "#ddd6ca";
const GROUND_SIZE_M = 200;
const RUG_RADIUS_M = 2.1;
const PENDANT_RADIUS_M = 1.1;
const PENDANT_HEIGHT_M = 3.15;
/** The vertical distance between the ground, the floor and the rug, which prevents z-fighting. */
const LAYER_SPACING_M = 0.006;

/** The walls in counterclockwise order from above, starting with the one at −Z. */
const WALL_DESIGNS: { color: string; addFurniture(wall: WallBuilder): void }[] = [
  {
    color: "#3f6355",
    addFurniture(wall) {
      furniture.addSlatPanel(wall, -2.9, 2.5);
      furniture.addPicture(wall, 1.75, COLORS.ochre, COLORS.clay);
      furniture.addSideboard(wall, 2.1);
      furniture.addSofa(wall, -2.9, 2, COLORS.cream, COLORS.clay);
      furniture.addPlant(wall, -1.35, 1.9, COLORS.cream);
      furniture.addPlant(wall, 3.9, 2.1, COLORS.clay);
    },
  },
  {
    color: PLASTER_COLOR,
    addFurniture(wall) {
      furniture.addWindows(wall, 6);
      furniture.addSofa(wall, -2.9, 1, COLORS.ochre, COLORS.cream);
      furniture.addSideTable(wall, -1.85);
      furniture.addPlant(wall, 2.8, 1.6, COLORS.cream);
    },
  },
  {
    color: PLASTER_COLOR,
    addFurniture(wall) {
      furniture.addSlatPanel(wall, 0, 3.5);
      for (const x of [-2.9, 2.9]) furniture.addBookcase(wall, x);
      furniture.addSofa(wall, 0, 3, COLORS.sage, COLORS.cream);
      furniture.addFloorLamp(wall, -4.3);
      furniture.addPlant(wall, 4.5, 2.1, COLORS.clay);
    },
  },
  {
    color: PLASTER_COLOR,
    addFurniture(wall) {
      furniture.addPicture(wall, -0.6, COLORS.clay, COLORS.sage);
      furniture.addPicture(wall, 0.6, COLORS.ochre, COLORS.navy);
      furniture.addSofa(wall, 0, 3, COLORS.clay, COLORS.cream);
      furniture.addFloorLamp(wall, 1.9);
      furniture.addSideTable(wall, -1.85);
      furniture.addSofa(wall, 3.1, 1, COLORS.navy, COLORS.ochre);
      furniture.addPlant(wall, -3, 1.9, COLORS.cream);
    },
  },
];

/** The furnished room. Its lighting is baked, except on the floor and the rug, which receive the avatars' shadows. */
export class RoomModel extends THREE.Group {
  private readonly furnitureGroups: THREE.Group[] = [];
  private readonly ceiling = createCeiling();

  constructor() {
    super();
    THREE.MathUtils.seededRandom(RANDOM_SEED);
    this.position.copy(ROOM_CENTER);
    this.add(this.ceiling, ...createFloorLayers());
    for (const [index, { color, addFurniture }] of WALL_DESIGNS.entries()) {
      const builder = new WallBuilder();
      addFurniture(builder);
      const furnitureGroup = builder.buildFurniture();
      const wall = builder.buildWall(color).add(furnitureGroup);
      this.add(wall.rotateY((index * Math.PI) / 2).translateZ(-ROOM_SIZE_M / 2));
      this.furnitureGroups.push(furnitureGroup);
    }
  }

  /**
   * Hide what would stand between an orbiting camera and the participants. A wall is invisible from behind anyway.
   *
   * @param cameraPosition - The camera's world position, or undefined to show everything.
   */
  updateCutaway(cameraPosition: THREE.Vector3 | undefined): void {
    this.ceiling.visible = !cameraPosition || cameraPosition.y < PENDANT_HEIGHT_M;
    for (const group of this.furnitureGroups) {
      group.visible = !cameraPosition || group.worldToLocal(cameraPosition.clone()).z > FURNITURE_DEPTH_M;
    }
  }
}

function createFloorLayers(): THREE.Mesh[] {
  const layers: [THREE.BufferGeometry, THREE.MeshLambertMaterialParameters][] = [
    [new THREE.CircleGeometry(RUG_RADIUS_M, 96), { map: createRugTexture(RUG_RADIUS_M) }],
    [new THREE.PlaneGeometry(ROOM_SIZE_M, ROOM_SIZE_M), { map: createFloorTexture(ROOM_SIZE_M) }],
    [new THREE.PlaneGeometry(GROUND_SIZE_M, GROUND_SIZE_M), { color: GROUND_COLOR }],
  ];
  return layers.map(([geometry, parameters], index) => {
    const layer = new THREE.Mesh(geometry.rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial(parameters));
    layer.position.y = -index * LAYER_SPACING_M;
    layer.receiveShadow = !("color" in parameters);
    layer.renderOrder = index + 1; // From the top down, so that the depth test rejects the hidden fragments.
    return layer;
  });
}

function createCeiling(): THREE.Group {
  const plane = new THREE.PlaneGeometry(ROOM_SIZE_M, ROOM_SIZE_M).rotateX(Math.PI / 2).translate(0, ROOM_HEIGHT_M, 0);
  const ring = new THREE.TorusGeometry(PENDANT_RADIUS_M, 0.03, 6, 64).rotateX(Math.PI / 2);
  return new THREE.Group().add(
    new THREE.Mesh(plane, new THREE.MeshBasicMaterial({ color: CEILING_COLOR })),
    new THREE.Mesh(ring.translate(0, PENDANT_HEIGHT_M, 0), new THREE.MeshBasicMaterial()),
  );
}
