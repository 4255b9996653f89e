// What every native method needs: C++ exceptions turned into Java's, and checked copies of arrays.
#pragma once

#include <jni.h>
#include <string.h>

#include <new>
#include <stdexcept>

#include "engine.h"

namespace blindsum::jni {

// A Java exception that is already pending wins, such as the JVM's own OutOfMemoryError.
inline void raise(JNIEnv* env, const char* message) {
  if (env->ExceptionCheck()) return;
  jclass type = env->FindClass("io/blindsum/seal/internal/SealException");
  if (type != nullptr) env->ThrowNew(type, message);
}

template <typename Body>
auto guarded(JNIEnv* env, Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    raise(env, "out of native memory");
  } catch (const std::exception& error) {
    raise(env, error.what());
  } catch (...) {
    raise(env, "unknown failure");
  }
  return decltype(body())();
}

template <typename Object>
Object& from_handle(jlong handle) {
  if (handle == 0) throw std::invalid_argument("the handle is null");
  return *reinterpret_cast<Object*>(handle);
}

inline jsize length(JNIEnv* env, jarray array) {
  if (array == nullptr) throw std::invalid_argument("an array is null");
  return env->GetArrayLength(array);
}

inline Words read(JNIEnv* env, jlongArray array) {
  Words words(length(env, array));
  env->GetLongArrayRegion(array, 0, words.size(), reinterpret_cast<jlong*>(words.data()));
  return words;
}

inline std::vector<double> read(JNIEnv* env, jdoubleArray array) {
  std::vector<double> values(length(env, array));
  env->GetDoubleArrayRegion(array, 0, values.size(), values.data());
  return values;
}

inline jlongArray write(JNIEnv* env, const std::uint64_t* words, std::size_t size) {
  jlongArray array = env->NewLongArray(size);
  if (array == nullptr) throw std::bad_alloc();
  env->SetLongArrayRegion(array, 0, size, reinterpret_cast<const jlong*>(words));
  return array;
}

inline jlongArray write(JNIEnv* env, const Words& words) {
  return write(env, words.data(), words.size());
}

inline jlongArray write(JNIEnv* env, const seal::Ciphertext& ciphertext) {
  return write(env, ciphertext.data(), ciphertext.dyn_array().size());
}

inline jdoubleArray write(JNIEnv* env, const std::vector<double>& values) {
  jdoubleArray array = env->NewDoubleArray(values.size());
  if (array == nullptr) throw std::bad_alloc();
  env->SetDoubleArrayRegion(array, 0, values.size(), values.data());
  return array;
}

// A copy of secret bytes that is wiped on every way out.
struct Secret {
  Secret(JNIEnv* env, jbyteArray array) : bytes(length(env, array)) {
    env->GetByteArrayRegion(array, 0, bytes.size(), bytes.data());
  }
  ~Secret() { explicit_bzero(bytes.data(), bytes.size()); }

  Bytes bytes;
};

}  // namespace blindsum::jni
