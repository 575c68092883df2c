#pragma once

#include <memory>
#include <utility>

namespace helio {

/// Holds a value that is usually its type's default, and takes only a pointer's space in that case.
template <class T>
class Sparse {
 public:
  Sparse() = default;
  Sparse(T value)  // NOLINT(google-explicit-constructor): it stands for the value
      : value_(value == T() ? nullptr : std::make_unique<T>(std::move(value))) {}
  Sparse(const Sparse& other) : Sparse(*other) {}
  Sparse(Sparse&&) noexcept = default;
  Sparse& operator=(Sparse other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~Sparse() = default;

  const T& operator*() const {
    static const T usual{};
    return value_ ? *value_ : usual;
  }
  const T* operator->() const { return &**this; }
  explicit operator bool() const { return value_ && *value_ != T(); }

  T& edit() {
    if (!value_) value_ = std::make_unique<T>();
    return *value_;
  }

  bool operator==(const Sparse& other) const { return **this == *other; }

 private:
  std::unique_ptr<T> value_;
};

}  // namespace helio
