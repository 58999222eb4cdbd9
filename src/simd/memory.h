// Moving lanes to and from memory: in a row, packed together, or from a record for each lane.
#pragma once

#include <array>
#include <cstring>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Float load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Int load(const std::int32_t* from) { return hn::LoadU(kInts, from); }
HWY_INLINE void store(float* to, Float a) { hn::StoreU(a.raw, kFloats, to); }
HWY_INLINE void store(std::int32_t* to, Int a) { hn::StoreU(a.raw, kInts, to); }

/// Each lane takes the value of the lane that it names.
HWY_INLINE Int pick(Int a, Int lane) {
  return hn::TableLookupLanes(a.raw, hn::IndicesFromVec(kInts, lane.raw));
}

/// For each choice among eight lanes, the chosen lanes' numbers, four bits each.
inline constexpr auto kChosenLanes = [] {
  std::array<std::int32_t, 256> table{};
  for (int choice = 0; choice < 256; ++choice) {
    for (int lane = 7; lane >= 0; --lane) {
      if (choice >> lane & 1) table[choice] = table[choice] << 4 | lane;
    }
  }
  return table;
}();

/// The chosen lanes, side by side from lane 0. Only AVX-512 has an instruction for it; elsewhere,
/// Highway 1.0's own table is copied to the stack at each call.
HWY_INLINE Int pack(Mask chosen, Int a) {
  if constexpr (kLanes > 8) return hn::Compress(a.raw, hn::RebindMask(kInts, chosen.raw));
  return pick(a, Int(kChosenLanes[bits(chosen)]) >> (lane_index() << 2) & (kLanes - 1));
}

/// Stores the chosen lanes side by side. It may overwrite a whole vector's worth.
HWY_INLINE void store_packed(std::int32_t* to, Mask chosen, Int a) { store(to, pack(chosen, a)); }
HWY_INLINE void store_packed(float* to, Mask chosen, Float a) {
  store(to, as_float(pack(chosen, as_int(a))));
}

/// One lane's value in every lane.
HWY_INLINE Int broadcast(Int a, int lane) { return pick(a, lane); }
HWY_INLINE Float broadcast(Float a, int lane) { return as_float(broadcast(as_int(a), lane)); }

HWY_INLINE int lane_of(Int a, int lane) { return hn::GetLane(broadcast(a, lane).raw); }
HWY_INLINE int first_of(Int a) { return hn::GetLane(a.raw); }
HWY_INLINE float first_of(Float a) { return hn::GetLane(a.raw); }

HWY_INLINE Int gather(const std::int32_t* table, Int index) {
  return hn::GatherIndex(kInts, table, index.raw);
}

/// A gather from a table so small that wide registers can hold it and pick from it.
HWY_INLINE Int look_up(const std::array<std::int32_t, kMaxLanes>& table, Int index) {
  if constexpr (kLanes < kMaxLanes / 2) return gather(table.data(), index);
  const Int lane = index & (kLanes - 1);
  const Int first = pick(load(&table.front()), lane);
  if constexpr (kLanes == kMaxLanes) return first;
  return select(index < kLanes, first, pick(load(&table[kMaxLanes - kLanes]), lane));
}

/// Four numbers that lie side by side in memory, for each lane.
struct Quad {
  Float x, y, z, w;
};

/// Where each lane's record starts, counted in 32-bit words.
struct Offsets {
  alignas(sizeof(Int)) std::int32_t of_lane[kLanes];

  HWY_INLINE void set(Int offsets) {
    store(of_lane, offsets);
    // Reading lanes back from memory is cheaper than the extractions that compilers would prefer.
    asm("" : "+m"(of_lane));
  }
};

/// The same record for every lane.
HWY_INLINE Quad broadcast_quad(const float* words) {
  return {words[0], words[1], words[2], words[3]};
}

/// How many quads fit in one vector.
inline constexpr int kFewQuads = kLanes / 4;

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Quad load_quads(const void* records, const Offsets& offsets) {
  float words[4];
  std::memcpy(words, static_cast<const float*>(records) + offsets.of_lane[0], sizeof words);
  return broadcast_quad(words);
}

HWY_INLINE void store_quads(void* records, int /*stride*/, const Quad& quad) {
  const float words[4] = {first_of(quad.x), first_of(quad.y), first_of(quad.z), first_of(quad.w)};
  std::memcpy(records, words, sizeof words);
}

HWY_INLINE Int without_fourth_bytes(Int pixels) { return pixels; }

// One lane holds no whole quad, so this is never reached.
HWY_INLINE Int load_few_quads(const void* /*records*/, const std::int32_t* /*offsets*/) {
  return 0;
}

#else

/// Transposes each group of four lanes as a 4x4 matrix.
HWY_INLINE Quad transpose(const Quad& in) {
  const hn::ScalableTag<std::uint64_t> pairs;
  const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, in.x.raw, in.y.raw));
  const auto xy_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, in.x.raw, in.y.raw));
  const auto zw_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, in.z.raw, in.w.raw));
  const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, in.z.raw, in.w.raw));
  return {hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_high, zw_high)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_high, zw_high))};
}

/// The records of lanes 0, 4, 8... end to end.
template <int Count>
HWY_INLINE auto load_every_fourth(const float* records, const std::int32_t* offsets) {
  const hn::FixedTag<float, Count> tag;
  if constexpr (Count == 4) {
    return hn::LoadU(tag, records + *offsets);
  } else {
    return hn::Combine(tag, load_every_fourth<Count / 2>(records, offsets + Count / 2),
                       load_every_fourth<Count / 2>(records, offsets));
  }
}

template <int Count, class Lanes>
HWY_INLINE void store_every_fourth(float* records, int stride, Lanes lanes) {
  if constexpr (Count == 4) {
    hn::StoreU(lanes, hn::FixedTag<float, 4>(), records);
  } else {
    const hn::FixedTag<float, Count / 2> half;
    store_every_fourth<Count / 2>(records, stride, hn::LowerHalf(half, lanes));
    store_every_fourth<Count / 2>(records + Count / 2 * stride, stride, hn::UpperHalf(half, lanes));
  }
}

/// Each lane's own record: plain 16-byte loads and a transpose, far faster than four gathers.
HWY_INLINE Quad load_quads(const void* records, const Offsets& offsets) {
  const auto* words = static_cast<const float*>(records);
  return transpose({load_every_fourth<kLanes>(words, offsets.of_lane),
                    load_every_fourth<kLanes>(words, offsets.of_lane + 1),
                    load_every_fourth<kLanes>(words, offsets.of_lane + 2),
                    load_every_fourth<kLanes>(words, offsets.of_lane + 3)});
}

/// The records at offsets[0], offsets[4]... end to end: kFewQuads of them.
HWY_INLINE Int load_few_quads(const void* records, const std::int32_t* offsets) {
  return as_int(load_every_fourth<kLanes>(static_cast<const float*>(records), offsets));
}

/// Lane i goes to word i x stride.
HWY_INLINE void store_quads(void* records, int stride, const Quad& quad) {
  auto* words = static_cast<float*>(records);
  const Quad rows = transpose(quad);
  store_every_fourth<kLanes>(words, stride, rows.x.raw);
  store_every_fourth<kLanes>(words + stride, stride, rows.y.raw);
  store_every_fourth<kLanes>(words + 2 * stride, stride, rows.z.raw);
  store_every_fourth<kLanes>(words + 3 * stride, stride, rows.w.raw);
}

/// RGBA RGBA ... becomes RGB RGB ..., followed by a quarter of a vector of rubbish.
HWY_INLINE Int without_fourth_bytes(Int pixels) {
  alignas(16) static constexpr std::uint8_t kBytes[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  static constexpr std::int32_t kWords[kMaxLanes] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const hn::ScalableTag<std::uint8_t> bytes;
  const auto in_groups = hn::BitCast(
      kInts, hn::TableLookupBytes(hn::BitCast(bytes, pixels.raw), hn::LoadDup128(bytes, kBytes)));
  return pick(in_groups, load(kWords) & (kLanes - 1));
}

#endif

HWY_INLINE Quad load_quads(const void* records, Int offsets) {
  Offsets in_memory;
  in_memory.set(offsets);
  return load_quads(records, in_memory);
}

/// Each lane takes the quad of `few` that starts at the lane that it names.
HWY_INLINE Quad pick_quads(Int few, Int start) {
  return {as_float(pick(few, start)), as_float(pick(few, start + 1)),
          as_float(pick(few, start + 2)), as_float(pick(few, start + 3))};
}

/// Starts `count` elements on their way into the cache.
template <class T>
HWY_INLINE void prefetch_all(const T* first, int count) {
  constexpr int kPerCacheLine = 64 / sizeof(T);
  for (int i = 0; i < count; i += kPerCacheLine) __builtin_prefetch(first + i);
  __builtin_prefetch(first + count - 1);
}

HWY_INLINE void store_bytes(std::uint8_t* to, Int a) { std::memcpy(to, &a, sizeof a); }

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
