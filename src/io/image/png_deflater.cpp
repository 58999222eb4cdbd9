#include "io/image/png_deflater.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <new>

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

/// One block in which each byte stands for itself.
std::size_t deflate_as_literals(std::span<const std::uint8_t> rows, const isal_hufftables& codes,
                                std::uint8_t* out) {
  const auto code = [&](int symbol) {
    return Bits{codes.lit_table[symbol], codes.lit_table_sizes[symbol]};
  };

  // The header describes the code. Its first bit would mark the block as final.
  std::memcpy(out, codes.deflate_hdr, codes.deflate_hdr_count);
  out[0] &= ~1;
  BitWriter writer{out + codes.deflate_hdr_count};
  writer.put({codes.deflate_hdr[codes.deflate_hdr_count], codes.deflate_hdr_extra_bits});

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

  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.hist_bits = static_cast<int>(reach);
  stream.flush = FULL_FLUSH;
  stream.end_of_stream = 0;
  stream.next_in = rows.data();
  stream.avail_in = rows.size();
  stream.next_out = out;
  stream.avail_out = deflate_capacity(rows.size());
  return isal_deflate_stateless(&stream) == COMP_OK ? stream.total_out : 0;
}

std::size_t deflate_busy_rows(std::span<std::uint8_t> rows, std::uint8_t* out) {
  // A prime step meets every channel and column. A small strip is not worth a code of its own.
  constexpr std::size_t kSampleStep = 17;
  constexpr std::size_t kFewestSamples = 1000;
  const std::size_t samples = rows.size() / kSampleStep;
  isal_huff_histogram counts{};
  for (std::size_t i = 0; i < samples; ++i) {
    counts.lit_len_histogram[rows[i * kSampleStep]] += kSampleStep;
  }

  // A code takes a bit at least, which is too much for a byte that is well over half of all.
  const std::uint64_t commonest = std::ranges::max(counts.lit_len_histogram);
  const bool is_busy = samples >= kFewestSamples && 5 * commonest < 3 * rows.size();
  isal_hufftables codes{};
  if (is_busy && isal_create_hufftables(&codes, &counts) == 0) {
    return deflate_as_literals(rows, codes, out);
  }
  return deflate_with_repeats(rows, Reach::kRuns, out);
}

}  // namespace gouraud
