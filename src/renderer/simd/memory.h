// Moving lanes to and from memory: in a row, packed together, or from a record for each lane.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "renderer/simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Float load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Int load(const std::int32_t* from) { return hn::LoadU(kInts, from); }
HWY_INLINE void store(float* to, Float a) { hn::StoreU(a.raw, kFloats, to); }
HWY_INLINE void store(std::int32_t* to, Int a) { hn::StoreU(a.raw, kInts, to); }

/// std::fill_n, in this instruction set.
template <class Vectors>
HWY_INLINE void fill(Vectors* to, int count, const Vectors value) {
  for (int i = 0; i < count; ++i) to[i] = value;
}

/// A vector in memory, whose lanes can be read one by one.
template <class T>
struct alignas(sizeof(Int)) Lanes {
  T of[kLanes];

  Lanes() = default;
  HWY_INLINE explicit Lanes(const auto& vector) { set(vector); }

  HWY_INLINE void set(const auto& vector) {
    store(of, vector);
    // Reading lanes back from memory is cheaper than the extractions that compilers would prefer.
    asm("" : "+m"(of));
  }
  HWY_INLINE T operator[](int lane) const { return of[lane]; }
};

/// Calls `visit(lane)` for each lane that is set.
template <class Visit>
HWY_INLINE void for_each_lane(Mask chosen, const Visit& visit) {
  for (unsigned rest = bits(chosen); rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
}

/// Each lane takes the value of the lane that it names.
HWY_INLINE Int pick(Int a, Int lane) {
#if HWY_TARGET == HWY_WASM
  return look_up_bytes(a, shuffle_bytes<0, 0, 0, 0>(lane << 2) + 0x03020100);
#else
  return hn::TableLookupLanes(a.raw, hn::IndicesFromVec(kInts, lane.raw));
#endif
}

HWY_INLINE Float pick(Float a, Int lane) { return as_float(pick(as_int(a), lane)); }

/// For each choice among up to eight lanes, the chosen lanes' numbers.
inline constexpr auto kChosenLanes = [] {
  constexpr int kCount = kLanes < 8 ? kLanes : 8;
  std::array<std::array<std::int32_t, kCount>, 1 << kCount> table{};
  for (int choice = 0; choice < 1 << kCount; ++choice) {
    for (int lane = 0, size = 0; lane < kCount; ++lane) {
      if (choice >> lane & 1) table[choice][size++] = lane;
    }
  }
  return table;
}();

/// Moves the chosen lanes of vectors side by side, from lane 0. Only AVX-512 has an instruction for
/// it; elsewhere, Highway 1.0's own table is copied to the stack at each call.
class Packer {
 public:
  HWY_INLINE explicit Packer(Mask chosen) : size_(count(chosen)) {
    if constexpr (kLanes > 8) {
      lanes_ = hn::Compress(lane_index().raw, hn::RebindMask(kInts, chosen.raw));
    } else {
      lanes_ = load(kChosenLanes[bits(chosen)].data());
    }
  }

  HWY_INLINE int size() const { return size_; }

  /// These may overwrite a whole vector's worth.
  HWY_INLINE void operator()(std::int32_t* to, Int a) const { store(to, pick(a, lanes_)); }
  HWY_INLINE void operator()(float* to, Float a) const { store(to, pick(a, lanes_)); }

 private:
  Int lanes_;
  int size_;
};

/// For each choice among up to eight lanes, how many are chosen before each lane.
inline constexpr auto kChosenBefore = [] {
  auto table = kChosenLanes;
  for (unsigned choice = 0; choice < table.size(); ++choice) {
    for (unsigned lane = 0; lane < table[choice].size(); ++lane) {
      table[choice][lane] = std::popcount(choice & ((1U << lane) - 1));
    }
  }
  return table;
}();

/// For each lane, how many of those before it have their bit set.
HWY_INLINE Int count_before(unsigned choice) {
#if HWY_TARGET == HWY_AVX3
  const hn::Half<decltype(kInts)> half;
  const auto counts = [&](unsigned eight)
                          GOURAUD_INLINE { return hn::LoadU(half, kChosenBefore[eight].data()); };
  const auto upper = hn::Add(counts(choice >> 8), hn::Set(half, std::popcount(choice & 0xFF)));
  return hn::Combine(kInts, upper, counts(choice & 0xFF));
#else
  return load(kChosenBefore[choice].data());
#endif
}

/// One lane's value in every lane.
HWY_INLINE Int broadcast(Int a, int lane) { return pick(a, lane); }
HWY_INLINE Float broadcast(Float a, int lane) { return pick(a, lane); }

HWY_INLINE int lane_of(Int a, int lane) { return hn::GetLane(broadcast(a, lane).raw); }
HWY_INLINE int first_of(Int a) { return hn::GetLane(a.raw); }
HWY_INLINE float first_of(Float a) { return hn::GetLane(a.raw); }

HWY_INLINE Int gather(const std::int32_t* table, Int index) {
  return hn::GatherIndex(kInts, table, index.raw);
}
HWY_INLINE Float gather(const float* table, Int index) {
  return hn::GatherIndex(kFloats, table, index.raw);
}

/// Two or four words that lie side by side in memory, for each lane.
struct Float2Lanes {
  Float x, y;
};
struct Float4 {
  Float x, y, z, w;
};

/// The same four words for every lane.
HWY_INLINE Float4 broadcast_float4(const void* words) {
  float each[4];
  for (int i = 0; i < 4; ++i) std::memcpy(each + i, static_cast<const float*>(words) + i, 4);
  return {each[0], each[1], each[2], each[3]};
}

/// How many groups of four words fit in one vector.
inline constexpr int kGroups = kLanes / 4;

// In the functions below, `address(lane)` says where that lane's words are.

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Float4 load_float4(const auto& address) { return broadcast_float4(address(0)); }

HWY_INLINE Float2Lanes load_float2(const auto& address) {
  float words[2];
  std::memcpy(words, address(0), sizeof words);
  return {words[0], words[1]};
}

HWY_INLINE void store_float4(float* to, int /*stride*/, const Float4& words) {
  for (const Float word : {words.x, words.y, words.z, words.w}) store(to++, word);
}

template <int Count>
Float4 load_few_float4(const auto& address, Int which);  // One lane never has several.

HWY_INLINE Int without_fourth_bytes(Int pixels) { return pixels; }
HWY_INLINE void store_bytes(std::uint8_t* to, Int a) { std::memcpy(to, &a, sizeof a); }

#else

/// Transposes each group of four lanes as a 4x4 matrix.
HWY_INLINE Float4 transpose(const Float4& in) {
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

/// The vectors of four lanes that `group(0)`, `group(1)`... give, end to end.
template <int Count = kGroups, int First = 0>
HWY_INLINE auto join_groups(const auto& group) {
  if constexpr (Count == 1) {
    return group(First);
  } else {
    return hn::Combine(hn::FixedTag<float, 4 * Count>(),
                       join_groups<Count / 2, First + Count / 2>(group),
                       join_groups<Count / 2, First>(group));
  }
}

template <int Count>
HWY_INLINE auto load_words(const void* words) {
  return hn::LoadU(hn::FixedTag<float, Count>(), static_cast<const float*>(words));
}

/// Four words from each of kGroups addresses, end to end.
HWY_INLINE Float load_groups(const auto& address) {
  return join_groups([&](int group) GOURAUD_INLINE { return load_words<4>(address(group)); });
}

/// Plain 16-byte loads and a transpose, which is far faster than four gathers.
HWY_INLINE Float4 load_float4(const auto& address) {
  return transpose({load_groups([&](int group) { return address(4 * group); }),
                    load_groups([&](int group) { return address(4 * group + 1); }),
                    load_groups([&](int group) { return address(4 * group + 2); }),
                    load_groups([&](int group) { return address(4 * group + 3); })});
}

/// The same where there are only kGroups addresses, or twice as many. Each lane takes the one that
/// `few_lanes` has made it name.
template <int Count>
HWY_INLINE Float4 load_few_float4(const auto& address, Int which) {
  if constexpr (Count == kGroups) {
    const Float all = load_groups(address);
    return {pick(all, which), pick(all, which + 1), pick(all, which + 2), pick(all, which + 3)};
  } else {
    const Float even = load_groups([&](int group) GOURAUD_INLINE { return address(2 * group); });
    const Float odd = load_groups([&](int group) GOURAUD_INLINE { return address(2 * group + 1); });
    const Float xy = hn::InterleaveLower(kFloats, even.raw, odd.raw);
    const Float zw = hn::InterleaveUpper(kFloats, even.raw, odd.raw);
    return {pick(xy, which), pick(xy, which + 2), pick(zw, which), pick(zw, which + 2)};
  }
}

/// In each group of four lanes: words `First` and `First` + 2 of `a`, and then of `b`. Highway 1.0
/// has no such shuffle, so this is the compilers' own.
template <int First, int... Lane>
HWY_INLINE Float every_other(auto a, auto b, std::integer_sequence<int, Lane...> /*lanes*/) {
  using Words [[gnu::vector_size(sizeof(Float))]] = float;
  return __builtin_bit_cast(
      Float,
      __builtin_shufflevector(__builtin_bit_cast(Words, a), __builtin_bit_cast(Words, b),
                              (Lane / 4 * 4 + Lane % 2 * 2 + First + Lane / 2 % 2 * kLanes)...));
}

HWY_INLINE Float2Lanes load_float2(const auto& address) {
  const auto two_lanes_of_each_group = [&](int first) GOURAUD_INLINE {
    return join_groups([&](int group) GOURAUD_INLINE {
      // Written as two doubles, this becomes one load and one load into the upper half.
      using Doubles [[gnu::vector_size(16)]] = double;
      using Anywhere [[gnu::aligned(4), gnu::may_alias]] = double;
      const auto as_double = [&](int lane) GOURAUD_INLINE {
        return *reinterpret_cast<const Anywhere*>(address(4 * group + lane));
      };
      return __builtin_bit_cast(hn::Vec<hn::FixedTag<float, 4>>,
                                Doubles{as_double(first), as_double(first + 1)});
    });
  };
  const auto a = two_lanes_of_each_group(0);
  const auto b = two_lanes_of_each_group(2);
  constexpr auto kEach = std::make_integer_sequence<int, kLanes>();
  return {every_other<0>(a, b, kEach), every_other<1>(a, b, kEach)};
}

template <int Count>
HWY_INLINE void store_groups(float* to, int stride, auto lanes) {
  if constexpr (Count == 1) {
    hn::StoreU(lanes, hn::FixedTag<float, 4>(), to);
  } else {
    const hn::FixedTag<float, 2 * Count> half;
    store_groups<Count / 2>(to, stride, hn::LowerHalf(half, lanes));
    store_groups<Count / 2>(to + Count / 2 * stride, stride, hn::UpperHalf(half, lanes));
  }
}

/// Lane i goes to word i x stride.
HWY_INLINE void store_float4(float* to, int stride, const Float4& words) {
  const Float4 rows = transpose(words);
  store_groups<kGroups>(to, 4 * stride, rows.x.raw);
  store_groups<kGroups>(to + stride, 4 * stride, rows.y.raw);
  store_groups<kGroups>(to + 2 * stride, 4 * stride, rows.z.raw);
  store_groups<kGroups>(to + 3 * stride, 4 * stride, rows.w.raw);
}

HWY_INLINE void store_bytes(std::uint8_t* to, Int a) {
  const hn::ScalableTag<std::uint8_t> bytes;
  hn::StoreU(hn::BitCast(bytes, a.raw), bytes, to);
}

/// RGBA RGBA ... becomes RGB RGB ..., followed by a quarter of a vector of rubbish.
HWY_INLINE Int without_fourth_bytes(Int pixels) {
  alignas(16) static constexpr std::uint8_t kBytes[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  static constexpr std::int32_t kWords[kMaxLanes] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const hn::ScalableTag<std::uint8_t> bytes;
  const Int in_groups = look_up_bytes(pixels, hn::BitCast(kInts, hn::LoadDup128(bytes, kBytes)));
  return kGroups == 1 ? in_groups : pick(in_groups, load(kWords) & (kLanes - 1));
}

#endif

/// For `load_few_float4`: the lane that holds the first word of the address with this index.
template <int Count>
HWY_INLINE Int few_lanes(Int index) {
  return Count == kGroups ? index << 2 : index + index - (index & 1);
}

/// Starts `count` elements on their way into the cache.
template <class T>
HWY_INLINE void prefetch_all(const T* first, int count) {
  constexpr int kPerCacheLine = 64 / sizeof(T);
  for (int i = 0; i < count; i += kPerCacheLine) __builtin_prefetch(first + i);
  __builtin_prefetch(first + count - 1);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
