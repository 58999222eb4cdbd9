// What plain arrays need so that kernels can read and write them a whole vector at a time.
#pragma once

#include <cstddef>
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

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{kVectorAlignment}));
  }
  void deallocate(T* first, std::size_t) {
    ::operator delete (first, std::align_val_t{kVectorAlignment});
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
