// The native methods of io.blindsum.seal.internal.SealNative. Arrays are copied in and out, and no
// C++ exception passes into the JVM. The Java side keeps a handle alive for the length of a call.
#include <jni.h>
#include <string.h>

#include <memory>
#include <new>
#include <stdexcept>

#include "engine.h"

#define NATIVE(result, name) \
  extern "C" JNIEXPORT result JNICALL Java_io_blindsum_seal_internal_SealNative_##name

namespace {

using blindsum::Engine;
using blindsum::Words;

// A Java exception that is already pending wins, such as the JVM's own OutOfMemoryError.
void raise(JNIEnv* env, const char* message) {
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

Engine& engine(jlong handle) {
  if (handle == 0) throw std::invalid_argument("the handle is null");
  return *reinterpret_cast<Engine*>(handle);
}

jsize length(JNIEnv* env, jarray array) {
  if (array == nullptr) throw std::invalid_argument("an array is null");
  return env->GetArrayLength(array);
}

Words read(JNIEnv* env, jlongArray array) {
  Words words(length(env, array));
  env->GetLongArrayRegion(array, 0, words.size(), reinterpret_cast<jlong*>(words.data()));
  return words;
}

std::vector<double> read(JNIEnv* env, jdoubleArray array) {
  std::vector<double> values(length(env, array));
  env->GetDoubleArrayRegion(array, 0, values.size(), values.data());
  return values;
}

jlongArray write(JNIEnv* env, const std::uint64_t* words, std::size_t size) {
  jlongArray array = env->NewLongArray(size);
  if (array == nullptr) throw std::bad_alloc();
  env->SetLongArrayRegion(array, 0, size, reinterpret_cast<const jlong*>(words));
  return array;
}

jlongArray write(JNIEnv* env, const Words& words) { return write(env, words.data(), words.size()); }

jlongArray write(JNIEnv* env, const seal::Ciphertext& ciphertext) {
  return write(env, ciphertext.data(), ciphertext.dyn_array().size());
}

jdoubleArray write(JNIEnv* env, const std::vector<double>& values) {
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

  blindsum::Bytes bytes;
};

}  // namespace

NATIVE(jlong, create)(JNIEnv* env, jclass, jint scheme, jint degree, jlongArray primes,
                      jlong plain_modulus, jbyteArray secret_key, jlongArray public_key) {
  return guarded(env, [&] {
    auto created = std::make_unique<Engine>(static_cast<seal::scheme_type>(scheme), degree,
                                            read(env, primes), plain_modulus);
    if (secret_key != nullptr) {
      created->set_secret_key(Secret(env, secret_key).bytes);
    } else {
      created->set_public_key(read(env, public_key));
    }
    return reinterpret_cast<jlong>(created.release());
  });
}

NATIVE(void, destroy)(JNIEnv*, jclass, jlong handle) { delete reinterpret_cast<Engine*>(handle); }

NATIVE(jlongArray, publicKey)(JNIEnv* env, jclass, jlong handle) {
  return guarded(env, [&] { return write(env, engine(handle).public_key()); });
}

NATIVE(void, encryptZero)(JNIEnv* env, jclass, jlong handle, jbyteArray randomness,
                          jlongArray result) {
  guarded(env, [&] {
    seal::Ciphertext zero =
        randomness == nullptr ? engine(handle).encrypt_zero_publicly()
                              : engine(handle).encrypt_zero_secretly(Secret(env, randomness).bytes);
    jsize size = zero.dyn_array().size();
    if (length(env, result) != size) throw std::invalid_argument("the result has the wrong length");
    env->SetLongArrayRegion(result, 0, size, reinterpret_cast<const jlong*>(zero.data()));
  });
}

NATIVE(void, encryptBaseline)(JNIEnv* env, jclass, jlong handle) {
  guarded(env, [&] { engine(handle).encrypt_baseline(); });
}

NATIVE(jdoubleArray, decrypt)(JNIEnv* env, jclass, jlong handle, jlongArray ciphertext,
                              jdouble scale) {
  return guarded(env,
                 [&] { return write(env, engine(handle).decrypt(read(env, ciphertext), scale)); });
}

NATIVE(jlongArray, multiply)(JNIEnv* env, jclass, jlong handle, jlongArray left, jlongArray right) {
  return guarded(
      env, [&] { return write(env, engine(handle).multiply(read(env, left), read(env, right))); });
}

NATIVE(jlongArray, encodeSlots)(JNIEnv* env, jclass, jlong handle, jdoubleArray values,
                                jdouble scale) {
  return guarded(env,
                 [&] { return write(env, engine(handle).encode_slots(read(env, values), scale)); });
}

NATIVE(jdoubleArray, decryptSlots)(JNIEnv* env, jclass, jlong handle, jlongArray ciphertext,
                                   jdouble scale) {
  return guarded(
      env, [&] { return write(env, engine(handle).decrypt_slots(read(env, ciphertext), scale)); });
}
