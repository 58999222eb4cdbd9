// A list that many owners can hold without each having a copy.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace gouraud {

/// Use it as a std::vector. Copies of a list that `share` made hold one set of elements between
/// them, until one is used through a non-const function and takes a set of its own.
template <class T>
class SharedList {
 public:
  using value_type = T;

  SharedList() = default;
  SharedList(std::initializer_list<T> elements) : own_(elements) {}
  SharedList(std::vector<T> elements) : own_(std::move(elements)) {}

  static SharedList share(std::vector<T> elements) {
    SharedList list;
    list.shared_ = std::make_shared<const std::vector<T>>(std::move(elements));
    return list;
  }

  const std::vector<T>& read() const { return shared_ ? *shared_ : own_; }
  std::vector<T>& edit() {
    if (shared_) own_ = *std::exchange(shared_, nullptr);
    return own_;
  }

  operator const std::vector<T>&() const { return read(); }

  bool empty() const { return read().empty(); }
  std::size_t size() const { return read().size(); }
  auto begin() const { return read().begin(); }
  auto end() const { return read().end(); }
  const T& operator[](std::size_t index) const { return read()[index]; }
  const T& at(std::size_t index) const { return read().at(index); }
  const T& front() const { return read().front(); }
  const T& back() const { return read().back(); }

  auto begin() { return edit().begin(); }
  auto end() { return edit().end(); }
  T& operator[](std::size_t index) { return edit()[index]; }
  T& at(std::size_t index) { return edit().at(index); }
  T& front() { return edit().front(); }
  T& back() { return edit().back(); }
  void push_back(T element) { edit().push_back(std::move(element)); }
  T& emplace_back(T element = {}) { return edit().emplace_back(std::move(element)); }
  void assign(std::size_t count, const T& element) { *this = std::vector<T>(count, element); }
  void resize(std::size_t count, const T& element = {}) { edit().resize(count, element); }
  void clear() { *this = SharedList(); }

 private:
  std::vector<T> own_;
  std::shared_ptr<const std::vector<T>> shared_;
};

}  // namespace gouraud
