"""Renders a posed mesh orthographically, or through a radially symmetric lens such as a fisheye."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast.body.skeleton import PELVIS
from egocast.rotations import compute_shortest_arc_rotation
from egocast_engines.segmentation import SegmentationClass
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.materials import SceneAppearance
from egocast_training.synthetic.render.mesh import SLOT_COUNT, STATIC_JOINT, MaterialSlot, RenderMesh
from egocast_training.synthetic.render.texture_banks import EnvironmentTextures, TextureBank

ORTHOGRAPHIC_DEPTH_OFFSET_M = 20
"""Added to a coordinate along an orthographic camera's axis, to make it a positive inverse depth."""
SHADOW_SPAN_M = 2.4
_ORTHOGRAPHIC_AMBIENT = 0.7
_ORTHOGRAPHIC_CAMERA_DISTANCE_M = 1e3
_OUTSIDE_SHADOW_MAP_PX = -9

SEGMENTATION_CLASS_BY_SLOT = np.zeros(SLOT_COUNT, np.uint8)
"""The `SegmentationClass` of each `MaterialSlot`. A coat is a top, and the headset and props are background."""
SEGMENTATION_CLASS_BY_SLOT[: MaterialSlot.COAT + 1] = [*SegmentationClass, SegmentationClass.TOP]


class RadialLens:
    """A radially symmetric projection onto a square image.

    Attributes:
        size: The width and height of the image, in pixels.
        table: (LENS_STEPS,) image radii in pixels, at equal steps of tan(θ/2).
        rays: (size, size, 3) unit directions of the pixels, in the camera frame.
    """

    def __init__(self, size: int, compute_radius: Callable[[FloatArray], FloatArray]) -> None:
        """`compute_radius` maps angles from the optical axis, in radians, to radii in half image widths."""
        half_tangents = np.arange(rasterizer.LENS_STEPS) * rasterizer.MAX_HALF_ANGLE_TANGENT / rasterizer.LENS_STEPS
        table_angles = 2 * np.arctan(half_tangents)
        self.size = size
        self.table = (compute_radius(table_angles) * size / 2).astype(np.float32)
        y, x = np.mgrid[:size, :size] - (size - 1) / 2
        radii_px = np.hypot(x, y) + 1e-9
        angles = np.interp(radii_px, self.table, table_angles)
        scale = np.sin(angles) / radii_px
        self.rays = np.stack([x * scale, y * scale, np.cos(angles)], -1).astype(np.float32)


def _compute_sun_transform(sun_direction: FloatArray, center: FloatArray) -> FloatArray:
    """Return the (3, 4) transform from world positions to a shadow map around `center`."""
    px_per_m = rasterizer.SHADOW_PX / SHADOW_SPAN_M
    sun_from_world = compute_shortest_arc_rotation(sun_direction, np.array([0, 0, 1.0]))
    linear = sun_from_world * [[px_per_m], [px_per_m], [1]]
    map_center = np.array([rasterizer.SHADOW_PX / 2, rasterizer.SHADOW_PX / 2, ORTHOGRAPHIC_DEPTH_OFFSET_M])
    return np.column_stack([linear, map_center - linear @ center]).astype(np.float32)


class Scene:
    """A mesh in one pose, with materials and lighting.

    Attributes:
        posed_vertices: (V, 6) world positions, in meters, and normals.
    """

    def __init__(
        self,
        mesh: RenderMesh,
        rest_joints: FloatArray,
        global_rotations: FloatArray,
        joints: FloatArray,
        appearance: SceneAppearance,
        textures: TextureBank,
    ) -> None:
        """Skin `mesh` from `rest_joints` (24, 3) to `global_rotations` (24, 3, 3) and `joints` (24, 3)."""
        self._mesh = mesh
        self._appearance = appearance
        self._textures = textures
        self._sun_transform = _compute_sun_transform(appearance.sun_direction, joints[PELVIS])
        transforms = np.tile(np.eye(3, 4, dtype=np.float32), (STATIC_JOINT + 1, 1, 1))
        transforms[:STATIC_JOINT, :, :3] = global_rotations
        transforms[:STATIC_JOINT, :, 3] = joints - (global_rotations @ rest_joints[:, :, None])[:, :, 0]
        self.posed_vertices = rasterizer.pose_vertices(
            mesh.vertices, mesh.normals, mesh.joints, mesh.weights, transforms
        )

    @property
    def positions(self) -> FloatArray:
        """(V, 3): the world positions of the vertices, in meters."""
        return self.posed_vertices[:, :3]

    @cached_property
    def _shadow_map(self) -> FloatArray:
        screen = self.positions @ self._sun_transform[:, :3].T + self._sun_transform[:, 3]
        _, fragments = self._rasterize_faces(screen, rasterizer.SHADOW_PX)
        return fragments

    def _rasterize_faces(self, screen: FloatArray, size: int) -> tuple[IntArray, FloatArray]:
        mesh = self._mesh
        return rasterizer.rasterize_faces(
            screen, mesh.faces, mesh.face_uv, mesh.face_texture, self._textures.pixels, self._textures.has_holes, size
        )

    def _render_albedo(
        self, face_buffer: IntArray, fragments: FloatArray, environment: EnvironmentTextures
    ) -> FloatArray:
        return rasterizer.render_albedo(
            face_buffer,
            fragments,
            self._mesh.vertices,
            self._mesh.faces,
            self._mesh.face_uv,
            self._mesh.face_texture,
            self._mesh.face_slot,
            self._appearance.materials,
            self._textures.pixels,
            self._textures.mean_grays,
            environment.patterns,
        )

    def _render_segmentation(self, face_buffer: IntArray) -> ImageArray:
        # The face index -1 selects the appended value.
        face_classes = np.append(
            SEGMENTATION_CLASS_BY_SLOT[self._mesh.face_slot], np.uint8(SegmentationClass.BACKGROUND)
        )
        return face_classes[face_buffer]

    def render_orthographic(
        self, screen: FloatArray, size: int, light_direction: FloatArray | None, environment: EnvironmentTextures
    ) -> tuple[FloatArray, ImageArray]:
        """Render the mesh on black, without shadows.

        Args:
            screen: (V, 3) column, row and inverse depth of each vertex.
            size: The width and height of the image, in pixels.
            light_direction: (3,) direction toward the light, or None for the albedo.
            environment: The source of the cloth patterns.

        Returns:
            The image (size, size, 3), where 1 is white, and each pixel's `SegmentationClass`.
        """
        face_buffer, fragments = self._rasterize_faces(screen, size)
        image = self._render_albedo(face_buffer, fragments, environment)
        if light_direction is not None:
            # This transform maps every point outside the shadow map, which is therefore never read.
            outside_row = [0, 0, 0, _OUTSIDE_SHADOW_MAP_PX]
            sun_transform = np.array([outside_row, outside_row, [*light_direction, 0]], np.float32)
            rasterizer.apply_lighting(
                image,
                face_buffer,
                fragments,
                self.posed_vertices,
                self._mesh.faces,
                origin=(_ORTHOGRAPHIC_CAMERA_DISTANCE_M * light_direction).astype(np.float32),
                shadow_map=fragments,
                sun_transform=sun_transform,
                ambient=_ORTHOGRAPHIC_AMBIENT,
            )
        return image, self._render_segmentation(face_buffer)

    def render_perspective(
        self, lens: RadialLens, world_from_camera: FloatArray, position: FloatArray, environment: EnvironmentTextures
    ) -> tuple[FloatArray, ImageArray]:
        """Render the mesh, the floor and the room from a camera with rotation `world_from_camera` at `position`.

        Returns:
            The image (size, size, 3), where 1 is white, and each pixel's `SegmentationClass`.
        """
        appearance = self._appearance
        rotation = world_from_camera.astype(np.float32)
        origin = position.astype(np.float32)
        screen = rasterizer.project_vertices(self.posed_vertices, rotation, origin, lens.table, (lens.size - 1) / 2)
        face_buffer, fragments = self._rasterize_faces(screen, lens.size)
        image = self._render_albedo(face_buffer, fragments, environment)
        rasterizer.apply_lighting(
            image,
            face_buffer,
            fragments,
            self.posed_vertices,
            self._mesh.faces,
            origin,
            self._shadow_map,
            self._sun_transform,
            appearance.ambient,
        )
        world_rays = (lens.rays.reshape(-1, 3) @ rotation.T).reshape(lens.rays.shape)
        rasterizer.render_background(
            image,
            face_buffer,
            world_rays,
            origin,
            environment.rooms[appearance.room_index],
            environment.floors,
            appearance.floor_index,
            appearance.floor_tiles_per_m,
            appearance.floor_radius_m,
            appearance.tints,
            self._shadow_map,
            self._sun_transform,
            appearance.ambient,
        )
        return image, self._render_segmentation(face_buffer)
