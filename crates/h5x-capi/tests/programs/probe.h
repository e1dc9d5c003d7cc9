// Prints what a C++ compiler makes of the names in HDF5's headers.
#include <cxxabi.h>
#include <hdf5.h>
#include <hdf5_hl.h>

#include <iostream>
#include <type_traits>
#include <typeinfo>

// A parameter may promise more: `const T *const *` takes whatever `const T **` does.
template <class T> struct Plain { using Type = T; };
template <class T> struct Plain<T *const *> { using Type = T **; };
template <class R, class... A> struct Plain<R(A...)> { using Type = R(typename Plain<A>::Type...); };

template <class T> const char *spelled() {
    return abi::__cxa_demangle(typeid(typename Plain<T>::Type).name(), nullptr, nullptr, nullptr);
}

template <class T> auto shown(T value) {
    if constexpr (std::is_enum_v<T>) return static_cast<long long>(value);
    else if constexpr (std::is_same_v<T, H5O_token_t>) return +value.__data[0];
    else return value;
}

#define LINE(name) std::cout << '\n' << name << ": "
#define VALUE(name) LINE(#name) << shown(name);
#define DECLARED(name) LINE(#name) << spelled<decltype(name)>();
#define TYPE(name) LINE(#name) << spelled<name>() << ", " << sizeof(name) << ", " << alignof(name);
#define FIELD(name, field) LINE(#name "." #field) << offsetof(name, field) << ", " << sizeof(name{}.field);
#define TYPED_FIELD(name, field) FIELD(name, field) std::cout << ", " << spelled<decltype(name{}.field)>();
