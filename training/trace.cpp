// A small ray tracer for table-top scenes. The same source builds for a GPU (nvcc) and for a processor (c++).
// Lengths are in grid spacings, the table is z = 0, and colours are linear blue, green and red.
// The structs are filled by solids.py and stage.py, which list their fields in the same order.
#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define FN __device__ __forceinline__
#else
#define FN inline
#endif

const int MOST_SOLIDS = 120, MOST_GROUPS = 32, GROUND = 384, FACE = 64, AROUND = 128, EDGE = 12, PRINTS = 16;
const float PI = 3.14159265f, FAR = 200.f;

struct V { float x, y, z; };
FN V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FN V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FN V operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FN V operator*(V a, float k) { return {a.x * k, a.y * k, a.z * k}; }
FN float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN V cross(V a, V b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
FN V unit(V a) { return a * (1.f / sqrtf(dot(a, a) + 1e-20f)); }
FN float lesser(float a, float b) { return a < b ? a : b; }
FN float greater(float a, float b) { return a > b ? a : b; }

// A bevelled prism, which is also a disc, a bead, a scrap of paper or a finger's bone.
struct Solid { V centre, across, along, up, half; float corner, sides, bevel, taper, print, gloss, shine, finish, owner, bound; };
const float METAL = 1, MARKED = 2;  // finishes
typedef float ByGroup[MOST_GROUPS];  // so that a processor tests many groups at once
struct Groups { ByGroup x, y, z, bound, first, end, covers, shadowless; };
struct Lamp { V direction; float spread; V tint; };
struct Shot {
    V eye, ray_x, ray_y, ray_0;
    float width, height, textures;
    Lamp lamps[2];
    V sky, table_u, table_v, table_edge, room;
    float mat_gloss, table_gloss, ground_shine, crevice_light;
    float spots[9][2];
    Groups groups;
    Solid solids[MOST_SOLIDS];
};
// Each texel is the square root of its colour; the mat's fourth channel is its outline.
struct Textures {
    uint8_t mat[GROUND * GROUND][4], table[GROUND * GROUND][4];
    uint8_t faces[PRINTS][FACE * FACE][4], edges[PRINTS][EDGE * AROUND][4];
};
struct Hit { float distance; int solid; };  // solid is -1 for the table
struct Surface { V point, normal, colour; float gloss, shine; int solid; bool face, metal; };

FN V into(const Solid &s, V v) { return {dot(v, s.across), dot(v, s.along), dot(v, s.up)}; }

FN float distance_to(const Solid &s, V p) {
    float flat;
    if (s.sides > 0) {
        float wedge = 2 * PI / s.sides, angle = atan2f(p.y, p.x);
        flat = sqrtf(p.x * p.x + p.y * p.y) * cosf(angle - wedge * rintf(angle / wedge)) - s.half.x;
    } else {
        float x = fabsf(p.x) - s.half.x + s.corner, y = fabsf(p.y) - s.half.y + s.corner;
        float u = greater(x, 0), v = greater(y, 0);
        flat = sqrtf(u * u + v * v) + lesser(greater(x, y), 0) - s.corner;
    }
    float a = flat + s.taper * p.z + fabsf(s.taper) * s.half.z + s.bevel, b = fabsf(p.z) - s.half.z + s.bevel;
    float u = greater(a, 0), v = greater(b, 0);
    return sqrtf(u * u + v * v) + lesser(greater(a, b), 0) - s.bevel;
}

FN bool near_ball(V centre, float radius, V from, V way, float limit) {
    V to = centre - from;
    float along = dot(to, way);
    return (along > -radius) & (along - radius < limit) & (dot(to, to) - along * along < radius * radius);
}

FN float march(const Solid &s, V from, V way, float limit, float close, int steps) {
    V p = into(s, from - s.centre), d = into(s, way);
    V box = s.sides > 0 ? V{s.bound, s.bound, s.half.z} : s.half;
    V slope = {1 / (d.x + 1e-9f), 1 / (d.y + 1e-9f), 1 / (d.z + 1e-9f)}, a = (box - p) * slope, b = (box + p) * slope * -1.f;
    float t = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0));
    float end = lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), limit));
    for (int step = 0; step < steps && t < end; step++) {
        float gap = distance_to(s, p + d * t);
        if (gap < close) return t;
        t += gap + close;
    }
    return FAR;
}

enum Purpose { SIGHT, BENEATH, SHADOW, BOUNCE };  // BENEATH looks through hands and things

// No solid is hollow, so a ray can't meet the one that it leaves.
template <Purpose purpose> FN Hit cast(const Shot &shot, V from, V way, int leaving = -1) {
    Hit hit = {way.z < -1e-4f ? lesser(-from.z / way.z, FAR) : FAR, -1};
    const Groups &groups = shot.groups;
    uint32_t near = 0;
    for (uint32_t g = 0; g < MOST_GROUPS; g++)
        near |= (uint32_t)near_ball({groups.x[g], groups.y[g], groups.z[g]}, groups.bound[g], from, way, hit.distance) << g;
    for (int g = 0; near; g++, near >>= 1) {
        if (!(near & 1) || (purpose == BENEATH && groups.covers[g] > 0) || (purpose >= SHADOW && groups.shadowless[g] > 0)) continue;
        for (int n = (int)groups.end[g] - 1; n >= (int)groups.first[g]; n--) {
            const Solid &solid = shot.solids[n];
            if (n == leaving || !near_ball(solid.centre, solid.bound, from, way, hit.distance)) continue;
            float t = march(solid, from, way, hit.distance, purpose >= SHADOW ? 0.002f : 0.0007f, purpose >= SHADOW ? 8 : 20);
            if (t < hit.distance) {
                hit = {t, n};
                if (purpose == SHADOW) return hit;
            }
        }
    }
    return hit;
}

// `u` and `v` run from 0 to 1.
FN V texel(const uint8_t (*image)[4], int wide, int tall, float u, float v, float *alpha = nullptr) {
    float x = lesser(greater(u * wide - 0.5f, 0), wide - 1.001f), y = lesser(greater(v * tall - 0.5f, 0), tall - 1.001f);
    int column = (int)x, row = (int)y;
    V sum = {0, 0, 0};
    float opacity = 0;
    for (int k = 0; k < 4; k++) {
        uint32_t packed = *(const uint32_t *)image[(row + k / 2) * wide + column + k % 2];
        float weight = (k % 2 ? x - column : column + 1 - x) * (k / 2 ? y - row : row + 1 - y) / 255;
        sum = sum + V{(float)(packed & 255), (float)(packed >> 8 & 255), (float)(packed >> 16 & 255)} * weight;
        opacity += (packed >> 24) * weight;
    }
    if (alpha) *alpha = opacity;
    return sum * sum;
}

FN float mirrored(float u) { return fabsf(u - 2 * rintf(u / 2)); }

FN Surface surface(const Shot &shot, const Textures &textures, V from, V way, Hit hit) {
    V point = from + way * hit.distance;
    if (hit.solid < 0) {
        V plane = {point.x, point.y, 1}, mat = {0, 0, 0}, table = shot.room;
        float on_mat = 0;
        if (greater(fabsf(point.x), fabsf(point.y)) < 2.2f)
            mat = texel(textures.mat, GROUND, GROUND, point.x / 4.4f + 0.5f, 0.5f - point.y / 4.4f, &on_mat);
        if (on_mat < 0.999f && dot(plane, shot.table_edge) < 0)
            table = texel(textures.table, GROUND, GROUND, mirrored(dot(plane, shot.table_u)), mirrored(dot(plane, shot.table_v)));
        float gloss = on_mat > 0.5f ? shot.mat_gloss : shot.table_gloss;
        return {point, {0, 0, 1}, mat * on_mat + table * (1 - on_mat), gloss, shot.ground_shine, -1, false, false};
    }
    const Solid &s = shot.solids[hit.solid];
    V p = into(s, point - s.centre);
    float here = distance_to(s, p), e = 0.001f;
    V n = unit({distance_to(s, p + V{e, 0, 0}) - here, distance_to(s, p + V{0, e, 0}) - here, distance_to(s, p + V{0, 0, e}) - here});
    bool face = fabsf(n.z) > 0.75f;
    V colour = face ? texel(textures.faces[(int)s.print], FACE, FACE, 0.5f + p.x / s.half.x / 2, 0.5f - p.y / s.half.y / 2)
                    : texel(textures.edges[(int)s.print], AROUND, EDGE, atan2f(-p.y, p.x) / (2 * PI) + 0.5f, 0.5f + p.z / s.half.z / 2);
    if (!face && s.finish == MARKED)
        colour = texel(textures.faces[(int)s.print], FACE, FACE, 0.5f + (fabsf(n.x) > fabsf(n.y) ? p.y : p.x) / s.half.x / 2, 0.5f - p.z / s.half.z / 2);
    V normal = s.across * n.x + s.along * n.y + s.up * n.z;
    return {point + normal * -here, normal, colour, s.gloss, s.shine, hit.solid, face, s.finish == METAL};
}

// A direction at this point of the unit disc round an axis. An even disc gives the cosine's distribution.
FN V around(V axis, V disc) {
    float a = -1 / (1.001f + axis.z), b = axis.x * axis.y * a;
    V u = {1 + axis.x * axis.x * a, b, -axis.x}, v = {b, 1 + axis.y * axis.y * a, -axis.y};
    return u * disc.x + v * disc.y + axis * sqrtf(greater(1 - dot(disc, disc), 0));
}

FN float fresnel(float cosine) { float c = 1 - cosine; return 0.04f + 0.96f * c * c * c * c * c; }

FN V lamplight(const Shot &shot, const Lamp &lamp, const Surface &at, V way, V disc) {
    V to = around(lamp.direction, disc * lamp.spread);
    float facing = dot(to, at.normal);
    if (facing <= 0 || to.z <= 0 || cast<SHADOW>(shot, at.point + at.normal * 0.004f, to, at.solid).solid >= 0) return {0, 0, 0};
    if (at.gloss == 0) return lamp.tint * at.colour * facing;
    V between = unit(lamp.direction - way);
    float shine = at.shine / (1 + at.shine * lamp.spread * lamp.spread / 8), cosine = dot(between, lamp.direction);
    float lobe = (shine + 8) / 8 * powf(greater(dot(between, at.normal), 1e-4f), shine) / greater(cosine, 0.3f);
    if (at.metal) return lamp.tint * at.colour * ((0.5f + 0.5f * lobe) * facing);  // dulled by handling
    float glint = at.gloss * fresnel(cosine) * lobe;
    return lamp.tint * (at.colour + V{glint, glint, glint}) * facing;
}

FN float fraction(float x) { return x - floorf(x); }

FN float hashed(uint32_t n) {
    n = (n ^ n >> 16) * 0x45d9f3bu;
    n = (n ^ n >> 16) * 0x45d9f3bu;
    return (n >> 8) / 16777216.f;
}

// `front` gets 0 for the table, or twice one more than the solid's number, plus 1 on its face.
// `beneath` gets the square whose stack or bare X would show but for hands and things, or 9.
FN void pixel(const Shot &shot, const Textures *all, int x, int y, int samples, float *radiance, uint8_t *front, uint8_t *beneath) {
    if (x >= shot.width || y >= shot.height) return;
    const Textures &textures = all[(int)shot.textures];
    V way = unit(shot.ray_x * (float)x + shot.ray_y * (float)y + shot.ray_0);
    Hit hit = cast<SIGHT>(shot, shot.eye, way);
    Surface at = surface(shot, textures, shot.eye, way, hit);
    *front = hit.solid < 0 ? 0 : 2 * hit.solid + 2 + at.face;
    Hit under = hit.solid >= 0 && shot.solids[hit.solid].owner > 8 ? cast<BENEATH>(shot, shot.eye, way) : hit;
    V point = shot.eye + way * under.distance, sum = {0, 0, 0};
    *beneath = under.solid < 0 ? 9 : (uint8_t)lesser(shot.solids[under.solid].owner, 9);
    for (int n = 0; n < 9 && under.solid < 0; n++) {
        V off = point - V{shot.spots[n][0], shot.spots[n][1], 0};
        if (dot(off, off) < 0.24f * 0.24f) *beneath = n;
    }
    // Heights are read from the stacks' edges, so those get the most rays.
    if (hit.solid >= 0 && shot.solids[hit.solid].owner <= 8) samples *= at.face ? 2 : 5;
    // Neighbouring pixels take unlike rays, so that the lens's blur evens out their noise.
    float first = fraction(x * 0.7548777f + y * 0.5698403f + 0.1f * hashed(x * 7919 + y * 104729));
    float second = fraction(x * 0.4142136f + y * 0.2679492f + 0.1f * hashed(x * 15731 + y * 789221 + 1));
    for (int k = 0; k < samples; k++) {
        if (k > 0) {
            way = unit(shot.ray_x * (x + fraction(k * 0.618034f + 0.5f) - 0.5f) + shot.ray_y * (y + fraction((float)k / samples + 0.5f) - 0.5f) + shot.ray_0);
            at = surface(shot, textures, shot.eye, way, hit = cast<SIGHT>(shot, shot.eye, way));
        }
        if (hit.distance >= FAR) { sum = sum + shot.room; continue; }
        float angle = 2 * PI * fraction((float)k / samples + first);
        V disc = V{cosf(angle), sinf(angle), 0} * sqrtf(fraction(k * 0.381966f + second));
        for (int n = 0; n < 2; n++) sum = sum + lamplight(shot, shot.lamps[n], at, way, disc);
        V from = at.point + at.normal * 0.004f, onward = around(at.normal, disc), ambient = shot.sky;
        if (at.metal) onward = unit(onward + way - at.normal * (2 * dot(way, at.normal)));  // towards its mirror image
        hit = cast<BOUNCE>(shot, from, onward, at.solid);
        if (hit.distance < FAR) {
            Surface next = surface(shot, textures, from, onward, hit);
            next.gloss = 0;
            // What lies close by is in a crevice. Further bounces, which aren't traced, may light it well or badly.
            ambient = next.colour * shot.sky * lesser(shot.crevice_light + 2 * hit.distance, greater(shot.crevice_light, 0.85f));
            for (int n = 0; n < 2; n++) ambient = ambient + lamplight(shot, shot.lamps[n], next, onward, disc);
        }
        float mirror = at.gloss * lesser(fresnel(greater(-dot(way, at.normal), 0)), 0.3f);
        sum = sum + ambient * (at.colour + V{mirror, mirror, mirror});
    }
    radiance[0] = sum.x / samples, radiance[1] = sum.y / samples, radiance[2] = sum.z / samples;
}

#ifdef __CUDACC__
__global__ void __launch_bounds__(256, 3) tiles_of_pixels(const Shot *shots, const Textures *textures, int wide, int tall, int samples, float *radiance, uint8_t *front, uint8_t *beneath) {
    __shared__ Shot shot;
    const Shot &given = shots[blockIdx.z];
    if (blockIdx.x * 16 >= given.width || blockIdx.y * 16 >= given.height) return;
    for (int n = threadIdx.x; n < sizeof(Shot) / 4; n += 256) ((float *)&shot)[n] = ((const float *)&given)[n];
    __syncthreads();
    // A warp takes a patch of 8 by 4 pixels, whose rays mostly meet the same solids.
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int x = blockIdx.x * 16 + warp % 2 * 8 + lane % 8, y = blockIdx.y * 16 + warp / 2 * 4 + lane / 8;
    long at = ((long)blockIdx.z * tall + y) * wide + x;
    pixel(shot, textures, x, y, samples, radiance + 3 * at, front + at, beneath + at);
}
#endif

// The pictures' width and height are multiples of 16.
extern "C" void trace(const Shot *shots, int count, const Textures *textures, int wide, int tall, int samples, float *radiance, uint8_t *front, uint8_t *beneath) {
#ifdef __CUDACC__
    tiles_of_pixels<<<dim3(wide / 16, tall / 16, count), 256>>>(shots, textures, wide, tall, samples, radiance, front, beneath);
#else
    long at = 0;
    for (int n = 0; n < count; n++)
        for (int y = 0; y < tall; y++)
            for (int x = 0; x < wide; x++, at++) pixel(shots[n], textures, x, y, samples, radiance + 3 * at, front + at, beneath + at);
#endif
}
