// What plain arrays need so that kernels can read and write them a whole vector at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace gouraud {

/// The most 32-bit lanes that any instruction set has. Arrays end with this many spare elements.
inline constexpr int kMaxLanes = 16;

inline constexpr std::size_t kVectorAlignment = kMaxLanes * sizeof(float);

constexpr int round_up(int count, int multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Aligns to a vector, and leaves new elements unset: the threads that fill them touch them first.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  BufferAllocator(const BufferAllocator<U>&) {}

  // Aligned `new` cannot reuse a freed block of the same size under glibc, so a batch of like
  // models would grow without end. The byte before the first element holds the padding's length.
  T* allocate(std::size_t count) {
    auto* block = static_cast<std::uint8_t*>(::operator new(count * sizeof(T) + kVectorAlignment));
    const auto padding =
        kVectorAlignment - reinterpret_cast<std::uintptr_t>(block) % kVectorAlignment;
    block[padding - 1] = static_cast<std::uint8_t>(padding);
    return reinterpret_cast<T*>(block + padding);
  }
  void deallocate(T* first, std::size_t) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(first);
    ::operator delete(bytes - bytes[-1]);
  }
  template <class U>
  void construct(U* element) {
    ::new (element) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

/// Makes `buffer` at least `size` long, keeping what it holds.
template <class T>
void grow(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size + size / 2);
}

}  // namespace gouraud
