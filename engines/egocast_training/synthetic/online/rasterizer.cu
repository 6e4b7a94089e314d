// The CUDA counterpart of synthetic/render/rasterizer.py, for batches of frames. A test holds both to the same images.
// blockIdx.y is the frame, and the thread's index along x is the vertex, face or pixel. `stride` is the number of
// vertices that each frame has room for. packing.py and batch_renderer.py fill the structs.

// The inverse depth in the high half, and the face index plus one in the low half.
typedef unsigned long long Fragment;

struct Vertex { float position[3], normal[3], joints[4], weights[4]; };
struct Face { float corners[3], uv[3][2], texture, slot; };
struct Mesh { const Vertex* vertices; const Face* faces; long long vertex_count, face_count; };
struct Transform { float rows[3][4]; };
struct Camera { float axes[3][3], origin[3], scale; };
struct Material {
  float color[3], secondary_color[3], texture_weight, detail, pattern, pattern_scale, pattern_shift, folds, fold_depth;
};
struct Appearance {
  float ambient, room, floor, floor_tiles_per_m, floor_radius_m, tints[2][3];
  Material materials[SLOT_COUNT];
};
struct PosedVertex { float values[6]; };
struct ScreenVertex { float x, y, inverse_depth; };
struct Hit { float inverse_depth, p, q; };

__device__ int get_thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ float transform_row(const Transform& transform, int row, const float* point, float w) {
  const float* r = transform.rows[row];
  return r[0] * point[0] + r[1] * point[1] + r[2] * point[2] + r[3] * w;
}

extern "C" __global__ void pose_vertices(
    const Mesh* meshes, int stride, const Transform* transforms, PosedVertex* posed) {
  const int frame = blockIdx.y, index = get_thread_index();
  if (index >= meshes[frame].vertex_count) return;
  const Vertex vertex = meshes[frame].vertices[index];
  PosedVertex result = {};
  for (int k = 0; k < 4; k++) {
    if (vertex.weights[k] < 0.002f) continue;
    const Transform& transform = transforms[frame * TRANSFORM_COUNT + (int)vertex.joints[k]];
    for (int row = 0; row < 3; row++) {
      result.values[row] += vertex.weights[k] * transform_row(transform, row, vertex.position, 1);
      result.values[row + 3] += vertex.weights[k] * transform_row(transform, row, vertex.normal, 0);
    }
  }
  posed[frame * stride + index] = result;
}

extern "C" __global__ void project_to_sun(
    const Mesh* meshes, int stride, const PosedVertex* posed, const Transform* suns, ScreenVertex* screen) {
  const int frame = blockIdx.y, index = get_thread_index();
  if (index >= meshes[frame].vertex_count) return;
  const float* point = posed[frame * stride + index].values;
  const Transform& sun = suns[frame];
  screen[frame * stride + index] = {
      transform_row(sun, 0, point, 1), transform_row(sun, 1, point, 1), transform_row(sun, 2, point, 1)};
}

extern "C" __global__ void project_to_camera(
    const Mesh* meshes, int stride, const PosedVertex* posed, const Camera* cameras, ScreenVertex* screen, int size) {
  const int frame = blockIdx.y, index = get_thread_index();
  if (index >= meshes[frame].vertex_count) return;
  const float* point = posed[frame * stride + index].values;
  const Camera& camera = cameras[frame];
  float local[3] = {};
  for (int row = 0; row < 3; row++)
    for (int axis = 0; axis < 3; axis++) local[axis] += (point[row] - camera.origin[row]) * camera.axes[row][axis];
  const float off_axis = hypotf(local[0], local[1]) + 1e-9f, distance = hypotf(off_axis, local[2]);
  const float angle = atan2f(off_axis, local[2]), center = (size - 1) * 0.5f;
  const float scale = angle / (1 + CENTER_MAGNIFICATION * angle) * camera.scale * size * 0.5f / off_axis;
  const bool is_visible = angle < MAX_ANGLE && distance > 0.012f;
  const float inverse_depth = is_visible ? 1 / distance : -1;
  screen[frame * stride + index] = {center + local[0] * scale, center + local[1] * scale, inverse_depth};
}

struct Triangle {
  ScreenVertex a, b, c;
  float inverse_area;
  int left, top, width, pixel_count;

  __device__ Triangle(const Face& face, const ScreenVertex* screen, int size) {
    a = screen[(int)face.corners[0]], b = screen[(int)face.corners[1]], c = screen[(int)face.corners[2]];
    left = (int)fmaxf(ceilf(fminf(a.x, fminf(b.x, c.x))), 0);
    top = (int)fmaxf(ceilf(fminf(a.y, fminf(b.y, c.y))), 0);
    width = (int)fminf(floorf(fmaxf(a.x, fmaxf(b.x, c.x))), size - 1) - left + 1;
    const int height = (int)fminf(floorf(fmaxf(a.y, fmaxf(b.y, c.y))), size - 1) - top + 1;
    const float area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    const bool is_visible = fminf(a.inverse_depth, fminf(b.inverse_depth, c.inverse_depth)) > 0 && fabsf(area) > 1e-9f;
    inverse_area = 1 / area;
    pixel_count = is_visible && width > 0 && height > 0 ? width * height : 0;
  }

  // Returns whether the pixel is inside. `hit` has perspective-correct barycentric coordinates.
  __device__ bool intersect(int column, int row, Hit& hit) const {
    const float p = ((column - a.x) * (c.y - a.y) - (c.x - a.x) * (row - a.y)) * inverse_area;
    const float q = ((b.x - a.x) * (row - a.y) - (column - a.x) * (b.y - a.y)) * inverse_area;
    const float inverse_depth = a.inverse_depth * (1 - p - q) + b.inverse_depth * p + c.inverse_depth * q;
    hit = {inverse_depth, p * b.inverse_depth / inverse_depth, q * c.inverse_depth / inverse_depth};
    return p >= -1e-4f && q >= -1e-4f && p + q <= 1.0001f && inverse_depth > 0;
  }
};

__device__ float interpolate_corners(const Hit& hit, float a, float b, float c) {
  return a + (b - a) * hit.p + (c - a) * hit.q;
}

__device__ const unsigned char* get_texel(const unsigned char* textures, const Face& face, const Hit& hit) {
  const int wrap = TEXTURE_PX - 1;
  const int u = (int)(interpolate_corners(hit, face.uv[0][0], face.uv[1][0], face.uv[2][0]) * TEXTURE_PX) & wrap;
  const int v = (int)(interpolate_corners(hit, face.uv[0][1], face.uv[1][1], face.uv[2][1]) * TEXTURE_PX) & wrap;
  return textures + (((int)face.texture * TEXTURE_PX + v) * TEXTURE_PX + u) * 4;
}

__device__ void draw_pixels(
    const Face& face, int face_index, const Triangle& triangle, const unsigned char* textures, const bool* has_holes,
    Fragment* fragments, int size, int first_pixel, int pixel_step) {
  const bool needs_alpha_test = has_holes[(int)face.texture];
  for (int pixel = first_pixel; pixel < triangle.pixel_count; pixel += pixel_step) {
    const int column = triangle.left + pixel % triangle.width, row = triangle.top + pixel / triangle.width;
    Hit hit;
    if (!triangle.intersect(column, row, hit)) continue;
    if (needs_alpha_test && get_texel(textures, face, hit)[3] < 110) continue;
    const Fragment fragment = (Fragment)__float_as_uint(hit.inverse_depth) << 32 | (Fragment)(face_index + 1);
    atomicMax(&fragments[row * size + column], fragment);
  }
}

// Faces whose slot is below the frame's entry of `first_slots` are left out.
extern "C" __global__ void rasterize_faces(
    const Mesh* meshes, int stride, const ScreenVertex* screen, const long long* first_slots,
        const unsigned char* textures,
    const bool* has_holes, Fragment* fragments, int size) {
  const int frame = blockIdx.y, index = get_thread_index(), lane = threadIdx.x % warpSize;
  const Face* faces = meshes[frame].faces;
  screen += frame * stride;
  fragments += (long long)frame * size * size;
  bool is_large = false;
  if (index < meshes[frame].face_count && faces[index].slot >= first_slots[frame]) {
    const Triangle triangle(faces[index], screen, size);
    is_large = triangle.pixel_count > 48;
    if (!is_large) draw_pixels(faces[index], index, triangle, textures, has_holes, fragments, size, 0, 1);
  }
  // The whole warp draws each large triangle, which would otherwise stall it.
  for (unsigned pending = __ballot_sync(0xffffffff, is_large); pending; pending &= pending - 1) {
    const int large = index - lane + __ffs(pending) - 1;
    const Triangle triangle(faces[large], screen, size);
    draw_pixels(faces[large], large, triangle, textures, has_holes, fragments, size, lane, warpSize);
  }
}

__device__ float interpolate_bilinear(float p, float q, float a, float b, float c, float d) {
  return (a + (b - a) * p) * (1 - q) + (c + (d - c) * p) * q;
}

__device__ float get_sunlight(const Fragment* shadow, const Transform& sun, const float* point) {
  const float u = transform_row(sun, 0, point, 1), v = transform_row(sun, 1, point, 1);
  if (!(u >= 0 && u < SHADOW_PX - 1 && v >= 0 && v < SHADOW_PX - 1)) return 1;
  const Fragment limit = (Fragment)__float_as_uint(transform_row(sun, 2, point, 1) + 0.06f) << 32;
  const Fragment* upper = shadow + (int)v * SHADOW_PX + (int)u;
  const Fragment* lower = upper + SHADOW_PX;
  const float p = u - (int)u, q = v - (int)v;
  return interpolate_bilinear(p, q, upper[0] < limit, upper[1] < limit, lower[0] < limit, lower[1] < limit);
}

__device__ float sample_tile(const unsigned char* tiles, int channel_count, float tile, float u, float v) {
  u = (u + 64) * PATTERN_PX, v = (v + 64) * PATTERN_PX;
  const int column = (int)u, row = (int)v, wrap = PATTERN_PX - 1;
  const unsigned char* upper = tiles + ((int)tile * PATTERN_PX + (row & wrap)) * PATTERN_PX * channel_count;
  const unsigned char* lower = tiles + ((int)tile * PATTERN_PX + ((row + 1) & wrap)) * PATTERN_PX * channel_count;
  const int left = (column & wrap) * channel_count, right = ((column + 1) & wrap) * channel_count;
  return interpolate_bilinear(u - column, v - row, upper[left], upper[right], lower[left], lower[right]) / 255;
}

// What shading needs to know about one frame.
struct FrameScene {
  const Mesh& mesh;
  const PosedVertex* posed;
  const ScreenVertex* screen;
  const Fragment* shadow;
  const Camera& camera;
  const Transform& sun;
  const Appearance& appearance;
  int size;
};

struct TextureBanks {
  const unsigned char* textures;
  const float* mean_grays;
  const unsigned char *patterns, *floors, *rooms;
};

__device__ float compute_face_light(const FrameScene& scene, const Face& face, const Hit& hit) {
  const PosedVertex& a = scene.posed[(int)face.corners[0]];
  const PosedVertex& b = scene.posed[(int)face.corners[1]];
  const PosedVertex& c = scene.posed[(int)face.corners[2]];
  float point[6], facing = 0;
  for (int k = 0; k < 6; k++) point[k] = interpolate_corners(hit, a.values[k], b.values[k], c.values[k]);
  const float* normal = point + 3;
  for (int k = 0; k < 3; k++) facing += normal[k] * (scene.camera.origin[k] - point[k]);
  const float sign = facing * hit.inverse_depth < -0.3f ? -1 : 1;
  const float incidence = fmaxf(sign * transform_row(scene.sun, 2, normal, 0), 0);
  const float direct = incidence * get_sunlight(scene.shadow, scene.sun, point);
  const float ambient = scene.appearance.ambient;
  return ambient * (0.82f + 0.18f * sign * normal[1]) + (1.1f - ambient) * direct;
}

__device__ void add_face_color(
    const FrameScene& scene, const TextureBanks& banks, const Face& face, int column, int row, float* color) {
  Hit hit;
  Triangle(face, scene.screen, scene.size).intersect(column, row, hit);
  const Vertex& a = scene.mesh.vertices[(int)face.corners[0]];
  const Vertex& b = scene.mesh.vertices[(int)face.corners[1]];
  const Vertex& c = scene.mesh.vertices[(int)face.corners[2]];
  float rest[3];
  for (int k = 0; k < 3; k++) rest[k] = interpolate_corners(hit, a.position[k], b.position[k], c.position[k]);

  // Patterns and folds are laid on the mesh in its T-pose.
  const Material& material = scene.appearance.materials[(int)face.slot];
  const float u = rest[0] + 0.3f * rest[2], v = 0.4f * fabsf(rest[2]) - rest[1];
  const float scale = material.pattern_scale, shift = material.pattern_shift;
  const float pattern = sample_tile(banks.patterns, 1, material.pattern, u * scale + 0.5f, v * scale + shift);
  const float fold = sample_tile(banks.patterns, 1, material.folds, u * 2 + shift, v * 2);
  const float light = compute_face_light(scene, face, hit) * (1 + material.fold_depth * (fold - 0.6f));
  const unsigned char* texel = get_texel(banks.textures, face, hit);
  const float gray = fminf((texel[1] + 12.0f) / (banks.mean_grays[(int)face.texture] + 12), 2);
  const float detail = (1 - material.texture_weight) * (1 + material.detail * (gray - 1));
  for (int k = 0; k < 3; k++) {
    const float albedo = material.color[k] * (1 - pattern) + material.secondary_color[k] * pattern;
    color[k] += light * albedo * (material.texture_weight * texel[k] / 255 + detail);
  }
}

__device__ void compute_pixel_ray(const Camera& camera, int size, int column, int row, float* ray) {
  const float x = column - (size - 1) * 0.5f, y = row - (size - 1) * 0.5f, radius_px = hypotf(x, y);
  const float radius = radius_px / (camera.scale * size * 0.5f);
  const float angle = fminf(radius / fmaxf(1 - CENTER_MAGNIFICATION * radius, 0.01f), MAX_ANGLE);
  const float scale = sinf(angle) / radius_px;
  for (int k = 0; k < 3; k++)
    ray[k] = (camera.axes[k][0] * x + camera.axes[k][1] * y) * scale + camera.axes[k][2] * cosf(angle);
}

__device__ void add_background_color(
    const FrameScene& scene, const TextureBanks& banks, int column, int row, float* color) {
  const Appearance& appearance = scene.appearance;
  const float* origin = scene.camera.origin;
  float ray[3];
  compute_pixel_ray(scene.camera, scene.size, column, row, ray);
  const float floor_distance = origin[1] / fmaxf(-ray[1], 1e-6f);
  if (fabsf(floor_distance) * hypotf(ray[0], ray[2]) < appearance.floor_radius_m) {
    const float point[3] = {origin[0] + floor_distance * ray[0], 0, origin[2] + floor_distance * ray[2]};
    const float direct = scene.sun.rows[2][1] * get_sunlight(scene.shadow, scene.sun, point);
    const float light = appearance.ambient + (1.1f - appearance.ambient) * direct;
    const float u = point[0] * appearance.floor_tiles_per_m, v = point[2] * appearance.floor_tiles_per_m;
    for (int k = 0; k < 3; k++)
      color[k] += sample_tile(banks.floors + k, 3, appearance.floor, u, v) * light * appearance.tints[0][k];
    return;
  }
  const float scale = (ROOM_PX / 2 - 1) / sqrtf(2.0001f - 2 * fminf(ray[1], 0.999f));
  const int u = (int)(ROOM_PX / 2 + ray[0] * scale) & (ROOM_PX - 1);
  const int v = (int)(ROOM_PX / 2 + ray[2] * scale) & (ROOM_PX - 1);
  const unsigned char* texel = banks.rooms + (((int)appearance.room * ROOM_PX + v) * ROOM_PX + u) * 3;
  for (int k = 0; k < 3; k++) color[k] += texel[k] / 255.0f * appearance.tints[1][k];
}

// Writes the mean of 2 x 2 fragments to `radiance` (frames, 3, size / 2, size / 2), and the material slot of the first
// fragment to `slots`.
extern "C" __global__ void shade_pixels(
    const Mesh* meshes, int stride, const PosedVertex* posed, const ScreenVertex* screen, const Fragment* fragments,
    const Fragment* shadows, const Camera* cameras, const Transform* suns, const Appearance* appearances,
    const unsigned char* textures, const float* mean_grays, const unsigned char* patterns, const unsigned char* floors,
    const unsigned char* rooms, float* radiance, int* slots, int size) {
  const int frame = blockIdx.y, pixel = get_thread_index(), side = size / 2;
  if (pixel >= side * side) return;
  const FrameScene scene = {
      meshes[frame], posed + frame * stride, screen + frame * stride, shadows + frame * SHADOW_PX * SHADOW_PX,
      cameras[frame], suns[frame], appearances[frame], size};
  const TextureBanks banks = {textures, mean_grays, patterns, floors, rooms};
  float color[3] = {};
  int first_slot = 0;
  for (int sample = 0; sample < 4; sample++) {
    const int column = pixel % side * 2 + sample % 2, row = pixel / side * 2 + sample / 2;
    const int face_index = (int)(fragments[((long long)frame * size + row) * size + column] & 0xffffffff) - 1;
    if (face_index < 0) {
      add_background_color(scene, banks, column, row, color);
      continue;
    }
    const Face& face = scene.mesh.faces[face_index];
    add_face_color(scene, banks, face, column, row, color);
    if (sample == 0) first_slot = (int)face.slot;
  }
  for (int k = 0; k < 3; k++) radiance[(frame * 3 + k) * side * side + pixel] = color[k] / 4;
  slots[frame * side * side + pixel] = first_slot;
}
