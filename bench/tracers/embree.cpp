// Times Embree 4 for embree.ts. Usage: embree low|medium|high THREADS TRIANGLES_FILE RAYS_FILE HITS_FILE
// Each line of input is a command, answered by the milliseconds that Embree spent on it:
//   build
//   trace closest|any single|packets|coherent WIDTH     reads RAYS_FILE, and writes HITS_FILE
#include <embree4/rtcore.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <thread>
#include <vector>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

struct Ray { float x, y, z, tMin, dx, dy, dz, tMax; };
struct Hit { float t; int triangle; };
const Hit miss = {INFINITY, -1};

template <class Item> std::vector<Item> readFile(const char* path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<Item> items(file.tellg() / sizeof(Item));
  file.seekg(0).read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
  return items;
}

template <class Work> double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Embree's manual asks for "flush to zero" and "denormals are zero" on every thread that calls it.
void flushDenormals() {
#ifdef __SSE__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

template <class Body> void parallelFor(size_t count, int threads, Body body) {
  const size_t chunk = 256;
  std::atomic<size_t> next{0};
  const auto work = [&] {
    flushDenormals();
    for (size_t start; (start = next.fetch_add(chunk)) < count;)
      for (size_t i = start; i < std::min(start + chunk, count); i++) body(i);
  };
  std::vector<std::thread> others;
  for (int i = 1; i < threads; i++) others.emplace_back(work);
  work();
  for (auto& other : others) other.join();
}

RTCScene build(RTCDevice device, RTCBuildQuality quality, const std::vector<float>& vertices,
               const std::vector<unsigned>& indices) {
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetGeometryBuildQuality(mesh, quality);
  rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0, 12, indices.size());
  rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices.data(), 0, 12, indices.size() / 3);
  rtcCommitGeometry(mesh);

  RTCScene scene = rtcNewScene(device);
  // A robust scene gets no spatial splits, which would make high quality the same as medium.
  if (quality != RTC_BUILD_QUALITY_HIGH) rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene, quality);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene);
  return scene;
}

// Embree marks an occluded ray with a negative distance, and names no triangle.
Hit occlusion(float tFar) { return tFar < 0 ? Hit{0, 0} : miss; }
Hit intersection(float tFar, unsigned geometry, unsigned triangle) {
  return geometry == RTC_INVALID_GEOMETRY_ID ? miss : Hit{tFar, int(triangle)};
}

Hit traceSingle(RTCScene scene, bool any, const Ray& ray) {
  RTCRayHit query;
  query.ray = {ray.x, ray.y, ray.z, ray.tMin, ray.dx, ray.dy, ray.dz, 0, ray.tMax, ~0u, 0, 0};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  if (any) rtcOccluded1(scene, &query.ray);
  else rtcIntersect1(scene, &query);
  return any ? occlusion(query.ray.tfar) : intersection(query.ray.tfar, query.hit.geomID, query.hit.primID);
}

// Traces the 4 x 2 tile at (left, top) of rays that lie in rows of `width`.
void tracePacket(RTCScene scene, bool any, RTCRayQueryFlags flags, const std::vector<Ray>& rays, size_t width,
                 size_t left, size_t top, std::vector<Hit>& hits) {
  const auto indexOf = [&](int lane) { return (top + lane / 4) * width + left + lane % 4; };
  alignas(32) int valid[8];
  RTCRayHit8 query;
  RTCRay8& packet = query.ray;
  for (int i = 0; i < 8; i++) {
    valid[i] = left + i % 4 < width && indexOf(i) < rays.size() ? -1 : 0;
    const Ray& ray = rays[valid[i] ? indexOf(i) : 0];
    packet.org_x[i] = ray.x, packet.org_y[i] = ray.y, packet.org_z[i] = ray.z, packet.tnear[i] = ray.tMin;
    packet.dir_x[i] = ray.dx, packet.dir_y[i] = ray.dy, packet.dir_z[i] = ray.dz, packet.tfar[i] = ray.tMax;
    packet.time[i] = 0, packet.mask[i] = ~0u, packet.flags[i] = 0;
    query.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
  }
  if (any) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = flags;
    rtcOccluded8(valid, scene, &packet, &arguments);
  } else {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = flags;
    rtcIntersect8(valid, scene, &query, &arguments);
  }
  for (int i = 0; i < 8; i++) {
    if (!valid[i]) continue;
    const float t = packet.tfar[i];
    hits[indexOf(i)] = any ? occlusion(t) : intersection(t, query.hit.geomID[i], query.hit.primID[i]);
  }
}

double trace(RTCScene scene, int threads, const char* raysFile, const char* hitsFile) {
  std::string query, mode;
  size_t width;
  std::cin >> query >> mode >> width;
  const bool any = query == "any";
  const auto rays = readFile<Ray>(raysFile);
  std::vector<Hit> hits(rays.size(), miss);
  const size_t across = (width + 3) / 4, down = (rays.size() + 2 * width - 1) / (2 * width);

  const auto flags = mode == "coherent" ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  const auto single = [&](size_t i) { hits[i] = traceSingle(scene, any, rays[i]); };
  const auto tile = [&](size_t i) { tracePacket(scene, any, flags, rays, width, i % across * 4, i / across * 2, hits); };

  const double elapsed = milliseconds([&] {
    if (mode == "single") parallelFor(rays.size(), threads, single);
    else parallelFor(across * down, threads, tile);
  });

  // Off the clock, find a triangle for each occluded ray, so that the answer can be checked.
  for (size_t i = 0; any && i < rays.size(); i++)
    if (hits[i].triangle >= 0) hits[i] = traceSingle(scene, false, rays[i]);
  std::ofstream(hitsFile, std::ios::binary).write(reinterpret_cast<char*>(hits.data()), hits.size() * sizeof(Hit));
  return elapsed;
}

int main(int, char** arguments) {
  const std::string level = arguments[1], threads = arguments[2];
  const auto quality = level == "low" ? RTC_BUILD_QUALITY_LOW : level == "high" ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
  auto vertices = readFile<float>(arguments[3]);
  std::vector<unsigned> indices(vertices.size() / 3);
  std::iota(indices.begin(), indices.end(), 0);
  vertices.push_back(0);  // Embree reads the last vertex as 16 bytes.

  flushDenormals();
  RTCDevice device = rtcNewDevice(("threads=" + threads).c_str());
  if (!device) return 1;
  rtcSetDeviceErrorFunction(device, [](void*, RTCError, const char* message) { std::cerr << message << '\n'; std::_Exit(1); }, nullptr);

  RTCScene scene = nullptr;
  for (std::string command; std::cin >> command;) {
    if (command == "build") {
      if (scene) rtcReleaseScene(scene);
      std::cout << milliseconds([&] { scene = build(device, quality, vertices, indices); }) << std::endl;
    } else {
      std::cout << trace(scene, std::stoi(threads), arguments[4], arguments[5]) << std::endl;
    }
  }
}
