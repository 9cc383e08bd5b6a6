// How the library's values cross into Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "camelot/field/natural.hpp"

namespace camelot::python {

namespace nb = nanobind;

void bind_graphs(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_counting(nb::module_& module);
void bind_finding(nb::module_& module);
void bind_algebra(nb::module_& module);

// These return null or false, with Python's error set, on failure.
PyObject* integer_from(const Natural& number) noexcept;
bool read_integer(PyObject* integer, Natural& number) noexcept;

// Takes the values over, with no copy.
template <class T>
nb::ndarray<nb::numpy, T> to_array(std::vector<T> values,
                                   std::initializer_list<std::size_t> shape) {
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return {kept->data(), shape, owner};
}

}  // namespace camelot::python

namespace nanobind::detail {

template <>
struct type_caster<camelot::Natural> {
  NB_TYPE_CASTER(camelot::Natural, const_name("int"))

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    if (camelot::python::read_integer(source.ptr(), value)) return true;
    PyErr_Clear();
    return false;
  }
  static handle from_cpp(const Value& number, rv_policy, cleanup_list*) noexcept {
    return camelot::python::integer_from(number);
  }
};

// Names, paths and messages may hold any bytes, so nanobind's strict UTF-8 would not do.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    const object encoded = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", kErrors));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    return true;
  }
  static handle from_cpp(const Value& text, rv_policy, cleanup_list*) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), kErrors);
  }

  static constexpr const char* kErrors = "surrogateescape";
};

}  // namespace nanobind::detail
