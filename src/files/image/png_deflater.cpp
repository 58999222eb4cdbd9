#include "files/image/png_deflater.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <numeric>

#include "files/image/isal.h"

namespace gouraud {
namespace {

constexpr int kEndOfBlock = 256;

struct Bits {
  std::uint64_t value = 0;
  std::uint32_t count = 0;
};

/// `first`, then `second`. Deflate fills each byte from its lowest bit.
Bits operator+(Bits first, Bits second) {
  return {first.value | second.value << first.count, first.count + second.count};
}

struct BitWriter {
  static constexpr std::uint32_t kMostBits = 56;

  std::uint8_t* out;
  Bits pending{};

  /// Stores a whole word each time, and moves on by the bytes that are full.
  void put(Bits bits) {
    static_assert(std::endian::native == std::endian::little);
    const Bits all = pending + bits;
    std::memcpy(out, &all.value, sizeof all.value);
    out += all.count / 8;
    pending = {all.value >> (all.count / 8 * 8), all.count % 8};
  }
};

/// A number for each byte, and one for the end of the block.
using PerSymbol = std::array<std::uint32_t, kEndOfBlock + 1>;

/// Huffman's algorithm with two queues: the leaves by weight, and the joined nodes, which are made
/// in order of weight. No weight may be 0.
PerSymbol huffman_lengths(const PerSymbol& weights) {
  constexpr std::size_t kLeaves = kEndOfBlock + 1;
  constexpr std::size_t kNodes = 2 * kLeaves - 1;
  PerSymbol symbols;
  std::iota(symbols.begin(), symbols.end(), 0);
  std::ranges::stable_sort(symbols, {}, [&](std::uint32_t symbol) { return weights[symbol]; });
  std::array<std::uint32_t, kNodes> weight{}, parent{}, depth{};
  for (std::size_t i = 0; i < kLeaves; ++i) weight[i] = weights[symbols[i]];

  for (std::size_t node = kLeaves, leaf = 0, joined = kLeaves; node < kNodes; ++node) {
    for (int child = 0; child < 2; ++child) {
      const bool is_leaf = leaf < kLeaves && (joined == node || weight[leaf] <= weight[joined]);
      const std::size_t lightest = is_leaf ? leaf++ : joined++;
      weight[node] += weight[lightest];
      parent[lightest] = node;
    }
  }
  for (std::size_t node = kNodes - 1; node-- > 0;) depth[node] = depth[parent[node]] + 1;
  PerSymbol lengths;
  for (std::size_t i = 0; i < kLeaves; ++i) lengths[symbols[i]] = depth[i];
  return lengths;
}

/// Huffman codes are stored from their highest bit.
Bits reversed(std::uint32_t code, std::uint32_t length) {
  Bits bits{0, length};
  for (; length-- > 0; code >>= 1) bits.value = bits.value << 1 | (code & 1);
  return bits;
}

/// Codes for all the symbols, even those that were not counted (RFC 1951, 3.2.2).
std::array<Bits, kEndOfBlock + 1> make_codes(PerSymbol counts) {
  constexpr std::uint32_t kLongestCode = 15;
  for (std::uint32_t& count : counts) ++count;
  PerSymbol lengths = huffman_lengths(counts);
  while (std::ranges::max(lengths) > kLongestCode) {
    for (std::uint32_t& count : counts) count = count / 2 + 1;
    lengths = huffman_lengths(counts);
  }

  std::array<Bits, kEndOfBlock + 1> codes;
  for (std::uint32_t length = 1, next = 0; length <= kLongestCode; ++length, next *= 2) {
    for (std::size_t symbol = 0; symbol < codes.size(); ++symbol) {
      if (lengths[symbol] == length) codes[symbol] = reversed(next++, length);
    }
  }
  return codes;
}

/// One block in which each byte stands for itself.
std::size_t deflate_as_literals(std::span<const std::uint8_t> rows, const PerSymbol& counts,
                                std::uint8_t* out) {
  const auto codes = make_codes(counts);
  const auto code = [&](int symbol) { return codes[symbol]; };

  // The header (3.2.7): a dynamic block that is not final, with 257 codes and one unused distance.
  // The code lengths are themselves coded: four bits each for 0 to 15, and none for the repeats.
  BitWriter writer{out};
  writer.put(Bits{0, 1} + Bits{2, 2} + Bits{0, 5} + Bits{0, 5} + Bits{15, 4});
  for (int i = 0; i < 19; ++i) writer.put({i < 3 ? 0U : 4U, 3});
  for (const Bits& bits : codes) writer.put(reversed(bits.count, 4));
  writer.put(reversed(1, 4));

  // Eight codes nearly always fit one word, and two always do.
  const std::uint8_t* p = rows.data();
  const std::uint8_t* const end = p + rows.size();
  for (; end - p >= 8; p += 8) {
    const Bits a = code(p[0]) + code(p[1]);
    const Bits b = code(p[2]) + code(p[3]);
    const Bits c = code(p[4]) + code(p[5]);
    const Bits d = code(p[6]) + code(p[7]);
    if (a.count + b.count + c.count + d.count <= BitWriter::kMostBits) {
      writer.put((a + b) + (c + d));
    } else {
      writer.put(a);
      writer.put(b);
      writer.put(c);
      writer.put(d);
    }
  }
  while (p != end) writer.put(code(*p++));

  // An empty stored block reaches a whole byte: three bits, padding, a length and its complement.
  writer.put(code(kEndOfBlock) + Bits{0, 3});
  writer.put({0, (8 - writer.pending.count) % 8});
  writer.put({0xFFFF'0000, 32});
  return writer.out - out;
}

}  // namespace

std::size_t deflate_with_repeats(std::span<std::uint8_t> rows, Reach reach, std::uint8_t* out) {
  const std::unique_ptr<std::uint8_t[]> workspace(new (std::nothrow)
                                                      std::uint8_t[ISAL_DEF_LVL1_DEFAULT]);
  if (!workspace) return 0;

  // With no history, ISA-L 2.30 mixes the stream's address into a hash, and the output varies from
  // run to run. So the first byte goes in a stored block of its own, and serves as the history.
  const std::array<std::uint8_t, 6> first_block = {0, 1, 0, 0xFE, 0xFF, rows[0]};
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.hist_bits = static_cast<int>(reach);
  stream.flush = FULL_FLUSH;
  stream.end_of_stream = 0;
  stream.next_in = rows.data() + 1;
  stream.avail_in = rows.size() - 1;
  stream.next_out = std::ranges::copy(first_block, out).out;
  stream.avail_out = deflate_capacity(rows.size()) - first_block.size();
  const bool is_done = isal_deflate_set_dict(&stream, rows.data(), 1) == COMP_OK &&
                       call_isal(isal_deflate, &stream) == COMP_OK && stream.avail_out > 0;
  return is_done ? first_block.size() + stream.total_out : 0;
}

std::size_t deflate_busy_rows(std::span<std::uint8_t> rows, std::uint8_t* out) {
  // A prime step meets every channel and column. A small strip is not worth a code of its own.
  constexpr std::size_t kSampleStep = 17;
  constexpr std::size_t kFewestSamples = 1000;
  const std::size_t samples = rows.size() / kSampleStep;
  PerSymbol counts{};
  for (std::size_t i = 0; i < samples; ++i) counts[rows[i * kSampleStep]] += kSampleStep;

  // A code takes a bit at least, which is too much for a byte that is well over half of all.
  const std::size_t commonest = std::ranges::max(counts);
  const bool is_busy = samples >= kFewestSamples && 5 * commonest < 3 * rows.size();
  return is_busy ? deflate_as_literals(rows, counts, out)
                 : deflate_with_repeats(rows, Reach::kRuns, out);
}

}  // namespace gouraud
